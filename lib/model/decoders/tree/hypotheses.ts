/** Unfinished trees, and the decoder's work to take many of them one node further at once. */
import type * as tf from "@tensorflow/tfjs";
import { collect, gather, type Row, stack } from "../../../tensor/ops/rows.ts";
import type { Site } from "../../batch.ts";
import type { Chosen, Decoder } from "./decoder.ts";
import { isOperator } from "../../example.ts";

/** An operator whose subtree is unfinished, on top of those above it. Hypotheses share these. */
interface Pending {
  readonly operator: Chosen;
  readonly gRight: Row;
  /** Its left subtree, once that is finished. */
  readonly tLeft: Row | null;
  readonly above: Pending | null;
}

/** The first nodes of a tree in pre-order. Its site is its next node's. */
export interface Hypothesis extends Site {
  readonly symbols: readonly number[];
  readonly logProbability: number;
  /** The nodes that are promised but not yet chosen. */
  readonly open: number;
  /** What the next node's parent hands down. */
  readonly g: Row;
  readonly pending: Pending | null;
}

/** The hypotheses of one step, with a row of each matrix for each. */
export interface Frontier {
  readonly hypotheses: readonly Hypothesis[];
  readonly q: tf.Tensor2D;
  readonly c: tf.Tensor2D;
  readonly scores: tf.Tensor2D;
}

/** A choice of `symbol` for the next node of the frontier's hypothesis number `row`. */
export interface Extension extends Chosen {
  readonly row: number;
  readonly logProbability: number;
}

export function emptyTrees(decoder: Decoder): Hypothesis[] {
  return decoder.operandSpans.map((_, problem) => {
    const g = { table: decoder.roots, index: problem };
    return { problem, index: 0, symbols: [], logProbability: 0, open: 1, g, pending: null };
  });
}

/** Scores every symbol for each hypothesis's next node. */
export function frontierOf(decoder: Decoder, unordered: readonly Hypothesis[]): Frontier {
  const lefts = unordered.filter(({ pending }) => !pending?.tLeft);
  const rights = unordered.filter(({ pending }) => pending?.tLeft);
  const g = (side: Hypothesis[]): tf.Tensor2D => collect(side.map((hypothesis) => hypothesis.g));
  const goals = lefts.length > 0 ? [decoder.leftGoal(g(lefts), lefts)] : [];
  if (rights.length > 0) {
    goals.push(decoder.rightGoal(collect(rights.map(({ pending }) => pending!.tLeft!)), g(rights), rights));
  }
  const hypotheses = [...lefts, ...rights], q = stack(goals), { c } = decoder.attend(q, hypotheses);
  return { hypotheses, q, c, scores: decoder.scores(q, c, hypotheses) };
}

type Progress = Pick<Hypothesis, "g" | "pending">;

/** After an operator comes its left child. */
function descend(
  decoder: Decoder,
  { hypotheses, q, c }: Frontier,
  operators: readonly Extension[],
): Progress[] {
  if (operators.length === 0) return [];
  const rows = operators.map(({ row }) => row);
  const [gLeft, gRight] = decoder.children(gather(q, rows), gather(c, rows), operators);
  return operators.map((operator, index) => ({
    g: { table: gLeft, index },
    pending: {
      operator,
      gRight: { table: gRight, index },
      tLeft: null,
      above: hypotheses[operator.row].pending,
    },
  }));
}

/** After a leaf, the subtrees that it finishes are merged, up to the first operator that lacks a right child. */
function ascend(decoder: Decoder, { hypotheses }: Frontier, leaves: readonly Extension[]): Progress[] {
  const climbers = leaves.map((leaf) => ({ t: decoder.leaf(leaf), pending: hypotheses[leaf.row].pending! }));
  for (let merging; (merging = climbers.filter(({ pending }) => pending.tLeft)).length > 0;) {
    const [tLeft, tRight] = [
      collect(merging.map(({ pending }) => pending.tLeft!)),
      collect(merging.map(({ t }) => t)),
    ];
    const table = decoder.merge(tLeft, tRight, merging.map(({ pending }) => pending.operator));
    merging.forEach((climber, index) =>
      Object.assign(climber, { t: { table, index }, pending: climber.pending.above })
    );
  }
  return climbers.map(({ t, pending }) => ({ g: pending.gRight, pending: { ...pending, tLeft: t } }));
}

/** The hypotheses that these extensions give. None of them may finish its tree. */
export function extend(decoder: Decoder, frontier: Frontier, extensions: readonly Extension[]): Hypothesis[] {
  const operators = extensions.filter(({ symbol }) => isOperator(symbol));
  const leaves = extensions.filter(({ symbol }) => !isOperator(symbol));
  const progress = [...descend(decoder, frontier, operators), ...ascend(decoder, frontier, leaves)];
  return [...operators, ...leaves].map(({ row, symbol, logProbability }, i) => {
    const { problem, index, symbols, open } = frontier.hypotheses[row];
    const grown = {
      index: index + 1,
      symbols: [...symbols, symbol],
      open: open + (isOperator(symbol) ? 1 : -1),
    };
    return { problem, logProbability, ...grown, ...progress[i] };
  });
}

/** The tensors that later steps may still read. */
export function tablesOf(hypotheses: readonly Hypothesis[]): tf.Tensor2D[] {
  const tables = new Set<tf.Tensor2D>();
  for (const hypothesis of hypotheses) {
    tables.add(hypothesis.g.table);
    for (let pending = hypothesis.pending; pending; pending = pending.above) {
      tables.add(pending.gRight.table).add((pending.tLeft ?? pending.gRight).table);
    }
  }
  return [...tables];
}
