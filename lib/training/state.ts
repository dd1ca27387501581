/** Starts or resumes a run's training, and saves its state as it goes. */
import { join } from "node:path";
import type { Dataset } from "../data/problem.ts";
import { TYPED_READING } from "../data/statement.ts";
import { parameterCount } from "../model/model.ts";
import { FormatError, InputError } from "../support/errors.ts";
import { exists } from "../support/files.ts";
import { isOutOfTensorIds } from "../tensor/backends/tensorflow/native.ts";
import { openCheckpoint, saveCheckpoint, type TrainedModel } from "../store/checkpoint.ts";
import type { Config } from "../config/config.ts";
import { Interrupted } from "./errors.ts";
import { callbacksOf, type TrainOptions } from "./events.ts";
import { CHECKPOINT, writeConfig, writeHistory } from "../store/folder.ts";
import { Learner } from "../method/learner.ts";
import { trainingLoop } from "./loop.ts";
import { Networks } from "../method/networks.ts";
import { designModel, type Prepared, prepareExamples } from "./prepare.ts";
import type { Progress } from "../store/progress.ts";

/** A run to do. */
export interface RunRequest extends TrainOptions {
  readonly name: string;
  readonly config: Config;
  readonly dataset: Dataset;
  readonly folder: string;
}

/** Where training stands. `resources` frees its tensors. */
export interface TrainingState extends Prepared {
  readonly trained: TrainedModel;
  readonly learner: Learner;
  readonly progress: Progress;
}

export function otherRunError(folder: string): InputError {
  return new InputError(
    `${folder} holds a run with these settings, but on other data or from before a fix to the method. ` +
      `Choose another folder.`,
  );
}

async function begin(request: RunRequest, resources: DisposableStack): Promise<TrainingState> {
  const { name, config, dataset, idea } = request;
  const design = await designModel(config, dataset, callbacksOf(request));
  const prepared = prepareExamples(config, dataset, design);
  const networks = resources.use(new Networks(design.model, config.variant));
  await networks.initialise(config.seed, design.pretrained);
  await writeConfig(request.folder, config);
  const reading = { data: dataset.reading, typed: TYPED_READING };
  return {
    trained: { name, config, languages: dataset.languages, reading, tokenizer: design.tokenizer, networks },
    learner: resources.use(new Learner(networks, config, idea)),
    progress: { history: [], batches: [], seconds: 0 },
    ...prepared,
  };
}

async function resume(
  { name, config, dataset, folder, idea }: RunRequest,
  resources: DisposableStack,
): Promise<TrainingState> {
  try {
    using checkpoint = await openCheckpoint(join(folder, CHECKPOINT));
    const { trained, progress } = checkpoint;
    const networks = resources.use(trained.networks);
    if (trained.name !== name) throw otherRunError(folder);
    const learner = resources.use(new Learner(networks, config, idea));
    await checkpoint.restore(learner);
    const prepared = prepareExamples(config, dataset, {
      model: networks.model,
      tokenizer: trained.tokenizer,
    });
    return { trained: { ...trained, config }, learner, progress, ...prepared };
  } catch (error) {
    if (!(error instanceof FormatError)) throw error;
    const remedy = "It was left as it is. To start again, move it away or choose another folder.";
    throw new FormatError(`${error.message} ${remedy}`, { cause: error });
  }
}

export async function openTraining(request: RunRequest, resources: DisposableStack): Promise<TrainingState> {
  return await exists(join(request.folder, CHECKPOINT))
    ? resume(request, resources)
    : begin(request, resources);
}

/** Saving may take at most this share of the time, unless the user sets how often. */
const SAVING_SHARE = 0.05;

/** Trains until the run ends or diverges. If the request's signal aborts, it saves and throws `Interrupted`. */
export async function trainAndSave(request: RunRequest, state: TrainingState): Promise<void> {
  const { config, folder, signal, onEvent } = request;
  const { trained, learner, progress, examples, data } = state;
  const path = join(folder, CHECKPOINT);
  const perEpoch = Math.ceil(examples.length / config.batchSize);
  const done = progress.history.length * perEpoch + progress.batches.length;
  const parameters = parameterCount(trained.networks.model);
  onEvent?.({ kind: "start", folder, data, parameters, done, batches: config.epochs * perEpoch });

  const now = (): number => performance.now() / 1000;
  let due = now() + (request.saveEverySeconds ?? 60);
  async function save(): Promise<void> {
    const start = now();
    await saveCheckpoint(path, trained, progress, learner);
    due = now() + (request.saveEverySeconds ?? Math.max(60, (now() - start) / SAVING_SHARE));
  }

  try {
    for await (const event of trainingLoop(request, state)) {
      if (event.kind === "epoch") await writeHistory(folder, progress.history);
      if (now() >= due) await save();
      onEvent?.(event);
      if (isOutOfTensorIds()) {
        throw new Interrupted(folder, "This process has used up TensorFlow's tensor ids");
      }
    }
  } catch (error) {
    const isAbort = signal?.aborted && error === signal.reason;
    if (isAbort || error instanceof Interrupted) await save();
    throw isAbort ? new Interrupted(folder) : error;
  }
  // A finished run needs no optimiser state, which is two thirds of the file.
  if (progress.history.length === config.epochs) await saveCheckpoint(path, trained, progress);
}
