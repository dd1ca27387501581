/** The compiled kernels, loaded into this process. kernels/host.h describes these functions. */
import type * as tf from "@tensorflow/tfjs";

/** A kernel's input: a tensor, a list of tensors (one list at most), or a vector of plain numbers. */
export type Input = tf.Tensor | readonly tf.Tensor[] | Int32Array | Float32Array;

/** What a host provides: it runs a kernel on its own tensors. Nothing is recorded on the tape. */
export type Run = (name: string, inputs: readonly Input[], outputs?: number) => tf.Tensor2D[];

const FUNCTIONS = {
  scr_start: { parameters: ["i32", "bool"], result: "bool" },
  scr_kernel: { parameters: ["i32"], result: "pointer" },
  scr_run: { parameters: ["pointer", "buffer", "i32", "function", "pointer"], result: "pointer" },
  scr_prefer_huge_pages: { parameters: ["usize", "u64"], result: "void" },
  addressOfKernel: { name: "scr_kernel", type: "pointer" },
  addressOfRun: { name: "scr_run", type: "pointer" },
} as const;

export interface KernelOptions {
  threads: number;
  /** Whether to take large products in 16-bit integers, if the processor can. */
  wantsRounding: boolean;
}

export interface KernelLibrary {
  symbols: Deno.DynamicLibrary<typeof FUNCTIONS>["symbols"];
  precision: "float32" | "int16";
}

/** Loads the library, and starts its threads. */
export function openKernels(path: string, { threads, wantsRounding }: KernelOptions): KernelLibrary {
  const { symbols } = Deno.dlopen(path, FUNCTIONS);
  return { symbols, precision: symbols.scr_start(threads, wantsRounding) ? "int16" : "float32" };
}
