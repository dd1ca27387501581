import type * as tf from "@tensorflow/tfjs";
import { kernels } from "../kernels.ts";
import { record, unrecorded } from "../tape.ts";

function apply(x: tf.Tensor, mask: tf.Tensor): tf.Tensor {
  return kernels().masked?.(x, mask) ?? unrecorded(() => x.mul(mask.cast("float32")));
}

/** m ⊙ x, for a boolean m of x's shape. */
export function masked(x: tf.Tensor, mask: tf.Tensor): tf.Tensor {
  return record(apply(x, mask), [x], [mask], (dy, [mask]) => [apply(dy, mask)]);
}
