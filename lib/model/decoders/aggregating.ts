/** KA-S2T's decoder (Wu et al. 2020): the tree decoder, with state aggregation in place of the subtrees' merging. */
import * as tf from "@tensorflow/tfjs";
import { OPERATORS } from "../../expression/tree.ts";
import { beside, collect, gather, type Row } from "../../tensor/ops/rows.ts";
import { spansOf } from "../../tensor/spans.ts";
import { isOperator } from "../example.ts";
import { meanOver } from "../layers/pooling.ts";
import { TYPICAL } from "../part.ts";
import { dropoutOf } from "../pass.ts";
import { dense, denseLayout, normal, reluLayout, type Weights } from "../weights.ts";
import type { Decoder } from "./decoder.ts";
import { PREFIX } from "./notations.ts";
import { type Step, stepwise } from "./stepwise.ts";
import { goalLayout, TreeEquations } from "./tree/equations.ts";

type Matrix = tf.Tensor2D;

/** A node that is still to be written: what its parent hands down, and the parent's place among the nodes. */
interface Slot {
  readonly g: Row;
  readonly parent: number;
}

interface State {
  /** The nodes so far, in pre-order, each with its vector s. The root's parent is -1. */
  readonly nodes: readonly { readonly s: Row; readonly parent: number }[];
  /** The next comes last. */
  readonly slots: readonly Slot[];
}

/** Twice, for every node of every tree: s ← ReLU(W·(the mean of the node, its parent and its children) + b) */
function aggregated(w: Weights, trees: readonly State["nodes"][]): State["nodes"][] {
  const spans = spansOf(trees.map(({ length }) => length));
  const around = trees.flatMap((nodes, tree) =>
    nodes.map(({ parent }, i) =>
      [...nodes.keys()].filter((j) => j === i || j === parent || nodes[j].parent === i).map((j) =>
        spans[tree].start + j
      )
    )
  );
  const groups = spansOf(around.map(({ length }) => length));
  let table = collect(trees.flat().map(({ s }) => s));
  for (const round of [1, 2]) {
    table = tf.relu(dense(w, `decoder.aggregate${round}`, meanOver(gather(table, around.flat()), groups)));
  }
  return trees.map((nodes, tree) =>
    nodes.map(({ parent }, i) => ({ s: { table, index: spans[tree].start + i }, parent }))
  );
}

export const AGGREGATING: Decoder = {
  name: "aggregating",
  cost: ({ hiddenSize: d }) => (TYPICAL.tokens + 18 * TYPICAL.nodes) * d ** 2,
  symbols: PREFIX,
  layout(shape) {
    const d = shape.hiddenSize;
    return {
      ...goalLayout(shape),
      "decoder.operator": normal([OPERATORS.length, d]),
      ...denseLayout("decoder.children", 3 * d, 2 * d),
      ...reluLayout("decoder.aggregate1", d, d),
      ...reluLayout("decoder.aggregate2", d, d),
    };
  },
  start(shape, pass, encoding) {
    const { w } = pass, D = dropoutOf(pass, "decoder");
    const tree = new TreeEquations(shape, pass, encoding);
    const operators = w("decoder.operator").clone() as Matrix;

    return stepwise<State, Step & { c: Matrix }>({
      notation: PREFIX,
      pointer: tree.pointer,
      memory: [tree.memory, operators],
      first: (problem) => ({ nodes: [], slots: [{ g: { table: tree.roots, index: problem }, parent: -1 }] }),
      score(places) {
        const g = collect(places.map(({ state }) => state.slots.at(-1)!.g));
        const parents = (): Matrix =>
          collect(places.map(({ state: { nodes, slots } }) => nodes[slots.at(-1)!.parent].s));
        // Below the root, the parent's vector takes the place of the left subtree's, for a left child too.
        const q = places[0].index === 0 ? tree.leftGoal(g, places) : tree.rightGoal(parents(), g, places);
        const { c, focus } = tree.attend(q, places);
        return { scores: tree.scores(q, c, places), summary: q, c, focus };
      },
      advance({ summary: q, c }, choices) {
        const trees = aggregated(
          w,
          choices.map((choice) => {
            const { symbol, state: { nodes, slots } } = choice;
            const s = isOperator(symbol) ? { table: operators, index: symbol } : tree.leaf(choice);
            return [...nodes, { s, parent: slots.at(-1)!.parent }];
          }),
        );
        // [g_left ; g_right] = tanh(W D [q ; c ; E(op)] + b), with no gate. It is then a row for each.
        const parents = choices.filter(({ symbol }) => isOperator(symbol)),
          rows = parents.map(({ row }) => row);
        const x = (): Matrix =>
          beside(gather(q, rows), gather(c, rows), gather(operators, parents.map(({ symbol }) => symbol)));
        const table = rows.length > 0
          ? tf.tanh(dense(w, "decoder.children", D("children", x(), parents))).reshape<Matrix>([
            2 * rows.length,
            -1,
          ])
          : null;
        let seen = 0;
        return choices.map(({ index: parent, symbol, state: { slots } }, i) => {
          const left = isOperator(symbol) ? 2 * seen++ : null;
          const children = left === null
            ? []
            : [left + 1, left].map((index) => ({ g: { table: table!, index }, parent }));
          return { nodes: trees[i], slots: [...slots.slice(0, -1), ...children] };
        });
      },
    });
  },
};
