import * as tf from "@tensorflow/tfjs";
import { type Heads, kernels } from "../kernels.ts";
import { paddedRows, paddingScores } from "../spans.ts";
import { record } from "../tape.ts";
import { dropout } from "./dropout.ts";
import { gather } from "./rows.ts";

/** Multi-head D softmax(q·kᵀ / √width)·v within each span, for rows [q ; k ; v]. */
export function selfAttention(qkv: tf.Tensor2D, layout: Heads): tf.Tensor2D {
  const kernel = kernels().selfAttention;
  if (kernel) {
    const { y, weights } = kernel.value(qkv, layout);
    return record(
      y,
      [qkv],
      [qkv, weights],
      (dy, [qkv, weights]) => [kernel.gradient(qkv, layout, weights, dy)],
    );
  }
  const { spans, heads, length, drop } = layout;
  const keep = drop && dropout(tf.ones([qkv.shape[0], heads * length]), drop);
  const problems = spans.length, rows = paddedRows(spans, length), width = qkv.shape[1] / 3;
  const byHead = (x: tf.Tensor): tf.Tensor =>
    x.reshape([problems, length, heads, -1]).transpose([0, 2, 1, 3]);
  const [q, k, v] = tf.split(gather(qkv, rows), 3, 1).map(byHead); // [problems, heads, length, width / heads]
  const padding = tf.tensor(paddingScores(spans, length), [problems, 1, 1, length]);
  const weights = tf.softmax(tf.matMul(q, k, false, true).div(Math.sqrt(width / heads)).add(padding));
  const y = tf.matMul(keep ? weights.mul(byHead(gather(keep, rows))) : weights, v).transpose([0, 2, 1, 3]);
  const real = spans.flatMap(({ count }, b) => Array.from({ length: count }, (_, t) => b * length + t));
  return gather(y.reshape([-1, width]), real);
}
