/** Multi-E/D's encoder (Shen and Jin 2020): parts of speech, a graph of the words, and graphs of the quantities. */
import * as tf from "@tensorflow/tfjs";
import { linear } from "../../tensor/ops/linear.ts";
import { beside, gather, stack } from "../../tensor/ops/rows.ts";
import { spansOf } from "../../tensor/spans.ts";
import { adjacencyOf, type Edge } from "../layers/graph.ts";
import { maxOver } from "../layers/pooling.ts";
import { quantityRowsIn } from "../layers/quantities.ts";
import { loadTaggers, tagRows, TAGS, type Word, wordsOf } from "../layers/tags.ts";
import { featuresOf, TYPICAL } from "../part.ts";
import type { Pass } from "../pass.ts";
import {
  atEncoderRate,
  dense,
  denseLayout,
  type Layout,
  normal,
  reluLayout,
  uniform,
  type Weights,
} from "../weights.ts";
import type { Block } from "./block.ts";

type Matrix = tf.Tensor2D;

interface Features {
  readonly tags: readonly number[];
  /** For each token, the position of the word that it depends on, or -1. */
  readonly heads: readonly number[];
  readonly values: readonly number[];
}

const HOPS = [0, 1];

/** There is no parser, so a word depends on the first verb of its clause. */
function headsOf(words: readonly Word[]): number[] {
  return words.map(({ clause }) =>
    words.findIndex((other) => other.clause === clause && other.tag === "verb")
  );
}

/** Each word is joined to itself, its neighbours and its head, both ways. An edge weighs 1/√(degreeᵢ × degreeⱼ). */
function wordEdges({ heads }: Features): Edge[] {
  const joined = heads.map((_, i) => new Set([i - 1, i, i + 1].filter((j) => j in heads)));
  heads.forEach((head, i) => head >= 0 && joined[i].add(head) && joined[head].add(i));
  return joined.flatMap((own, i) => [...own].map((j): Edge => [i, j, (own.size * joined[j].size) ** -0.5]));
}

/** Each quantity is joined to itself, and to the smaller ones or else to the rest. Its edges' weights sum to 1. */
function quantityEdges({ values }: Features, toSmaller: boolean): Edge[] {
  return values.flatMap((value, i) => {
    const own = [...values.keys()].filter((j) => j === i || values[j] < value === toSmaller);
    return own.map((j): Edge => [i, j, 1 / own.length]);
  });
}

const convolutionLayout = (name: string, d: number): Layout => ({
  [`${name}.first`]: uniform([d, d], d / 6),
  [`${name}.second`]: uniform([d, d], d / 6),
});

/** G(A, H) = ReLU(A·ReLU(A·H·W₁)·W₂) */
function convolve(w: Weights, name: string, A: (x: Matrix) => Matrix, H: Matrix): Matrix {
  return tf.relu(linear(A(tf.relu(linear(A(H), w(`${name}.first`)))), w(`${name}.second`)));
}

/** The states H, with the quantities' own states N added at their tokens. */
function withQuantities({ w, batch }: Pass, H: Matrix): Matrix {
  const rows = quantityRowsIn(batch);
  if (rows.length === 0) return H;
  const features = batch.examples.map((example) => featuresOf(SYNTAX, example)).filter(({ values }) =>
    values.length > 0
  );
  const spans = spansOf(features.map(({ values }) => values.length));
  const [greater, other] = [true, false].map((toSmaller) =>
    adjacencyOf(spans, (i) => quantityEdges(features[i], toSmaller))
  );
  let N = gather(H, rows); // [quantities, d]
  for (const hop of HOPS) {
    const name = `syntax.quantities${hop}`;
    const [a, b] = [convolve(w, `${name}.greater`, greater, N), convolve(w, `${name}.other`, other, N)];
    const g = tf.sigmoid(dense(w, `${name}.gate`, beside(a, b, a.add(b), a.sub(b))));
    N = tf.relu(dense(w, `${name}.join`, beside(N, b.add(g.mul(a.sub(b)))))); // ReLU([N ; g⊙a + (1−g)⊙b]·U)
  }
  const places = Array<number>(H.shape[0]).fill(rows.length);
  rows.forEach((row, i) => places[row] = i);
  return H.add(gather(stack([N, tf.zeros([1, H.shape[1]])]), places));
}

export const SYNTAX: Block<object, Features> = {
  name: "syntax",
  cost: ({ hiddenSize: d }) =>
    TYPICAL.tokens * (8 * d + 4 * TYPICAL.tokens) * d + 20 * TYPICAL.quantities * d ** 2,
  load: loadTaggers,
  features(reading) {
    const words = wordsOf(reading);
    return {
      tags: tagRows(words),
      heads: headsOf(words),
      values: reading.statement.quantities.map(({ value }) => value),
    };
  },
  layout: ({ hiddenSize: d, embeddingWidth, embeddingSpread }) => ({
    ...atEncoderRate({ "syntax.tag": normal([TAGS.length, embeddingWidth], embeddingSpread / 2) }),
    ...Object.assign(
      {},
      ...HOPS.map((hop) => ({
        ...convolutionLayout(`syntax.words${hop}`, d),
        ...reluLayout(`syntax.words${hop}.join`, 2 * d, d),
        ...convolutionLayout(`syntax.quantities${hop}.greater`, d),
        ...convolutionLayout(`syntax.quantities${hop}.other`, d),
        ...denseLayout(`syntax.quantities${hop}.gate`, 4 * d, d),
        ...reluLayout(`syntax.quantities${hop}.join`, 2 * d, d),
      })),
    ),
  }),
  embed: (_, { w, batch }) =>
    gather(w("syntax.tag"), batch.examples.flatMap((example) => featuresOf(SYNTAX, example).tags)),
  encode(_, pass, { states }) {
    const { w, batch: { examples, spans } } = pass;
    const A = adjacencyOf(spans, (problem) => wordEdges(featuresOf(SYNTAX, examples[problem])));
    let H = states; // [tokens, d]
    for (const hop of HOPS) {
      // H ← ReLU([H ; G(A, H)]·W)
      H = tf.relu(dense(w, `syntax.words${hop}.join`, beside(H, convolve(w, `syntax.words${hop}`, A, H))));
    }
    H = withQuantities(pass, H);
    return { states: H, roots: maxOver(H, spans) };
  },
};
