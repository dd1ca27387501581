/** An auxiliary task: a classifier on the encoder's output, which only helps the encoder learn. */
import type * as tf from "@tensorflow/tfjs";
import type { LabelledExample } from "../example.ts";
import { type Head, headOf } from "../outputs.ts";
import type { Pass } from "../pass.ts";
import { dense, denseLayout, type Layout } from "../weights.ts";

export interface AuxiliaryTask {
  /** That of its weights. */
  readonly name: string;
  /** Two make a binary cross-entropy. */
  readonly classes: number;
  /** How many questions it asks of each row of its input, each with an output layer of its own. By default one. */
  readonly questions?: number;
  readonly weight?: number;
  /** The right class for each of the example's rows, and within a row for each question. */
  labelsOf(example: LabelledExample): number[];
}

export function auxiliaryLayout(
  { name, classes, questions = 1 }: Omit<AuxiliaryTask, "labelsOf">,
  inputs: number,
): Layout {
  return denseLayout(name, inputs, questions * classes);
}

/** softmax(W·x + b), for x [rows, inputs] in the order of the examples. */
export function auxiliaryHead(
  { w, batch }: Pass<LabelledExample>,
  task: AuxiliaryTask,
  x: tf.Tensor2D,
): Head {
  const scores: tf.Tensor2D = dense(w, task.name, x).reshape([-1, task.classes]);
  const rightOf = (example: LabelledExample): number[][] => task.labelsOf(example).map((label) => [label]);
  return headOf(batch, scores, rightOf, { weight: task.weight, isAuxiliary: true });
}
