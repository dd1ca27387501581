import type * as tf from "@tensorflow/tfjs";
import { hasKernels, kernel } from "../backends/tensorflow/native.ts";
import { record } from "../tape.ts";

/** Gives each row mean 0 and variance 1, then scales and shifts each column. */
export function layerNorm(x: tf.Tensor2D, gain: tf.Tensor, bias: tf.Tensor, epsilon: number): tf.Tensor2D {
  if (hasKernels()) {
    const [y, standard, scales] = kernel("LayerNorm", [x, gain, bias, Float32Array.of(epsilon)], 3);
    return record(
      y,
      [x, gain, bias],
      [standard, scales, gain],
      (dy, saved) => kernel("LayerNormGradient", [...saved, dy], 3),
    );
  }
  const centred = x.sub(x.mean(1, true));
  return centred.mul(centred.square().mean(1, true).add(epsilon).rsqrt()).mul(gain).add(bias);
}
