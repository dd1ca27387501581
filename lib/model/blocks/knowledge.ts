/** KA-S2T's encoder (Wu et al. 2020): graph attention over words and their categories, then a transformer layer. */
import * as tf from "@tensorflow/tfjs";
import { layerNorm } from "../../tensor/ops/norm.ts";
import { beside, collect, gather, type Row } from "../../tensor/ops/rows.ts";
import { selfAttention } from "../../tensor/ops/self_attention.ts";
import { longestOf, type Span, spansOf } from "../../tensor/spans.ts";
import { sitesOf } from "../batch.ts";
import { graphAttention } from "../layers/graph.ts";
import { maxOver, meanOver } from "../layers/pooling.ts";
import { loadTaggers, type Word, wordsOf } from "../layers/tags.ts";
import { featuresOf, TYPICAL } from "../part.ts";
import { dropoutOf, type Pass } from "../pass.ts";
import { dense, denseLayout, normLayout, uniform } from "../weights.ts";
import type { Block } from "./block.ts";

type Matrix = tf.Tensor2D;

/** A problem's nodes are its tokens, and then its categories. */
interface Features {
  /** Each category's tokens. */
  readonly members: readonly (readonly number[])[];
  /** The nodes that each node reads. */
  readonly neighbours: readonly (readonly number[])[];
}

const GRAPH_HEADS = 8, EPSILON = 1e-6;

/** A Chinese noun's last character, or what an English noun's singular and plural share. */
function stemOf(noun: string): string {
  return noun.match(/\p{sc=Han}$/u)?.[0] ?? noun.replace(/(?<!s)s$/, "").replace(/(ie|y|e)$/, "");
}

/** There is no thesaurus. The words after quantities are units, and nouns go by their stems. A word may be both. */
function categoriesOf({ text, tag }: Word, before?: Word): string[] {
  return [...text && before?.tag === "quantity" ? ["(unit)"] : [], ...tag === "noun" ? [stemOf(text)] : []];
}

/** A category has a node if two different words share it. Repeats of a word that has a category are joined too. */
function graphOf(words: readonly Word[]): Features {
  const categories = words.map((word, i) => categoriesOf(word, words[i - 1]));
  const categorised = [...words.keys()].filter((i) => categories[i].length > 0);
  const members = [...new Set(categories.flat())]
    .map((category) => categorised.filter((i) => categories[i].includes(category)))
    .filter((own) => own.some((i) => words[i].text !== words[own[0]].text));
  const ofTokens = words.map(({ text }, i) => [
    ...categorised.includes(i) ? categorised.filter((j) => words[j].text === text) : [i],
    ...members.flatMap((own, category) => own.includes(i) ? words.length + category : []),
  ]);
  return {
    members,
    neighbours: [...ofTokens, ...members.map((own, category) => [words.length + category, ...own])],
  };
}

/** Each problem's tokens' states, and then its categories', which are the means of their words'. */
function nodesOf({ batch: { examples, spans } }: Pass, states: Matrix): Matrix {
  const members = examples.map((example, problem) =>
    featuresOf(KNOWLEDGE, example).members.map((own) => own.map((i) => spans[problem].start + i))
  );
  const all = members.flat();
  if (all.length === 0) return states;
  const means = meanOver(gather(states, all.flat()), spansOf(all.map(({ length }) => length)));
  let seen = 0;
  return collect(spans.flatMap(({ start, count }, problem): Row[] => [
    ...Array.from({ length: count }, (_, i) => ({ table: states, index: start + i })),
    ...members[problem].map(() => ({ table: means, index: seen++ })),
  ]));
}

/** sin and cos, in turn, of each position over 10000^(2k/d): [nodes, d] */
function positionsOf(spans: readonly Span[], d: number): Matrix {
  const table = new Float32Array(longestOf(spans) * d).map((_, at) => {
    const k = at % d, angle = Math.floor(at / d) / 10_000 ** ((k - k % 2) / d);
    return k % 2 === 0 ? Math.sin(angle) : Math.cos(angle);
  });
  return gather(tf.tensor2d(table, [table.length / d, d]), sitesOf(spans).map(({ index }) => index));
}

/** One pre-norm layer. It has 16 heads, or fewer where they would be under 32 wide. */
function transformerLayer(pass: Pass, x: Matrix, spans: readonly Span[]): Matrix {
  const { w } = pass, d = x.shape[1];
  const D = dropoutOf(pass, "encoder"), nodes = sitesOf(spans);
  const heads = [16, 8, 4, 2].find((count) => d % count === 0 && d / count >= 32) ?? 1;
  const norm = (name: string, x: Matrix): Matrix =>
    layerNorm(x, w(`${name}.gain`), w(`${name}.bias`), EPSILON);
  const qkv = dense(w, "knowledge.qkv", norm("knowledge.attentionNorm", x));
  const mixed = selfAttention(qkv, { spans, heads, length: longestOf(spans), drop: null });
  const y: Matrix = x.add(D("knowledge attention", dense(w, "knowledge.out", mixed), nodes));
  const wide = tf.relu(dense(w, "knowledge.up", norm("knowledge.outputNorm", y)));
  return y.add(D("knowledge feed-forward", dense(w, "knowledge.down", wide), nodes));
}

export const KNOWLEDGE: Block<object, Features> = {
  name: "knowledge",
  cost: ({ hiddenSize: d }) => TYPICAL.tokens * (10 * d + 2 * TYPICAL.tokens) * d,
  load: loadTaggers,
  features: (reading) => graphOf(wordsOf(reading)),
  layout: ({ hiddenSize: d }) => ({
    "knowledge.u": uniform([d, GRAPH_HEADS]),
    "knowledge.v": uniform([d, GRAPH_HEADS]),
    ...denseLayout("knowledge.join", 2 * d, d, d / 3),
    ...normLayout("knowledge.attentionNorm", d),
    ...denseLayout("knowledge.qkv", d, 3 * d),
    ...denseLayout("knowledge.out", d, d),
    ...normLayout("knowledge.outputNorm", d),
    ...denseLayout("knowledge.up", d, 2 * d),
    ...denseLayout("knowledge.down", 2 * d, d),
  }),
  encode({ hiddenSize: d }, pass, below) {
    const { w, batch: { examples, spans } } = pass;
    const graphs = examples.map((example) => featuresOf(KNOWLEDGE, example).neighbours);
    const nodes = spansOf(graphs.map(({ length }) => length));
    const neighbours = graphs.flatMap((graph, problem) =>
      graph.map((own) => own.map((j) => nodes[problem].start + j))
    );
    const attended = graphAttention(
      nodesOf(pass, below.states),
      neighbours,
      w("knowledge.u"),
      w("knowledge.v"),
    );
    const all = transformerLayer(
      pass,
      dense(w, "knowledge.join", beside(attended, positionsOf(nodes, d))),
      nodes,
    );
    const states = gather(all, sitesOf(spans).map(({ problem, index }) => nodes[problem].start + index));
    return { states, roots: maxOver(states, spans) };
  },
};
