import type * as tf from "@tensorflow/tfjs";
import { type Drop, kernels } from "../kernels.ts";
import { record } from "../tape.ts";
import { dropout } from "./dropout.ts";

/** Gives each row mean 0 and variance 1, then scales and shifts each column. */
export function layerNorm(x: tf.Tensor2D, gain: tf.Tensor, bias: tf.Tensor, epsilon: number): tf.Tensor2D {
  const kernel = kernels().layerNorm;
  if (kernel) {
    const { y, standard, scales } = kernel.value(x, gain, bias, epsilon);
    return record(
      y,
      [x, gain, bias],
      [standard, scales, gain],
      (dy, [standard, scales, gain]) => kernel.gradient(standard, scales, gain, dy),
    );
  }
  const centred = x.sub(x.mean(1, true));
  return centred.mul(centred.square().mean(1, true).add(epsilon).rsqrt()).mul(gain).add(bias);
}

/** LayerNorm(x + D branch): the end of a residual block. */
export function addNorm(
  x: tf.Tensor2D,
  branch: tf.Tensor2D,
  drop: Drop | null,
  gain: tf.Tensor,
  bias: tf.Tensor,
  epsilon: number,
): tf.Tensor2D {
  const kernel = kernels().addNorm;
  if (!kernel) return layerNorm(x.add(dropout(branch, drop)), gain, bias, epsilon);
  const { y, standard, scales } = kernel.value(x, branch, drop, gain, bias, epsilon);
  return record(
    y,
    [x, branch, gain, bias],
    [standard, scales, gain],
    (dy, [standard, scales, gain]) => kernel.gradient(standard, scales, gain, drop, dy),
  );
}
