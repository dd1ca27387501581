/** One vector for each span of rows. Every span has at least one row. */
import * as tf from "@tensorflow/tfjs";
import { attend } from "../../tensor/ops/additive.ts";
import { gather } from "../../tensor/ops/rows.ts";
import { longestOf, paddedRows, paddingScores, type Span } from "../../tensor/spans.ts";
import { isRecording, record, unrecorded } from "../../tensor/tape.ts";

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

/** Rows that tie share the gradient. `tf.max` alone would give all of it to each, and after a ReLU ties are common. */
export function maxOver(x: tf.Tensor2D, spans: readonly Span[]): tf.Tensor2D {
  const rows = padded(x, spans), largest: tf.Tensor2D = rows.max(1);
  if (!isRecording()) return largest;
  const ties = unrecorded(() => rows.equal(largest.expandDims(1)).toFloat().sum(1));
  return record(unrecorded(() => largest.clone()), [largest], [ties], (dy, [ties]) => [dy.div(ties)]);
}
