import type * as tf from "@tensorflow/tfjs";
import { hasKernels, kernel } from "../backends/tensorflow/native.ts";
import { record, unrecorded } from "../tape.ts";

function apply(x: tf.Tensor, mask: tf.Tensor): tf.Tensor {
  return hasKernels() ? kernel("Masked", [x, mask])[0] : unrecorded(() => x.mul(mask.cast("float32")));
}

/** m ⊙ x, for a boolean m of x's shape. */
export function masked(x: tf.Tensor, mask: tf.Tensor): tf.Tensor {
  return record(apply(x, mask), [x], [mask], (dy, [mask]) => [apply(dy, mask)]);
}
