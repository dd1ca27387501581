/** Passing vectors along the edges of each problem's graph. */
import * as tf from "@tensorflow/tfjs";
import { attend } from "../../tensor/ops/additive.ts";
import { linear } from "../../tensor/ops/linear.ts";
import { gather } from "../../tensor/ops/rows.ts";
import { IMPOSSIBLE, longestOf, type Span, spansOf } from "../../tensor/spans.ts";
import { sitesOf } from "../batch.ts";
import { padded } from "./pooling.ts";

/** Node `from` reads node `to`, with a positive weight that is 1 by default. Nodes are counted within their problem. */
export type Edge = readonly [from: number, to: number, weight?: number];

/**
 * x ↦ A·x for the whole batch, where A is each problem's adjacency matrix and `spans` holds its rows of x.
 * A row of A is its sum times the softmax of its logarithms, so the fused `attend` applies it with no padded copy of x.
 */
export function adjacencyOf(
  spans: readonly Span[],
  edgesOf: (problem: number) => readonly Edge[],
): (x: tf.Tensor2D) => tf.Tensor2D {
  const nodes = sitesOf(spans).map(({ problem }) => spans[problem]), length = longestOf(spans);
  const logs = new Float32Array(nodes.length * length).fill(IMPOSSIBLE),
    sums = new Float32Array(nodes.length);
  spans.forEach(({ start }, problem) => {
    for (const [from, to, weight = 1] of edgesOf(problem)) {
      const entry = (start + from) * length + to;
      sums[start + from] += weight - Math.exp(logs[entry]);
      logs[entry] = Math.log(weight);
    }
  });
  const scores = tf.tensor2d(logs, [nodes.length, length]), scale = tf.tensor2d(sums, [nodes.length, 1]);
  const isMean = sums.every((sum) => Math.abs(sum - 1) < 1e-6);
  return (x) => isMean ? attend(scores, x, nodes) : attend(scores, x, nodes).mul(scale);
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
