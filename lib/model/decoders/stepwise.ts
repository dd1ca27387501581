/**
 * Teacher forcing and beam search for a decoder that writes one node at a time. The decoder says only how to score a
 * state and how a symbol moves it on, so its search cannot disagree with its training.
 */
import * as tf from "@tensorflow/tfjs";
import { beside, collect, type Row } from "../../tensor/ops/rows.ts";
import { IMPOSSIBLE, longestOf } from "../../tensor/spans.ts";
import type { Site } from "../batch.ts";
import {
  beamSearch,
  emptyHypothesis,
  extended,
  type Frontier,
  type Hypothesis,
  type Searcher,
} from "./beam.ts";
import type { Decoding, Path } from "./decoder.ts";
import type { Notation, Written } from "./notations.ts";
import type { Pointer } from "./operands.ts";

/** One half-written expression. A state is plain data, in which a vector is a `Row` of some step's matrix. */
export interface Place<State> extends Site {
  readonly state: State;
}

/** What scoring gives, with a row for each place. It may hold further tensors, for `advance` to read. */
export interface Step {
  /** [places, symbols], in the notation's order. It has as many columns as any of these problems has symbols. */
  readonly scores: tf.Tensor2D;
  /** The vector that the scores came from, which a ranker reads: [places, d] */
  readonly summary: tf.Tensor2D;
  /** Attention's scores over the tokens, if the decoder attends. */
  readonly focus?: tf.Tensor2D;
}

/** A symbol for the place in row `row` of a step. */
export interface Choice<State> extends Place<State> {
  readonly row: number;
  readonly symbol: number;
}

export interface Stepper<State, S extends Step = Step> {
  readonly notation: Notation;
  readonly pointer: Pointer;
  /** Whatever else holds tensors that `first`, `score` and `advance` read, such as an `Attention`. */
  readonly memory: unknown;
  first(problem: number): State;
  score(places: readonly Place<State>[]): S;
  /** The state after each choice. There is at least one, and none ends its expression. */
  advance(step: S, choices: readonly Choice<State>[]): State[];
}

/** Every tensor that can be reached from `value` through arrays and objects. */
function tensorsIn(value: unknown): tf.Tensor[] {
  const seen = new Set<unknown>([value]), tensors: tf.Tensor[] = [];
  for (const item of seen) {
    if (item instanceof tf.Tensor) tensors.push(item);
    else for (const inner of Object.values(item ?? {})) if (typeof inner === "object") seen.add(inner);
  }
  return tensors;
}

function scoreWith<State, S extends Step>(stepper: Stepper<State, S>, places: readonly Place<State>[]): S {
  const step = stepper.score(places), { notation, pointer } = stepper;
  const expected = [
    places.length,
    notation.firstOperand + longestOf(places.map(({ problem }) => pointer.spans[problem])),
  ];
  if (String(step.scores?.shape) === String(expected)) return step;
  throw new Error(
    `a step's scores are [${step.scores?.shape.join(", ")}], and must be [${
      expected.join(", ")
    }]: [places, symbols].`,
  );
}

/** Each path's decisions, as the step that made them and their row in it. All the paths move on together. */
function teacherForce<State, S extends Step>(
  stepper: Stepper<State, S>,
  paths: readonly Path[],
): { step: S; row: number }[][] {
  const decisions = paths.map((): { step: S; row: number }[] => []);
  let going = paths.map(({ problem }, path) => ({ path, problem, index: 0, state: stepper.first(problem) }));
  while (going.length > 0) {
    const step = scoreWith(stepper, going);
    going.forEach(({ path }, row) => decisions[path].push({ step, row }));
    const choices = going
      .map((place, row) => ({ ...place, row, symbol: paths[place.path].symbols[place.index] }))
      .filter(({ path, index }) => index + 1 < paths[path].symbols.length);
    const states = choices.length > 0 ? stepper.advance(step, choices) : [];
    going = choices.map(({ path, problem, index }, i) => ({
      path,
      problem,
      index: index + 1,
      state: states[i],
    }));
  }
  return decisions;
}

function searcherOf<State, S extends Step>(
  stepper: Stepper<State, S>,
  memory: readonly tf.Tensor[],
  maxNodes: number,
): Searcher<
  Hypothesis & Written & Place<State>,
  Frontier<Hypothesis & Written & Place<State>> & { step: S }
> {
  const { notation, pointer: { spans } } = stepper;
  return {
    empty: spans.map((_, problem) => ({
      ...emptyHypothesis(problem),
      pending: 0,
      state: stepper.first(problem),
    })),
    memory,
    score(hypotheses) {
      const step = scoreWith(stepper, hypotheses);
      return { hypotheses, step, scores: step.scores, tensors: tensorsIn(step) };
    },
    symbolCount: ({ problem }) => notation.firstOperand + spans[problem].count,
    allows: (hypothesis, symbol) => notation.allows(hypothesis, symbol, maxNodes),
    isLast: notation.isLast,
    extend({ hypotheses, step }, extensions) {
      const states = stepper.advance(
        step,
        extensions.map((one) => ({ ...one, state: hypotheses[one.row].state })),
      );
      return extensions.map((extension, i) => {
        const before = hypotheses[extension.row];
        return {
          ...extended(before, extension),
          pending: notation.after(before.pending, extension.symbol),
          state: states[i],
        };
      });
    },
    tensorsOf: (hypotheses) => tensorsIn(hypotheses.map(({ state }) => state)),
  };
}

/** What a decoder's `start` returns. */
export function stepwise<State, S extends Step = Step>(stepper: Stepper<State, S>): Decoding {
  const { notation, pointer } = stepper;
  const memory = tensorsIn([pointer, stepper.memory]);
  const symbols = notation.firstOperand + longestOf(pointer.spans);

  function widened(scores: tf.Tensor2D): tf.Tensor2D {
    const [rows, columns] = scores.shape;
    return columns === symbols ? scores : beside(scores, tf.fill([rows, symbols - columns], IMPOSSIBLE));
  }
  function read(
    decisions: readonly { step: S; row: number }[],
    matrixOf: (step: S) => tf.Tensor2D,
  ): tf.Tensor2D {
    const tables = new Map(
      [...new Set(decisions.map(({ step }) => step))].map((step) => [step, matrixOf(step)]),
    );
    return collect(decisions.map(({ step, row }): Row => ({ table: tables.get(step)!, index: row })));
  }

  return {
    memory,
    scores: (paths) => read(teacherForce(stepper, paths).flat(), ({ scores }) => widened(scores)),
    lastStates: (paths) =>
      read(teacherForce(stepper, paths).map((own) => own.at(-1)!), ({ summary }) => summary),
    attention(path) {
      const [decisions] = teacherForce(stepper, [path]);
      return decisions[0].step.focus && read(decisions, ({ focus }) => focus!);
    },
    search: (options) => beamSearch(searcherOf(stepper, memory, options.maxNodes), options),
  };
}
