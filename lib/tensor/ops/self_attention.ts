import * as tf from "@tensorflow/tfjs";
import { hasKernels, kernel } from "../backends/tensorflow/native.ts";
import { asPairs, longestOf, paddedRows, paddingScores, type Span } from "../spans.ts";
import { record } from "../tape.ts";
import { gather } from "./rows.ts";

/**
 * Multi-head softmax(q·kᵀ / √width)·v within each span, for rows [q ; k ; v].
 * `keep` holds dropout's factors for the weights: [rows, heads × length], for any length of at least the longest.
 */
export function selfAttention(
  qkv: tf.Tensor2D,
  spans: readonly Span[],
  heads: number,
  keep: tf.Tensor2D | null,
): tf.Tensor2D {
  const length = keep ? keep.shape[1] / heads : longestOf(spans);
  if (hasKernels()) {
    const factors = keep ?? tf.zeros([0, 0]);
    const layout = [asPairs(spans), Int32Array.of(heads, length)];
    const [y, weights] = kernel("SelfAttention", [qkv, factors, ...layout], 2);
    return record(
      y,
      [qkv],
      [qkv, factors, weights],
      (dy, [qkv, factors, weights]) =>
        kernel("SelfAttentionGradient", [qkv, factors, ...layout, weights, dy]),
    );
  }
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
