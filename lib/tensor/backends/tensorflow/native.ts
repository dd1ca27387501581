/** The seam to TensorFlow's native binding: it starts the backend, and runs ops that TensorFlow.js lacks. */
import { createRequire } from "node:module";
import process from "node:process";
import * as tf from "@tensorflow/tfjs";
import type { Input } from "../cpu/library.ts";

export interface NativeOptions {
  /** The compiled binding's path. */
  binding: string;
  /** For TensorFlow's own ops. */
  threads: number;
  /** Whether the binding reuses tensor ids safely. The package's prebuilt one does not. */
  wraps?: boolean;
}

interface Attribute {
  name: string;
  type: number;
  value: number;
}

interface Binding {
  TF_ATTR_INT: number;
  TF_ATTR_TYPE: number;
  TF_FLOAT: number;
  TF_INT32: number;
  createTensor(shape: number[], dtype: number, values: Int32Array | Float32Array): number;
  deleteTensor(id: number): void;
  executeOp(name: string, attributes: Attribute[], inputs: number[], outputs: number): unknown[];
}

interface NodeBackend extends tf.KernelBackend {
  binding: Binding;
  isUsingGpuDevice: boolean;
  getInputTensorIds(tensors: readonly tf.Tensor[]): number[];
  createOutputTensor(metadata: unknown): tf.Tensor2D;
}

const PACKAGE = "@tensorflow/tfjs-node-gpu";
/** An unpatched binding's ids end at 2³¹. Stop while there are enough left to save the run. */
const LAST_SAFE_ID = 2 ** 31 - 2 ** 24;

let backend: NodeBackend | null = null;
let idsWrap = false;

/** Registers the `tensorflow` backend and selects it. */
export async function loadNative(
  { binding, threads, wraps = false }: NativeOptions,
): Promise<{ gpu: boolean }> {
  Deno.env.set("TF_CPP_MIN_LOG_LEVEL", Deno.env.get("TF_CPP_MIN_LOG_LEVEL") ?? "2");
  Deno.env.set("TF_FORCE_GPU_ALLOW_GROWTH", Deno.env.get("TF_FORCE_GPU_ALLOW_GROWTH") ?? "true");
  Deno.env.set("TF_NUM_INTRAOP_THREADS", String(threads));
  Deno.env.set("TF_NUM_INTEROP_THREADS", "1");

  const require = createRequire(import.meta.resolve(PACKAGE));
  const util = require("node:util");
  util.isNullOrUndefined ??= (value: unknown): boolean => value === null || value === undefined;
  util.isArray ??= Array.isArray;
  const addon = { exports: {} };
  process.dlopen(addon, binding);
  require("./register_all_kernels.js");
  const { NodeJSKernelBackend } = require("./nodejs_kernel_backend.js");
  const loaded: NodeBackend = new NodeJSKernelBackend(addon.exports, PACKAGE);

  tf.registerBackend("tensorflow", () => loaded, 3);
  await tf.setBackend("tensorflow");
  backend = loaded;
  idsWrap = wraps;
  return { gpu: loaded.isUsingGpuDevice };
}

function active(): NodeBackend | null {
  return tf.getBackend() === "tensorflow" ? backend : null;
}

/** Whether the process must restart before the binding's tensor ids overflow. */
export function isOutOfTensorIds(): boolean {
  const binding = active()?.binding;
  if (!binding || idsWrap) return false;
  const id = binding.createTensor([1], binding.TF_INT32, Int32Array.of(0));
  binding.deleteTensor(id);
  return id > LAST_SAFE_ID || id < 0;
}

function execute(
  name: string,
  inputs: readonly Input[],
  outputs: number,
  attributes: Attribute[],
): tf.Tensor2D[] {
  const { binding } = backend!;
  const ids: number[] = [];
  const temporary: number[] = [];
  for (const input of inputs) {
    if (input instanceof Int32Array || input instanceof Float32Array) {
      const type = input instanceof Int32Array ? binding.TF_INT32 : binding.TF_FLOAT;
      temporary.push(binding.createTensor([input.length], type, input));
      ids.push(temporary.at(-1)!);
    } else if (Array.isArray(input)) {
      attributes.push({ name: "N", type: binding.TF_ATTR_INT, value: input.length });
      ids.push(...backend!.getInputTensorIds(input));
    } else ids.push(...backend!.getInputTensorIds([input as tf.Tensor]));
  }
  try {
    return binding.executeOp(name, attributes, ids, outputs).map((out) => backend!.createOutputTensor(out));
  } finally {
    for (const id of temporary) binding.deleteTensor(id);
  }
}

/** Runs one of the fused kernels, as the op that `adaptor.ts` made of it. */
export function runKernel(name: string, inputs: readonly Input[], outputs = 1): tf.Tensor2D[] {
  return execute(`Scr${name}`, inputs, outputs, []);
}

/** TensorFlow's stateless uniform numbers, drawn on the device, or null on another backend. */
export function statelessUniform(rows: number, width: number, seed: Int32Array): tf.Tensor2D | null {
  const binding = active()?.binding;
  if (!binding) return null;
  const type = (name: string, value: number): Attribute => ({ name, type: binding.TF_ATTR_TYPE, value });
  const types = [
    type("dtype", binding.TF_FLOAT),
    type("T", binding.TF_INT32),
    type("Tseed", binding.TF_INT32),
  ];
  return execute("StatelessRandomUniform", [Int32Array.of(rows, width), seed], 1, types)[0];
}
