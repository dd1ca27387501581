/** Additive attention. Query n sees only the rows in `spans[n]`: those of its own problem. */
import * as tf from "@tensorflow/tfjs";
import { kernels } from "../kernels.ts";
import { longestOf, paddedRows, paddingScores, type Span } from "../spans.ts";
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
  const kernel = kernels().additiveScores;
  if (kernel) {
    const inputs = [queries, keys, v];
    return record(
      kernel.value(queries, keys, v, spans),
      inputs,
      inputs,
      (dy, [queries, keys, v]) => kernel.gradient(queries, keys, v, spans, dy),
    );
  }
  const [count, width] = queries.shape, longest = longestOf(spans);
  const own = gather(keys, paddedRows(spans, longest)).reshape([count, longest, width]);
  const scores = linear(tf.tanh(own.add(queries.expandDims(1))).reshape([-1, width]), v);
  return scores.reshape([count, longest]).add(tf.tensor2d(paddingScores(spans, longest), [count, longest]));
}

/** Σ softmax(scores)ₖ · valueₖ over each query's span, for scores from `additiveScores`. */
export function attend(scores: tf.Tensor2D, values: tf.Tensor2D, spans: readonly Span[]): tf.Tensor2D {
  const kernel = kernels().attend;
  if (kernel) {
    const { y, weights } = kernel.value(scores, values, spans);
    return record(
      y,
      [scores, values],
      [weights, values],
      (dy, [weights, values]) => kernel.gradient(weights, values, spans, dy),
    );
  }
  const [count, longest] = scores.shape;
  const own = gather(values, paddedRows(spans, longest)).reshape([count, longest, -1]);
  return tf.matMul(tf.softmax(scores).expandDims(1), own).reshape([count, -1]);
}
