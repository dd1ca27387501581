import * as tf from "@tensorflow/tfjs";
import { hasKernels, kernel } from "../backends/tensorflow/native.ts";
import { record } from "../tape.ts";

function fused(name: string, x: tf.Tensor2D): tf.Tensor2D {
  return record(kernel(name, [x])[0], [x], [x], (dy, [x]) => kernel(`${name}Gradient`, [x, dy]));
}

/** tanh(a) ⊙ σ(b), for x = [a ; b]. */
export function gated(x: tf.Tensor2D): tf.Tensor2D {
  if (hasKernels()) return fused("Gate", x);
  const [a, b] = tf.split(x, 2, 1);
  return tf.tanh(a).mul(tf.sigmoid(b));
}

/** x·Φ(x), where Φ is the standard normal distribution function. */
export function gelu(x: tf.Tensor2D): tf.Tensor2D {
  if (hasKernels()) return fused("Gelu", x);
  return x.mul(tf.erf(x.mul(Math.SQRT1_2)).add(1).mul(0.5));
}
