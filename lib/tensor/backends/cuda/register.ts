/** Gives TensorFlow.js every op that it has on the processor, so that a user's own loss always runs. */
import * as tf from "@tensorflow/tfjs";
import type { Gpu } from "./gpu.ts";
import { PLAIN_OPS, type PlainOp } from "./plain.ts";
import { usage } from "./usage.ts";

type Call = Parameters<tf.KernelFunc>[0];

/** TensorFlow.js's own backend, in JavaScript. */
export function processorBackend(): tf.KernelBackend {
  // At its first use it would print advice to install another backend.
  return Object.assign(tf.findBackend("cpu"), { firstUse: false });
}

function copyTo(
  target: tf.KernelBackend,
  source: tf.KernelBackend,
  { dataId, shape, dtype }: tf.TensorInfo,
): tf.TensorInfo {
  return { dataId: target.write(source.readSync(dataId), shape, dtype), shape, dtype };
}

function throughProcessor(
  gpu: Gpu,
  kernelFunc: tf.KernelFunc,
  { inputs, attrs }: Call,
): tf.TensorInfo | tf.TensorInfo[] {
  const backend = processorBackend();
  // A list of inputs stays a list.
  const copies = (Array.isArray(inputs) ? [] : {}) as Call["inputs"];
  for (const [name, x] of Object.entries(inputs)) if (x) copies[name] = copyTo(backend, gpu, x);
  const result = kernelFunc({ inputs: copies, backend, attrs });
  const outputs = [result].flat();
  try {
    const moved = outputs.map((y) => tf.engine().makeTensorFromTensorInfo(copyTo(gpu, backend, y), gpu));
    return Array.isArray(result) ? moved : moved[0];
  } finally {
    for (const x of [...Object.values(copies), ...outputs]) backend.disposeData(x!.dataId, true);
  }
}

export function registerOps(gpu: Gpu): void {
  for (const { kernelName, kernelFunc } of tf.getKernelsForBackend("cpu")) {
    const plain = PLAIN_OPS[kernelName];
    tf.registerKernel({
      kernelName,
      backendName: "cuda",
      kernelFunc(call: Call): tf.TensorInfo | tf.TensorInfo[] {
        const inputs = Object.values(call.inputs) as tf.TensorInfo[];
        const attributes = call.attrs as unknown as Parameters<PlainOp>[2];
        const y = inputs.some((x) => x?.dtype === "string") ? null : plain?.(gpu, inputs, attributes);
        if (y) return y;
        usage.onProcessor[kernelName] = (usage.onProcessor[kernelName] ?? 0) + 1;
        return throughProcessor(gpu, kernelFunc, call);
      },
    });
  }
}
