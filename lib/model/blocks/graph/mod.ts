/** Graph2Tree's block (Zhang et al. 2020): four graph convolutions side by side. */
import * as tf from "@tensorflow/tfjs";
import { linear } from "../../../tensor/ops/linear.ts";
import { layerNorm } from "../../../tensor/ops/norm.ts";
import { beside } from "../../../tensor/ops/rows.ts";
import { sitesOf } from "../../batch.ts";
import type { Encoding } from "../../encoders/encoder.ts";
import { adjacencyOf, type Edge } from "../../layers/graph.ts";
import { featuresOf, type Shape, TYPICAL } from "../../part.ts";
import { dropoutOf, type Pass } from "../../pass.ts";
import { atEncoderRate, dense, denseLayout, type Layout, normLayout } from "../../weights.ts";
import type { Block } from "../block.ts";
import { type Graphs, graphsOf } from "./edges.ts";

type Matrix = tf.Tensor2D;

/** Each graph has two heads. */
const GRAPHS = ["comparison", "cell"] as const satisfies (keyof Graphs)[];
const HEADS = [0, 1];
const EPSILON = 1e-6;

function graphLayout({ hiddenSize: d }: Shape): Layout {
  const heads = GRAPHS.flatMap((graph) => HEADS.map((head) => `encoder.${graph}${head}`));
  return atEncoderRate(Object.assign(
    {},
    ...heads.map((name) => ({
      ...denseLayout(`${name}.first`, d, d),
      ...denseLayout(`${name}.second`, d, d / heads.length),
    })),
    normLayout("encoder.graphNorm", d),
    denseLayout("encoder.up", d, d),
    denseLayout("encoder.down", d, d),
  ));
}

function encodeGraph(_: Shape, pass: Pass, { states: H, roots }: Encoding): Encoding {
  const { w, batch } = pass;
  const D = dropoutOf(pass, "encoder");
  const tokens = sitesOf(batch.spans);

  /** GCN(A, H) = A·D ReLU(A·H·W₁ + b₁)·W₂ + b₂, for both heads of a graph: [tokens, d/2] */
  function convolve(graph: keyof Graphs): Matrix {
    // A has self-loops, and is not normalised.
    const A = adjacencyOf(batch.spans, (problem) => {
      const example = batch.examples[problem];
      return [...example.tokens.map((_, i): Edge => [i, i]), ...featuresOf(GRAPH, example)[graph]];
    });
    const names = HEADS.map((head) => `encoder.${graph}${head}`);
    const AH = A(H);
    const heads = names.map((name) => {
      const hidden = D(name, tf.relu(dense(w, `${name}.first`, AH)), tokens);
      return linear(hidden, w(`${name}.second.weight`)); // [tokens, d/4]
    });
    return A(beside(...heads)).add(tf.concat(names.map((name) => w(`${name}.second.bias`))));
  }

  // Z = LayerNorm([GCN₁ ; GCN₂ ; GCN₃ ; GCN₄]) + H
  const joined = beside(...GRAPHS.map((graph) => tf.tidy(() => convolve(graph))));
  const Z: Matrix = layerNorm(joined, w("encoder.graphNorm.gain"), w("encoder.graphNorm.bias"), EPSILON).add(
    H,
  );
  // h = FFN(Z) + Z
  const inner = D("feed-forward", tf.relu(dense(w, "encoder.up", Z)), tokens);
  return { states: dense(w, "encoder.down", inner).add(Z), roots };
}

export const GRAPH: Block<object, Graphs> = {
  name: "graph",
  check: ({ hiddenSize }) =>
    hiddenSize % 4 !== 0 &&
    `hiddenSize is ${hiddenSize}, and the graph block divides it among four heads. Choose a multiple of 4.`,
  cost: ({ hiddenSize: d }) => TYPICAL.tokens * (7 * d ** 2 + 3 * TYPICAL.tokens * d),
  features: ({ statement, tokens, tokenizer }) =>
    graphsOf(tokens, statement.quantities.map(({ value }) => value), tokenizer),
  layout: graphLayout,
  encode: encodeGraph,
};
