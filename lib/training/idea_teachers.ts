/** The stored runs that an idea's options name, and what they make of each batch. */
import * as tf from "@tensorflow/tfjs";
import type { Config } from "../config/config.ts";
import { hashKeyOf, optionOf, runOptionsIn } from "../config/idea_options.ts";
import type { Callbacks, Problem } from "../data/problem.ts";
import type { GuidedExample } from "../method/idea_loss.ts";
import { batchOf, partsOf } from "../model/batch.ts";
import { PREFIX } from "../model/decoders/notations.ts";
import type { LabelledExample } from "../model/example.ts";
import { decoderOf, logProbabilities, type Model } from "../model/model.ts";
import { NO_NOISE } from "../model/pass.ts";
import { labelledExampleFor } from "../solving/predict.ts";
import { identify, type TrainedModel } from "../store/checkpoint.ts";
import { checkpointOf, openModel } from "../store/locate.ts";
import { InputError } from "../support/errors.ts";
import { changed } from "./errors.ts";
import { distributionsOf } from "./teacher.ts";

/** By the names of their options. */
export type Teachers = ReadonlyMap<string, TrainedModel>;

export async function openTeachers(
  config: Config,
  callbacks: Callbacks,
  resources: DisposableStack,
): Promise<Teachers> {
  const teachers = new Map<string, TrainedModel>();
  for (const key of runOptionsIn(config)) {
    const path = String(config[key]);
    const { weights } = await identify(await checkpointOf(path));
    if (weights !== config[hashKeyOf(key)]) throw changed(path, `--set ${key}=…`);
    teachers.set(optionOf(key), resources.use(await openModel(path, callbacks)));
  }
  return teachers;
}

const writesPrefix = (model: Model): boolean => decoderOf(model).symbols === PREFIX;

/** Throws unless each teacher's symbols can be matched with the student's. */
export function checkTeachers(teachers: Teachers, student: Model): void {
  for (const [option, { networks: { model } }] of teachers) {
    if (writesPrefix(model) && writesPrefix(student)) continue;
    const refuse = (fault: string): InputError =>
      new InputError(`The run that idea.${option} names ${fault}`);
    const [theirs, ours] = [decoderOf(model), decoderOf(student)];
    if (theirs.symbols !== ours.symbols) {
      throw refuse(
        `has the decoder ${theirs.name}, whose decisions are not those of this run's, ${ours.name}. Give both the same decoder.`,
      );
    }
    if (String(model.constants) !== String(student.constants)) {
      throw refuse(
        `has the constants [${model.constants}], and this run has [${student.constants}]. ` +
          `With the decoder ${ours.name} they must be the same, so train both on the same problems.`,
      );
    }
  }
}

/** As `distributionsOf`, for a teacher whose symbols are the student's own. */
async function inOwnSymbols(
  teacher: TrainedModel,
  problems: readonly Problem[],
): Promise<(number[][] | null)[]> {
  const { networks } = teacher;
  const examples = problems.map((problem) => labelledExampleFor(teacher, problem));
  const batch = batchOf(examples.filter((example) => example !== null));
  if (batch.examples.length === 0) return problems.map(() => null);
  const w = networks.view(networks.names.at(-1)!);
  const p = tf.tidy(() =>
    logProbabilities(networks.model, { w, batch, noise: NO_NOISE }).exp() as tf.Tensor2D
  );
  const rows = await p.array().finally(() => p.dispose());
  return examples.map((example) => example && rows.splice(0, example.target.length));
}

/** The batch with each teacher's probabilities, taken `size` problems at a time. */
export async function withGuidance(
  teachers: Teachers,
  student: Model,
  batch: readonly LabelledExample[],
  size: number,
): Promise<GuidedExample[]> {
  const guided = batch.map((example) => ({ ...example, guidance: new Map<string, number[][] | null>() }));
  for (const [option, stored] of teachers) {
    // It must follow the expressions in the form that the student is taught.
    const teacher = { ...stored, config: { ...stored.config, normaliseEquations: false, typedText: false } };
    for (const { examples } of partsOf(guided, Math.min(size, batch.length))) {
      const problems = examples.map(({ problem }) => problem!);
      const found = writesPrefix(student)
        ? await distributionsOf(teacher, problems, student.constants)
        : await inOwnSymbols(teacher, problems);
      examples.forEach(({ guidance }, i) => guidance.set(option, found[i]));
    }
  }
  return guided;
}
