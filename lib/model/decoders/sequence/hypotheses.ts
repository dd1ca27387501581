/** Unfinished postfix sequences. The search allows only the symbols that keep one well-formed. */
import type * as tf from "@tensorflow/tfjs";
import { gather } from "../../../tensor/ops/rows.ts";
import { emptyHypothesis, extended, type Frontier, type Hypothesis, type Searcher } from "../beam.ts";
import { END, POSTFIX, type Written } from "../notations.ts";
import type { SequenceEquations } from "./equations.ts";

interface PartialSequence extends Hypothesis, Written {
  /** Each layer's states at the last step, which all hypotheses share, and this one's row in them. */
  readonly states: readonly tf.Tensor2D[];
  readonly row: number;
}

interface SequenceFrontier extends Frontier<PartialSequence> {
  /** Each layer's states. */
  readonly tensors: readonly tf.Tensor2D[];
}

export function sequenceSearcher(
  sequence: SequenceEquations,
  maxNodes: number,
): Searcher<PartialSequence, SequenceFrontier> {
  return {
    empty: sequence.symbolCounts.map((_, problem) => ({
      ...emptyHypothesis(problem),
      pending: 0,
      states: [],
      row: 0,
    })),
    memory: sequence.memory,
    score(hypotheses) {
      const decisions = hypotheses.map(({ problem, index, symbols }) => {
        return { problem, index, previous: symbols.at(-1) ?? END };
      });
      const rows = hypotheses.map(({ row }) => row);
      const states = sequence.statesAfter(
        decisions,
        hypotheses[0].states.map((table) => gather(table, rows)),
      );
      const { o } = sequence.attend(states.at(-1)!, decisions);
      return { hypotheses, scores: sequence.scores(o, decisions), tensors: states };
    },
    symbolCount: ({ problem }) => sequence.symbolCounts[problem],
    allows: (hypothesis, symbol) => POSTFIX.allows(hypothesis, symbol, maxNodes),
    isLast: POSTFIX.isLast,
    extend: ({ hypotheses, tensors: states }, extensions) =>
      extensions.map((extension) => {
        const { row, symbol } = extension;
        const pending = POSTFIX.after(hypotheses[row].pending, symbol);
        return { ...extended(hypotheses[row], extension), pending, states, row };
      }),
    tensorsOf: ([{ states }]) => [...states],
  };
}
