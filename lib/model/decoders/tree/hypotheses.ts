/** Unfinished trees, and the decoder's work to take many of them one node further at once. */
import type * as tf from "@tensorflow/tfjs";
import { OPERATORS } from "../../../expression/tree.ts";
import { collect, gather, type Row, stack } from "../../../tensor/ops/rows.ts";
import {
  emptyHypothesis,
  extended,
  type Extension,
  type Frontier,
  type Hypothesis,
  type Searcher,
} from "../beam.ts";
import { PREFIX, type Written } from "../notations.ts";
import type { Chosen, TreeEquations } from "./equations.ts";
import { isOperator } from "../../example.ts";

/** An operator whose subtree is unfinished, on top of those above it. Hypotheses share these. */
interface Unfinished {
  readonly operator: Chosen;
  readonly gRight: Row;
  /** Its left subtree, once that is finished. */
  readonly tLeft: Row | null;
  readonly above: Unfinished | null;
}

/** Where in its tree a hypothesis stands. */
interface Position {
  /** What the next node's parent hands down. */
  readonly g: Row;
  readonly unfinished: Unfinished | null;
}

/** The first nodes of a tree, in pre-order. */
interface PartialTree extends Hypothesis, Position, Written {}

interface TreeFrontier extends Frontier<PartialTree> {
  readonly q: tf.Tensor2D;
  readonly c: tf.Tensor2D;
}

/** Scores every symbol for each hypothesis's next node. */
function frontierOf(tree: TreeEquations, unordered: readonly PartialTree[]): TreeFrontier {
  const lefts = unordered.filter(({ unfinished }) => !unfinished?.tLeft);
  const rights = unordered.filter(({ unfinished }) => unfinished?.tLeft);
  const g = (side: PartialTree[]): tf.Tensor2D => collect(side.map((hypothesis) => hypothesis.g));
  const goals = lefts.length > 0 ? [tree.leftGoal(g(lefts), lefts)] : [];
  if (rights.length > 0) {
    goals.push(
      tree.rightGoal(collect(rights.map(({ unfinished }) => unfinished!.tLeft!)), g(rights), rights),
    );
  }
  const hypotheses = [...lefts, ...rights];
  const q = stack(goals);
  const { c } = tree.attend(q, hypotheses);
  return { hypotheses, q, c, scores: tree.scores(q, c, hypotheses), tensors: [q, c] };
}

/** After an operator comes its left child. */
function descend(
  tree: TreeEquations,
  { hypotheses, q, c }: TreeFrontier,
  operators: readonly Extension[],
): Position[] {
  if (operators.length === 0) return [];
  const rows = operators.map(({ row }) => row);
  const [gLeft, gRight] = tree.children(gather(q, rows), gather(c, rows), operators);
  return operators.map((operator, index) => ({
    g: { table: gLeft, index },
    unfinished: {
      operator,
      gRight: { table: gRight, index },
      tLeft: null,
      above: hypotheses[operator.row].unfinished,
    },
  }));
}

/** After a leaf, the subtrees that it finishes are merged, up to the first operator that lacks a right child. */
function ascend(tree: TreeEquations, { hypotheses }: TreeFrontier, leaves: readonly Extension[]): Position[] {
  const climbers = leaves.map((leaf) => ({
    t: tree.leaf(leaf),
    unfinished: hypotheses[leaf.row].unfinished!,
  }));
  while (true) {
    const merging = climbers.filter(({ unfinished }) => unfinished.tLeft);
    if (merging.length === 0) break;
    const tLeft = collect(merging.map(({ unfinished }) => unfinished.tLeft!));
    const tRight = collect(merging.map(({ t }) => t));
    const table = tree.merge(tLeft, tRight, merging.map(({ unfinished }) => unfinished.operator));
    merging.forEach((climber, index) => {
      climber.t = { table, index };
      climber.unfinished = climber.unfinished.above!;
    });
  }
  return climbers.map(({ t, unfinished }) => ({
    g: unfinished.gRight,
    unfinished: { ...unfinished, tLeft: t },
  }));
}

function extend(
  tree: TreeEquations,
  frontier: TreeFrontier,
  extensions: readonly Extension[],
): PartialTree[] {
  const operators = extensions.filter(({ symbol }) => isOperator(symbol));
  const leaves = extensions.filter(({ symbol }) => !isOperator(symbol));
  const positions = [...descend(tree, frontier, operators), ...ascend(tree, frontier, leaves)];
  return [...operators, ...leaves].map((extension, i) => {
    const before = frontier.hypotheses[extension.row];
    const pending = PREFIX.after(before.pending, extension.symbol);
    return { ...extended(before, extension), pending, ...positions[i] };
  });
}

function tensorsOf(hypotheses: readonly PartialTree[]): tf.Tensor2D[] {
  const tables = new Set<tf.Tensor2D>();
  for (const hypothesis of hypotheses) {
    tables.add(hypothesis.g.table);
    for (let unfinished = hypothesis.unfinished; unfinished; unfinished = unfinished.above) {
      tables.add(unfinished.gRight.table);
      if (unfinished.tLeft) tables.add(unfinished.tLeft.table);
    }
  }
  return [...tables];
}

export function treeSearcher(tree: TreeEquations, maxNodes: number): Searcher<PartialTree, TreeFrontier> {
  return {
    empty: tree.operandSpans.map((_, problem) => {
      return {
        ...emptyHypothesis(problem),
        pending: 0,
        g: { table: tree.roots, index: problem },
        unfinished: null,
      };
    }),
    memory: tree.memory,
    score: (hypotheses) => frontierOf(tree, hypotheses),
    symbolCount: ({ problem }) => OPERATORS.length + tree.operandSpans[problem].count,
    allows: (hypothesis, symbol) => PREFIX.allows(hypothesis, symbol, maxNodes),
    isLast: PREFIX.isLast,
    extend: (frontier, extensions) => extend(tree, frontier, extensions),
    tensorsOf,
  };
}
