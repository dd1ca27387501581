import * as tf from "@tensorflow/tfjs";
import { statelessUniform } from "../backends/tensorflow/native.ts";
import { type Drop, kernels } from "../kernels.ts";
import { fillUniform, streamOf } from "../philox.ts";
import { record, unrecorded } from "../tape.ts";

/** Rows `keys` of the endless matrix of uniform numbers that `seed` names. */
function uniformRows(keys: Int32Array, width: number, seed: Int32Array): tf.Tensor2D {
  const drawn = statelessUniform(keys.reduce((a, b) => Math.max(a, b)) + 1, width, seed);
  if (drawn) return tf.gather(drawn, tf.tensor1d(keys, "int32"));
  const values = new Float32Array(keys.length * width), stream = streamOf(seed);
  keys.forEach((key, i) => fillUniform(values.subarray(i * width, (i + 1) * width), stream, key * width));
  return tf.tensor2d(values, [keys.length, width]);
}

/**
 * Zeroes a share `rate` of x and scales up the rest. A row's mask depends only on `seed` and the row's key,
 * so it is the same however the rows are batched, and on every backend.
 */
export function dropout(x: tf.Tensor2D, drop: Drop | null): tf.Tensor2D {
  if (!drop) return x;
  const kernel = kernels().dropout;
  // Drawing the mask again is cheaper than keeping it.
  if (kernel) return record(kernel(x, drop), [x], [], (dy) => [kernel(dy, drop)]);
  const { rate, seed, keys } = drop;
  return x.mul(
    unrecorded(() => uniformRows(keys, x.shape[1], seed).greaterEqual(rate).toFloat().div(1 - rate)),
  );
}
