/** Named tensors that live until they are disposed: weights, masks, the optimiser's moments. */
import * as tf from "@tensorflow/tfjs";
import type { HostTensor } from "./files/safetensors.ts";

export type Tensors = Map<string, tf.Tensor>;

/** Keeps `tensor` under `name`, and disposes what was there. */
export function put(tensors: Tensors, name: string, tensor: tf.Tensor): void {
  tensors.get(name)?.dispose();
  tensors.set(name, tf.keep(tensor));
}

export function disposeAll(tensors: ReadonlyMap<string, tf.Tensor> | null): void {
  for (const tensor of tensors?.values() ?? []) tensor.dispose();
}

/** A tensor with the backend's own copy of the data, which the optimiser may change. Bytes are booleans. */
export function upload({ shape, data }: HostTensor): tf.Tensor {
  return tf.tidy(() => {
    if (data instanceof Uint8Array) return tf.engine().makeTensor(data, shape, "bool");
    return tf.mul(tf.engine().makeTensor(data, shape, "float32"), 1);
  });
}

/** `tf.tidy` for work that awaits: it frees every tensor that the work made, and did not keep. */
export async function tidyAsync<T>(work: () => T | Promise<T>): Promise<T> {
  tf.engine().startScope();
  try {
    return await work();
  } finally {
    tf.engine().endScope();
  }
}
