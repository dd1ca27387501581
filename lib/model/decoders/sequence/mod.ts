/** MATH-EN's decoder. It writes postfix, and names a quantity by its position in the text. */
import type * as tf from "@tensorflow/tfjs";
import { gather } from "../../../tensor/ops/rows.ts";
import { spansOf } from "../../../tensor/spans.ts";
import { TYPICAL } from "../../part.ts";
import { beamSearch } from "../beam.ts";
import type { Decoder, Decoding, Path } from "../decoder.ts";
import { END, POSTFIX } from "../notations.ts";
import { type Decision, POSITIONS, SequenceEquations, sequenceLayout } from "./equations.ts";
import { sequenceSearcher } from "./hypotheses.ts";

interface Forced {
  readonly decisions: readonly Decision[];
  readonly o: tf.Tensor2D;
  readonly focus: tf.Tensor2D;
}

/** No state reads the attention before it, so all of the paths' decisions are computed together. */
function teacherForce(sequence: SequenceEquations, paths: readonly Path[]): Forced {
  const decisions = paths.flatMap(({ problem, symbols }) =>
    symbols.map((_, index) => ({ problem, index, previous: symbols[index - 1] ?? END }))
  );
  const states = sequence.statesAlong(decisions, spansOf(paths.map(({ symbols }) => symbols.length)));
  return { decisions, ...sequence.attend(states, decisions) };
}

export const SEQUENCE: Decoder = {
  name: "sequence",
  reads: ["operatorSize"],
  // It names a quantity by its position, so the encoder is told the positions.
  prefers: { quantityEmbedding: "position" },
  cost: ({ hiddenSize: d }) => (TYPICAL.tokens + 14 * TYPICAL.nodes) * d ** 2,
  symbols: {
    ...POSTFIX,
    target: (problem, constants) =>
      POSTFIX.target({ ...problem, quantities: problem.quantities.slice(0, POSITIONS) }, constants),
  },
  layout: sequenceLayout,
  start(shape, pass, encoding): Decoding {
    const sequence = new SequenceEquations(shape, pass, encoding);
    return {
      memory: sequence.memory,
      scores(paths) {
        const { o, decisions } = teacherForce(sequence, paths);
        return sequence.scores(o, decisions);
      },
      lastStates(paths) {
        const spans = spansOf(paths.map(({ symbols }) => symbols.length));
        return gather(teacherForce(sequence, paths).o, spans.map(({ start, count }) => start + count - 1));
      },
      attention: (path) => teacherForce(sequence, [path]).focus,
      search: (options) => beamSearch(sequenceSearcher(sequence, options.maxNodes), options),
    };
  },
};
