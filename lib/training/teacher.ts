/** A teacher: a trained model with frozen weights, whose distributions a student learns from. */
import { join } from "node:path";
import * as tf from "@tensorflow/tfjs";
import { ARMS } from "../config/arms.ts";
import type { Config } from "../config/config.ts";
import { resolveInPlan } from "../config/settings.ts";
import type { Problem } from "../data/problem.ts";
import { OPERATORS } from "../expression/tree.ts";
import { batchOf } from "../model/batch.ts";
import type { LabelledExample } from "../model/example.ts";
import { logProbabilities } from "../model/model.ts";
import { NO_NOISE } from "../model/pass.ts";
import { labelledExampleFor } from "../solving/predict.ts";
import type { TrainedModel } from "../store/checkpoint.ts";

/** Where a run keeps the teacher that it trains first, until it has finished itself. */
export const teacherFolder = (run: string): string => join(run, "teacher");

/** That teacher is the student's encoder under the tree decoder, trained plainly and from the start. */
export function teacherConfig(student: Config): Config {
  const own = Object.entries(student).filter(([key]) => !key.startsWith("idea."));
  return resolveInPlan({
    ...Object.fromEntries(own),
    ...ARMS.plain,
    decoder: "tree",
    decoderSource: null,
    ranker: false,
    rankBy: "product",
    idea: null,
    ideaFile: null,
    ideaSource: null,
    initFrom: null,
    initWeights: null,
  });
}

/**
 * For each problem, the teacher's probabilities at each node of the gold tree, in the symbols of a student with these
 * `constants`. Both must write in prefix. Where the teacher cannot write the tree, it gives null.
 */
export async function distributionsOf(
  teacher: TrainedModel,
  problems: readonly Problem[],
  constants: readonly number[],
): Promise<(number[][] | null)[]> {
  const { networks } = teacher, { model } = networks;
  const examples = problems.map((problem) => labelledExampleFor(teacher, problem));
  const known = examples.filter((example) => example !== null);
  if (known.length === 0) return problems.map(() => null);
  const pass = { w: networks.view(networks.names.at(-1)!), batch: batchOf(known), noise: NO_NOISE };
  const tensor = tf.tidy(() => logProbabilities(model, pass).exp() as tf.Tensor2D);
  const rows = await tensor.array().finally(() => tensor.dispose());

  const [firstConstant, firstQuantity] = [OPERATORS.length, OPERATORS.length + model.constants.length];
  return examples.map((example) =>
    example && rows.splice(0, example.target.length).map((p) => {
      const own = [
        ...p.slice(0, firstConstant),
        ...constants.map((value) =>
          model.constants.includes(value) ? p[firstConstant + model.constants.indexOf(value)] : 0
        ),
        ...p.slice(firstQuantity, firstQuantity + example.quantityRows.length),
      ];
      const total = own.reduce((a, b) => a + b);
      return own.map((probability) => probability / total);
    })
  );
}

/** The batch with the teacher's distributions. Where it has none, the gold symbols stand in. */
export async function withTeacher(
  teacher: TrainedModel,
  batch: readonly LabelledExample[],
  constants: readonly number[],
): Promise<LabelledExample[]> {
  const distributions = await distributionsOf(teacher, batch.map(({ problem }) => problem!), constants);
  const certain = ([symbol]: readonly number[]): number[] => [...Array<number>(symbol).fill(0), 1];
  return batch.map((example, i) => ({ ...example, taught: distributions[i] ?? example.target.map(certain) }));
}
