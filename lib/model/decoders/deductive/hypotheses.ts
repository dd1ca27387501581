/** Unfinished derivations, and the work to take many of them one step further at once. */
import type { Pass } from "../../pass.ts";
import { emptyHypothesis, extended, type Frontier, type Hypothesis, type Searcher } from "../beam.ts";
import { type Operands, rowsOf } from "../operands.ts";
import {
  type Candidates,
  candidatesOf,
  type Derivation,
  operandsAfter,
  resultOf,
  scoreRows,
} from "./equations.ts";
import { MAX_STEPS, pairCount, stepOf, SYMBOLS_PER_PAIR } from "./steps.ts";

interface PartialDerivation extends Hypothesis, Derivation {
  /** The nodes of each operand's tree. */
  readonly sizes: readonly number[];
}

interface StepFrontier extends Frontier<PartialDerivation> {
  readonly candidates: Candidates;
}

function sizeAfter({ sizes }: PartialDerivation, symbol: number): number {
  const { i, j } = stepOf(symbol);
  return 1 + sizes[i] + sizes[j];
}

export function deductiveSearcher(
  pass: Pass,
  { vectors, spans }: Operands,
  maxNodes: number,
): Searcher<PartialDerivation, StepFrontier> {
  return {
    empty: spans.map((span, problem) => {
      const operands = rowsOf(vectors, span);
      return { ...emptyHypothesis(problem), operands, sizes: operands.map(() => 1) };
    }),
    memory: [vectors],
    score(hypotheses) {
      const candidates = candidatesOf(pass, hypotheses);
      const scores = scoreRows(candidates.spans.map((span) => rowsOf(candidates.scores, span)));
      return { hypotheses, candidates, scores, tensors: [candidates.results] };
    },
    symbolCount: ({ operands }) => pairCount(operands.length) * SYMBOLS_PER_PAIR,
    allows: (hypothesis, symbol) =>
      sizeAfter(hypothesis, symbol) <= maxNodes && (stepOf(symbol).stops || hypothesis.index + 1 < MAX_STEPS),
    isLast: (_, symbol) => stepOf(symbol).stops,
    extend({ hypotheses, candidates }, extensions) {
      const before = extensions.map(({ row }) => hypotheses[row]);
      const results = extensions.map(({ row, symbol }) => resultOf(candidates, row, symbol));
      return operandsAfter(pass.w, before, results).map((operands, n) => {
        const sizes = [...before[n].sizes, sizeAfter(before[n], extensions[n].symbol)];
        return { ...extended(before[n], extensions[n]), operands, sizes };
      });
    },
    tensorsOf: (
      hypotheses,
    ) => [...new Set(hypotheses.flatMap(({ operands }) => operands.map(({ table }) => table)))],
  };
}
