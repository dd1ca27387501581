/** Additive attention. Query n sees only the rows in `spans[n]`: those of its own problem. */
import * as tf from "@tensorflow/tfjs";
import { hasKernels, kernel } from "../backends/tensorflow/native.ts";
import { asPairs, longestOf, paddedRows, paddingScores, type Span } from "../spans.ts";
import { record } from "../tape.ts";
import { linear } from "./linear.ts";
import { gather } from "./rows.ts";

/** vᵀ tanh(query + key) for each key of each query: [queries, longest span], `IMPOSSIBLE` past a span's end. */
export function additiveScores(
  queries: tf.Tensor2D,
  keys: tf.Tensor2D,
  v: tf.Tensor,
  spans: readonly Span[],
): tf.Tensor2D {
  if (hasKernels()) {
    const inputs = [queries, keys, v], pairs = asPairs(spans);
    const [scores] = kernel("AdditiveScores", [...inputs, pairs]);
    return record(
      scores,
      inputs,
      inputs,
      (dy, saved) => kernel("AdditiveScoresGradient", [...saved, pairs, dy], 3),
    );
  }
  const [count, width] = queries.shape, longest = longestOf(spans);
  const own = gather(keys, paddedRows(spans, longest)).reshape([count, longest, width]);
  const scores = linear(tf.tanh(own.add(queries.expandDims(1))).reshape([-1, width]), v);
  return scores.reshape([count, longest]).add(tf.tensor2d(paddingScores(spans, longest), [count, longest]));
}

/** Σ softmax(scores)ₖ · valueₖ over each query's span, for scores from `additiveScores`. */
export function attend(scores: tf.Tensor2D, values: tf.Tensor2D, spans: readonly Span[]): tf.Tensor2D {
  if (hasKernels()) {
    const pairs = asPairs(spans);
    const [y, weights] = kernel("Attend", [scores, values, pairs], 2);
    return record(
      y,
      [scores, values],
      [weights, values],
      (dy, saved) => kernel("AttendGradient", [...saved, pairs, dy], 2),
    );
  }
  const [count, longest] = scores.shape;
  const own = gather(values, paddedRows(spans, longest)).reshape([count, longest, -1]);
  return tf.matMul(tf.softmax(scores).expandDims(1), own).reshape([count, -1]);
}
