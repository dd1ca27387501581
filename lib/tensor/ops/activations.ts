import * as tf from "@tensorflow/tfjs";
import { type Activation, kernels } from "../kernels.ts";
import { record, remakeable } from "../tape.ts";

function fused(kernel: Activation, x: tf.Tensor2D): tf.Tensor2D {
  return record(kernel.value(x), [x], [x], (dy, [x]) => [kernel.gradient(x, dy)]);
}

/** tanh(a) ⊙ σ(b), for x = [a ; b]. */
export function gated(x: tf.Tensor2D): tf.Tensor2D {
  const kernel = kernels().gated;
  if (kernel) return fused(kernel, x);
  const [a, b] = tf.split(x, 2, 1);
  return tf.tanh(a).mul(tf.sigmoid(b));
}

/** x·Φ(x), where Φ is the standard normal distribution function. */
export function gelu(x: tf.Tensor2D): tf.Tensor2D {
  const kernel = kernels().gelu;
  // Its output is a quarter of what a transformer would keep for the backward pass, and x is kept anyway.
  if (kernel) return remakeable(fused(kernel, x), { from: x, make: kernel.value });
  return x.mul(tf.erf(x.mul(Math.SQRT1_2)).add(1).mul(0.5));
}
