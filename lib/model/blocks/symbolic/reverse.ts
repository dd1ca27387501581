/** NS-Solver's reverse model. It reads the gold expression, and writes the text's parts of speech. */
import * as tf from "@tensorflow/tfjs";
import type { Problem } from "../../../data/problem.ts";
import { type Expression, OPERATORS } from "../../../expression/tree.ts";
import { beside, gather } from "../../../tensor/ops/rows.ts";
import { spansOf } from "../../../tensor/spans.ts";
import { sitesOf } from "../../batch.ts";
import type { LabelledExample } from "../../example.ts";
import { Attention, attentionLayout } from "../../layers/attention.ts";
import { auxiliaryHead, auxiliaryLayout, type AuxiliaryTask } from "../../layers/auxiliary.ts";
import { bidirectional, bidirectionalLayout, recurrent } from "../../layers/bidirectional.ts";
import { gruLayout } from "../../layers/gru_cell.ts";
import { TAGS } from "../../layers/tags.ts";
import type { Head } from "../../outputs.ts";
import type { Pass } from "../../pass.ts";
import { dense, denseLayout, type Layout, normal } from "../../weights.ts";

/** A node is an operator, any constant, or a quantity by its place. Later places share the last symbol. */
export const NODE_SYMBOLS = OPERATORS.length + 1 + 10;

/** The gold expression's nodes, in pre-order. */
export function nodesOf({ expression, quantities }: Problem): number[] {
  const read = (node: Expression): number[] =>
    typeof node === "number"
      ? [
        Math.min(
          NODE_SYMBOLS - 1,
          OPERATORS.length + 1 + quantities.findIndex(({ value }) => value === node),
        ),
      ]
      : [OPERATORS.indexOf(node.op), ...read(node.left), ...read(node.right)];
  return read(expression!);
}

const READER = { name: "symbolic.reverse.reader", layers: 1 };
const OUTPUT = { name: "symbolic.reverse.output", classes: TAGS.length };

export function reverseLayout(width: number): Layout {
  return {
    "symbolic.reverse.node": normal([NODE_SYMBOLS, width]),
    ...bidirectionalLayout(READER, width, width),
    "symbolic.reverse.tag": normal([TAGS.length + 1, width]),
    ...gruLayout("symbolic.reverse.layer0", width, width),
    ...gruLayout("symbolic.reverse.layer1", width, width),
    ...attentionLayout("symbolic.reverse.attention", width, width),
    ...denseLayout("symbolic.reverse.combine", 2 * width, width),
    ...auxiliaryLayout(OUTPUT, width),
  };
}

/** A decision for each token, teacher-forced. */
export function reverseHead(pass: Pass<LabelledExample>, tagsOf: AuxiliaryTask["labelsOf"]): Head {
  const { w, batch: { examples, spans } } = pass;
  const trees = examples.map(({ problem }) => nodesOf(problem!));
  const nodes = spansOf(trees.map(({ length }) => length));
  const [forward, backward] = bidirectional(
    w,
    READER,
    gather(w("symbolic.reverse.node"), trees.flat()),
    nodes,
  );

  const previous = examples.flatMap((example) => [TAGS.length, ...tagsOf(example).slice(0, -1)]);
  let s = gather(w("symbolic.reverse.tag"), previous); // [tokens, width]
  for (const layer of [0, 1]) s = recurrent(w, `symbolic.reverse.layer${layer}`, s, spans);
  const { c } = new Attention(w, "symbolic.reverse.attention", forward.add(backward), nodes).attend(
    s,
    sitesOf(spans),
  );
  const o = tf.tanh(dense(w, "symbolic.reverse.combine", beside(s, c)));
  return auxiliaryHead(pass, { ...OUTPUT, labelsOf: tagsOf }, o);
}
