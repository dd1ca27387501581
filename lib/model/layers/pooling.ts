/** One vector for each span of rows. Every span has at least one row. */
import * as tf from "@tensorflow/tfjs";
import { attend } from "../../tensor/ops/additive.ts";
import { gather } from "../../tensor/ops/rows.ts";
import { longestOf, paddedRows, paddingScores, type Span } from "../../tensor/spans.ts";

function paddingOf(spans: readonly Span[]): tf.Tensor2D {
  const longest = longestOf(spans);
  return tf.tensor2d(paddingScores(spans, longest), [spans.length, longest]);
}

/** x's rows with each span's side by side, and `IMPOSSIBLE` beyond its end: [spans, the longest, x's width] */
export function padded(x: tf.Tensor2D, spans: readonly Span[]): tf.Tensor3D {
  const padding = paddingOf(spans);
  return gather(x, paddedRows(spans, padding.shape[1])).reshape([...padding.shape, -1]).add(
    padding.expandDims(2),
  );
}

export function meanOver(x: tf.Tensor2D, spans: readonly Span[]): tf.Tensor2D {
  return attend(paddingOf(spans), x, spans);
}

export function maxOver(x: tf.Tensor2D, spans: readonly Span[]): tf.Tensor2D {
  return padded(x, spans).max(1);
}
