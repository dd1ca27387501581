/** Passing vectors along the edges of each problem's graph. */
import * as tf from "@tensorflow/tfjs";
import { attend } from "../../tensor/ops/additive.ts";
import { linear } from "../../tensor/ops/linear.ts";
import { gather } from "../../tensor/ops/rows.ts";
import { longestOf, paddedRows, type Span, spansOf } from "../../tensor/spans.ts";
import { sitesOf } from "../batch.ts";
import { padded } from "./pooling.ts";

/** Node `from` reads node `to`, with a weight that is 1 by default. Nodes are counted within their problem. */
export type Edge = readonly [from: number, to: number, weight?: number];

/** x ↦ A·x for the whole batch, where A is each problem's adjacency matrix and `spans` holds its rows of x. */
export function adjacencyOf(
  spans: readonly Span[],
  edgesOf: (problem: number) => readonly Edge[],
): (x: tf.Tensor2D) => tf.Tensor2D {
  const problems = spans.length;
  const length = longestOf(spans);
  const entries = new Float32Array(problems * length * length);
  for (let problem = 0; problem < problems; problem++) {
    for (const [from, to, weight = 1] of edgesOf(problem)) {
      entries[(problem * length + from) * length + to] = weight;
    }
  }
  const A = tf.tensor3d(entries, [problems, length, length]);
  const rows = paddedRows(spans, length);
  const real = sitesOf(spans).map(({ problem, index }) => problem * length + index);
  return (x) => {
    const sums = tf.matMul(A, gather(x, rows).reshape([problems, length, -1]));
    return gather(sums.reshape([problems * length, -1]), real);
  };
}

/**
 * Graph attention. For each row i of x, `neighbours` lists the rows j that it reads. Head k weighs them by
 * softmaxⱼ LeakyReLU(uₖ·xᵢ + vₖ·xⱼ), for u and v [d, heads], and the heads' means of xⱼ are averaged.
 */
export function graphAttention(
  x: tf.Tensor2D,
  neighbours: readonly (readonly number[])[],
  u: tf.Tensor,
  v: tf.Tensor,
): tf.Tensor2D {
  const edges = spansOf(neighbours.map(({ length }) => length));
  const [from, to] = [neighbours.flatMap((own, i) => own.map(() => i)), neighbours.flat()];
  const scores: tf.Tensor2D = tf.leakyRelu(gather(linear(x, u), from).add(gather(linear(x, v), to)), 0.1); // [edges, heads]
  const logWeights = tf.logSoftmax(padded(scores, edges).transpose([0, 2, 1])); // [nodes, heads, neighbours]
  return attend(tf.logSumExp(logWeights, 1), gather(x, to), edges);
}
