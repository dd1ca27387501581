/** Graph2Tree's encoder (Zhang et al. 2020): the recurrent encoder, then four graph convolutions side by side. */
import * as tf from "@tensorflow/tfjs";
import { linear } from "../../../tensor/ops/linear.ts";
import { layerNorm } from "../../../tensor/ops/norm.ts";
import { beside, gather } from "../../../tensor/ops/rows.ts";
import { longestOf, paddedRows } from "../../../tensor/spans.ts";
import { type Batch, sitesOf } from "../../batch.ts";
import { exampleOf, type Graphs } from "../../example.ts";
import { dropoutOf, type Pass } from "../../pass.ts";
import { atEncoderRate, dense, denseLayout, type Layout, normLayout } from "../../weights.ts";
import type { Encoder, Encoding } from "../encoder.ts";
import { RECURRENT, type RecurrentShape } from "../recurrent.ts";
import { graphsOf } from "./edges.ts";

type Matrix = tf.Tensor2D;

/** Each graph has two heads. */
const GRAPHS = ["comparison", "cell"] as const satisfies (keyof Graphs)[];
const HEADS = [0, 1];
const EPSILON = 1e-6;

function graphLayout(d: number): Layout {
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

/** x ↦ A·x for the whole batch, where A is each problem's adjacency matrix, with self-loops and not normalised. */
function adjacencyOf({ examples, spans }: Batch, graph: keyof Graphs): (x: Matrix) => Matrix {
  const problems = spans.length;
  const length = longestOf(spans);
  const entries = new Float32Array(problems * length * length);
  examples.forEach(({ tokens, graphs }, problem) => {
    const loops = tokens.map((_, i) => [i, i]);
    for (const [from, to] of [...loops, ...graphs![graph]]) {
      entries[(problem * length + from) * length + to] = 1;
    }
  });
  const A = tf.tensor3d(entries, [problems, length, length]);
  const padded = paddedRows(spans, length);
  const real = sitesOf(spans).map(({ problem, index }) => problem * length + index);
  return (x) => {
    const sums = tf.matMul(A, gather(x, padded).reshape([problems, length, -1]));
    return gather(sums.reshape([problems * length, -1]), real);
  };
}

function encodeGraph(shape: RecurrentShape, pass: Pass): Encoding {
  const { w, batch } = pass;
  const { states: H, roots } = RECURRENT.encode(shape, pass); // [tokens, d]
  const D = dropoutOf(pass, "encoder");
  const tokens = sitesOf(batch.spans);

  /** GCN(A, H) = A·D ReLU(A·H·W₁ + b₁)·W₂ + b₂, for both heads of a graph: [tokens, d/2] */
  function convolve(graph: keyof Graphs): Matrix {
    const A = adjacencyOf(batch, graph);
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

export const GRAPH: Encoder<RecurrentShape> = {
  ...RECURRENT,
  async prepare(settings, dataset, callbacks) {
    const { shape, tokenizer } = await RECURRENT.prepare(settings, dataset, callbacks);
    return { shape: { ...shape, modelType: "graph" }, tokenizer };
  },
  example(statement, tokenizer, embedding) {
    const example = exampleOf(statement, tokenizer, embedding);
    const values = statement.quantities.map(({ value }) => value);
    return { ...example, graphs: graphsOf(example.tokens, values, tokenizer) };
  },
  layout: (shape, d, ranks) => ({ ...RECURRENT.layout(shape, d, ranks), ...graphLayout(d) }),
  encode: encodeGraph,
};
