/** The launches of kernels/self_attention.cu and kernels/additive.cu. */
import type * as tf from "@tensorflow/tfjs";
import type { Heads, Kernels } from "../../kernels.ts";
import { longestOf, rowCountOf, type Span } from "../../spans.ts";
import { sumRows } from "./arrays.ts";
import type { Gpu } from "./gpu.ts";
import { dropWords, expect, groupedBy, spansWithin } from "./parameters.ts";

/** For each row of qkv, the span that it is in. */
function spansByRow({ spans, length }: Heads, qkv: tf.Tensor2D): Int32Array {
  expect(rowCountOf(spans) === qkv.shape[0] && longestOf(spans) <= length, "spans that cover the rows");
  const pairs = new Int32Array(2 * qkv.shape[0]);
  for (const { start, count } of spans) {
    for (let row = start; row < start + count; row++) {
      pairs[2 * row] = start;
      pairs[2 * row + 1] = count;
    }
  }
  return pairs;
}

/** For each row of `table`, the queries that read it: the kernels' `readers` and `starts`. */
function readersOf(spans: readonly Span[], table: tf.Tensor2D): [Int32Array, Int32Array] {
  const rows = new Int32Array(rowCountOf(spans));
  const queries = new Int32Array(rows.length);
  let next = 0;
  spans.forEach(({ start, count }, query) => {
    queries.fill(query, next, next + count);
    for (let row = start; row < start + count; row++) rows[next++] = row;
  });
  const { members, starts } = groupedBy(rows, table.shape[0]);
  return [members.map((i) => queries[i]), starts];
}

export function attentionKernels(gpu: Gpu): Pick<Kernels, "selfAttention" | "additiveScores" | "attend"> {
  return {
    selfAttention: {
      value(qkv, layout) {
        const { heads, length, drop } = layout;
        const [rows, width] = [qkv.shape[0], qkv.shape[1] / 3];
        const [y, weights] = [gpu.output([rows, width]), gpu.output([rows, heads * length])];
        const [spans, mask] = [spansByRow(layout, qkv), dropWords(drop, qkv)];
        gpu.launch("selfAttention", rows * heads, y, weights, qkv, spans, mask, heads, width / heads, length);
        return { y, weights };
      },
      gradient(qkv, layout, weights, dy) {
        const { heads, length, drop } = layout;
        const [rows, width] = dy.shape;
        const [dQkv, dScores] = [gpu.output(qkv.shape), gpu.output(weights.shape)];
        const spans = gpu.queue.stage(spansByRow(layout, qkv));
        const kept = 1 / (1 - (drop?.rate ?? 0));
        const parameters = [dQkv, dScores, weights, qkv, dy, spans, heads, width / heads, length, kept];
        gpu.launch("selfAttentionQueryGradient", rows * heads, ...parameters);
        gpu.launch("selfAttentionKeyGradient", rows * width, ...parameters);
        dScores.dispose();
        return dQkv;
      },
    },
    additiveScores: {
      value(queries, keys, v, spans) {
        const [count, width] = queries.shape;
        expect(keys.shape[1] === width && v.size === width, "queries, keys and v of one width");
        expect(spans.length === count, "a span for each query");
        const scores = gpu.output([count, longestOf(spans)]);
        gpu.launch(
          "additiveScores",
          scores.size,
          scores,
          queries,
          keys,
          v,
          spansWithin(spans, keys),
          width,
          scores.shape[1],
        );
        return scores;
      },
      gradient(queries, keys, v, spans, dy) {
        const [count, width] = queries.shape;
        const [dQueries, dKeys, dvShares] = [queries, keys, queries].map(({ shape }) => gpu.output(shape));
        const layout = [spansWithin(spans, keys), ...readersOf(spans, keys), count, width, dy.shape[1]];
        const jobs = queries.size + keys.size;
        gpu.launch(
          "additiveScoresGradient",
          jobs,
          dQueries,
          dKeys,
          dvShares,
          queries,
          keys,
          v,
          dy,
          ...layout,
        );
        const dv = sumRows(gpu, dvShares, v.shape);
        dvShares.dispose();
        return [dQueries, dKeys, dv];
      },
    },
    attend: {
      value(scores, values, spans) {
        const [[count, length], [, width]] = [scores.shape, values.shape];
        expect(spans.length === count && longestOf(spans) <= length, "a span for each row of scores");
        const [y, weights] = [gpu.output([count, width]), gpu.output(scores.shape)];
        gpu.launch("attend", count, y, weights, scores, values, spansWithin(spans, values), width, length);
        return { y, weights };
      },
      gradient(weights, values, spans, dy) {
        const [[count, length], [rows, width]] = [weights.shape, values.shape];
        const [dScores, dValues] = [gpu.output(weights.shape), gpu.output(values.shape)];
        const layout = [spansWithin(spans, values), ...readersOf(spans, values), count, width, length];
        gpu.launch("attendGradient", count + rows, dScores, dValues, weights, values, dy, ...layout);
        return [dScores, dValues];
      },
    },
  };
}
