/** DeductReasoner's equations (Jie, Li and Lu 2022), for one step of any number of derivations at once. */
import * as tf from "@tensorflow/tfjs";
import { linear } from "../../../tensor/ops/linear.ts";
import { layerNorm } from "../../../tensor/ops/norm.ts";
import { collect, gather, type Row } from "../../../tensor/ops/rows.ts";
import { IMPOSSIBLE, type Span, spansOf } from "../../../tensor/spans.ts";
import type { Site } from "../../batch.ts";
import { dropoutOf, type Pass } from "../../pass.ts";
import { dense, denseLayout, type Layout, normLayout, uniform, type Weights } from "../../weights.ts";
import type { DecoderShape } from "../decoder.ts";
import { gruCell, gruLayout } from "../../layers/gru_cell.ts";
import { constantLayout, rowsOf } from "../operands.ts";
import { OPERATIONS, pairCount, SYMBOLS_PER_PAIR } from "./steps.ts";

type Matrix = tf.Tensor2D;

const EPSILON = 1e-12;

/** Some steps into an expression. Its site is its next step's. */
export interface Derivation extends Site {
  /** The vectors e of the constants, the quantities and the results so far. */
  readonly operands: readonly Row[];
}

/** Every step that some derivations could take next. */
export interface Candidates {
  /** Each derivation's pairs. */
  readonly spans: readonly Span[];
  /** r: [pairs × operations, d] */
  readonly results: Matrix;
  /** [pairs, operations × 2] */
  readonly scores: Matrix;
}

export function deductiveLayout(shape: DecoderShape): Layout {
  const d = shape.hiddenSize;
  const all = OPERATIONS.length * d;
  return {
    ...constantLayout(shape),
    // The operations' matrices stand side by side. Each is kept as three, so that the parts for e_i and for e_j
    // are computed once for an operand.
    "decoder.relation.first.weight": uniform([d, all], 3 * d),
    "decoder.relation.second.weight": uniform([d, all], 3 * d),
    ...denseLayout("decoder.relation.product", d, all, 3 * d),
    ...normLayout("decoder.relation.norm", d),
    ...denseLayout("decoder.score", d, 2),
    ...denseLayout("decoder.operand.hidden", d, d),
    ...normLayout("decoder.operand.norm", d),
    "decoder.operand.v": uniform([d, 1]),
    ...gruLayout("decoder.update", d, d),
  };
}

/** LayerNorm(ReLU x) */
function activate(w: Weights, norm: string, x: Matrix): Matrix {
  return layerNorm(tf.relu(x), w(`${norm}.gain`), w(`${norm}.bias`), EPSILON);
}

/** The rows i and j of each pair within each span, in the order of the pairs' numbers. */
function pairsOf(spans: readonly Span[]): { firsts: number[]; seconds: number[] } {
  const firsts: number[] = [];
  const seconds: number[] = [];
  for (const { start, count } of spans) {
    for (let j = start; j < start + count; j++) {
      for (let i = start; i <= j; i++) {
        firsts.push(i);
        seconds.push(j);
      }
    }
  }
  return { firsts, seconds };
}

/** The derivations have all taken the same number of steps. */
export function candidatesOf(pass: Pass, derivations: readonly Derivation[]): Candidates {
  const { w } = pass;
  const e = collect(derivations.flatMap(({ operands }) => operands)); // [operands, d]
  const d = e.shape[1];
  const operandSpans = spansOf(derivations.map(({ operands }) => operands.length));
  const spans = spansOf(operandSpans.map(({ count }) => pairCount(count)));
  const { firsts: i, seconds: j } = pairsOf(operandSpans);

  function D(place: string, x: Matrix, rows: readonly Span[]): Matrix {
    const sites = derivations.flatMap(({ problem }, n) =>
      Array.from({ length: rows[n].count }, (_, index) => ({ problem, index }))
    );
    return dropoutOf(pass, "decoder")(`${place} ${derivations[0].index}`, x, sites);
  }

  // r = D LayerNorm(ReLU(W_op [e_i ; e_j ; e_i ⊙ e_j] + b_op))
  const sums = tf.addN([
    gather(linear(e, w("decoder.relation.first.weight")), i),
    gather(linear(e, w("decoder.relation.second.weight")), j),
    dense(w, "decoder.relation.product", gather(e, i).mul(gather(e, j))),
  ]); // [pairs, operations × d]
  const normalised = activate(w, "decoder.relation.norm", sums.reshape([-1, d]));
  const results: Matrix = D("relation", normalised.reshape(sums.shape), spans).reshape([-1, d]);

  // s(e) = vᵀ D LayerNorm(ReLU(W e + b))
  const hidden = activate(w, "decoder.operand.norm", dense(w, "decoder.operand.hidden", e));
  const s = linear(D("operand", hidden, operandSpans), w("decoder.operand.v")); // [operands, 1]

  // score = (W r + b)[stop] + s(e_i) + s(e_j)
  const own = dense(w, "decoder.score", results).reshape([-1, SYMBOLS_PER_PAIR]);
  return { spans, results, scores: own.add(gather(s, i).add(gather(s, j))) };
}

/** The result r of a symbol of the n-th derivation. A symbol's last bit only says whether to stop. */
export function resultOf({ spans, results }: Candidates, n: number, symbol: number): Row {
  return { table: results, index: spans[n].start * OPERATIONS.length + Math.floor(symbol / 2) };
}

/** The operands after a step: e_k ← GRUCell(input e_k, state r) for each, and then r itself. */
export function operandsAfter(
  w: Weights,
  derivations: readonly Derivation[],
  results: readonly Row[],
): Row[][] {
  const e = collect(derivations.flatMap(({ operands }) => operands));
  const r = collect(results); // [derivations, d]
  const owners = derivations.flatMap(({ operands }, n) => operands.map(() => n));
  const updated = gruCell(w, "decoder.update", e, gather(r, owners));
  return spansOf(derivations.map(({ operands }) => operands.length))
    .map((span, n) => [...rowsOf(updated, span), { table: r, index: n }]);
}

/** One row of scores for each decision, from its pairs' rows: [decisions, symbols] */
export function scoreRows(decisions: readonly (readonly Row[])[]): Matrix {
  const most = decisions.reduce((length, pairs) => Math.max(length, pairs.length), 0);
  const none = { table: tf.fill<tf.Rank.R2>([1, SYMBOLS_PER_PAIR], IMPOSSIBLE), index: 0 };
  const rows = decisions.flatMap((pairs) => Array.from({ length: most }, (_, k) => pairs[k] ?? none));
  return collect(rows).reshape([decisions.length, -1]);
}
