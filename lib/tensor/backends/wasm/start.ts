/** Starts the `wasm` backend, which needs nothing installed. With a compiler it also runs the fused CPU kernels. */
import * as tf from "@tensorflow/tfjs";
import "@tensorflow/tfjs-backend-wasm";
import type { BackendWasm } from "@tensorflow/tfjs-backend-wasm";
import { SetupError } from "../../../support/errors.ts";
import type { Backend } from "../../backend.ts";
import { findCompiler } from "../../setup/compiler.ts";
import type { Reporter } from "../../setup/reporter.ts";
import { buildKernels, withoutKernelsWarning } from "../cpu/build.ts";
import { provideFusedKernels } from "../cpu/fused.ts";
import { type KernelLibrary, type KernelOptions, openKernels } from "../cpu/library.ts";
import { HeapHost } from "./adaptor.ts";
import { guardHeap } from "./heap.ts";
import { mendOps } from "./ops.ts";

export interface WasmOptions extends Reporter, KernelOptions {
  hasKernels: boolean;
}

function requireCompiler(): string {
  const compiler = findCompiler();
  if (!compiler) throw new SetupError("There is no C++ compiler on the PATH.");
  return compiler;
}

async function loadKernels(options: WasmOptions): Promise<KernelLibrary | null> {
  try {
    return openKernels(await buildKernels(requireCompiler, options), options);
  } catch (error) {
    options.onWarning?.(withoutKernelsWarning(error, "over ten times slower"));
    return null;
  }
}

export async function startWasm(
  options: WasmOptions,
): Promise<Pick<Backend, "kernels" | "precision" | "threads">> {
  if (!await tf.setBackend("wasm")) throw new SetupError("The WebAssembly backend could not be started.");
  const backend = tf.backend() as BackendWasm;
  guardHeap(backend);
  mendOps(backend);
  const library = options.hasKernels ? await loadKernels(options) : null;
  if (!library) return { kernels: false, precision: "float32", threads: 1 };
  provideFusedKernels(new HeapHost(backend, library).run);
  return { kernels: true, precision: library.precision, threads: options.threads };
}
