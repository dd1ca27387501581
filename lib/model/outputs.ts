/** What a teacher-forced pass gives: heads, whose distributions SCR's networks agree on, and any further losses. */
import * as tf from "@tensorflow/tfjs";
import type { Batch } from "./batch.ts";
import type { Decoding } from "./decoders/decoder.ts";
import { type LabelledExample, type Target, taughtSymbols } from "./example.ts";

/** A term of the loss is `weight` times the mean of its rows over the whole batch. */
export interface Term {
  readonly weight: number;
  /** The problem that each row belongs to. */
  readonly problems: readonly number[];
  /** The rows of the whole batch, of which this pass may have only a part. */
  readonly count: number;
}

/** Decisions among symbols. Their loss is −log p of the right ones. */
export interface Head extends Term {
  /** [decisions, symbols] */
  readonly logP: tf.Tensor2D;
  /** The same before the softmax. */
  readonly scores: tf.Tensor2D;
  readonly right: Target;
  /** It only helps the model learn, so the figures that a run reports per decision leave it out. */
  readonly isAuxiliary: boolean;
}

/** A loss that is no likelihood, with a value for each row. */
export interface Loss extends Term {
  readonly values: tf.Tensor1D;
}

export interface Outputs {
  /** The first is the decoder's own. */
  readonly heads: readonly Head[];
  readonly losses: readonly Loss[];
}

/** `rowsOf` says how many rows an example has. They stand in the order of the examples. */
function termOf(
  batch: Batch<LabelledExample>,
  rowsOf: (example: LabelledExample) => number,
  weight: number,
): Term {
  return {
    weight,
    problems: batch.examples.flatMap((example, problem) => Array<number>(rowsOf(example)).fill(problem)),
    count: batch.whole.examples.reduce((sum, example) => sum + rowsOf(example), 0),
  };
}

/** The head with these scores, [decisions, symbols]. `rightOf` gives an example's decisions' right symbols. */
export function headOf(
  batch: Batch<LabelledExample>,
  scores: tf.Tensor2D,
  rightOf: (example: LabelledExample) => Target,
  { weight = 1, isAuxiliary = false }: { weight?: number; isAuxiliary?: boolean } = {},
): Head {
  const term = termOf(batch, (example) => rightOf(example).length, weight);
  return {
    ...term,
    scores,
    logP: tf.logSoftmax(scores),
    right: batch.examples.flatMap(rightOf),
    isAuxiliary,
  };
}

/** A decoder's head: its decisions along the gold expressions, teacher-forced. */
export function goldHead(
  batch: Batch<LabelledExample>,
  decoding: Decoding,
  rightOf: (example: LabelledExample) => Target = ({ target }) => target,
): Head {
  const paths = batch.examples.map((example, problem) => ({
    problem,
    symbols: taughtSymbols(rightOf(example)),
  }));
  return headOf(batch, decoding.scores(paths), rightOf);
}

/** The loss with these values, of which each example has `rowsOf(example)`. */
export function lossOf(
  batch: Batch<LabelledExample>,
  values: tf.Tensor1D,
  rowsOf: (example: LabelledExample) => number,
  weight = 1,
): Loss {
  return { ...termOf(batch, rowsOf, weight), values };
}
