/** Starts or resumes a run's training, and saves its state as it goes. */
import { join } from "node:path";
import { countAnswers } from "../data/answer_kinds.ts";
import type { Dataset } from "../data/problem.ts";
import { checkProblems, TYPED_READING } from "../data/statement.ts";
import { parameterCount } from "../model/model.ts";
import { FormatError, InputError } from "../support/errors.ts";
import { exists } from "../support/files.ts";
import { isOutOfTensorIds } from "../tensor/backends/tensorflow/native.ts";
import { openCheckpoint, type Resumable, saveCheckpoint, type TrainedModel } from "../store/checkpoint.ts";
import type { Config } from "../config/config.ts";
import { Interrupted } from "./errors.ts";
import { callbacksOf, type TrainOptions } from "./events.ts";
import { CHECKPOINT, writeConfig, writeHistory } from "../store/folder.ts";
import { Learner } from "../method/learner.ts";
import { trainingLoop } from "./loop.ts";
import { Networks } from "../method/networks.ts";
import { designModel, type Prepared, prepareExamples } from "./prepare.ts";
import { isOver, type Progress } from "../store/progress.ts";
import { fingerprintsOf } from "../data/overlap.ts";
import type { Idea } from "../method/idea.ts";
import { trainedOn } from "../solving/overlap.ts";
import { openModel } from "../store/locate.ts";
import { optionsFor } from "./idea_options.ts";
import { checkTeachers, openTeachers, type Teachers } from "./idea_teachers.ts";
import { grownModel, warnOfRate } from "./warm_start.ts";

/** A run to do. */
export interface RunRequest extends TrainOptions {
  readonly name: string;
  readonly config: Config;
  readonly dataset: Dataset;
  readonly folder: string;
  readonly idea?: Idea<object>;
}

/** Where training stands. `resources` frees its tensors. */
export interface TrainingState extends Prepared, Resumable {
  readonly trained: TrainedModel;
  readonly progress: Progress;
  /** Only if the decoder needs one. */
  readonly teacher?: TrainedModel;
  /** The stored runs that the idea's options name. */
  readonly ideaTeachers: Teachers;
}

export function otherRunError(folder: string): InputError {
  return new InputError(
    `${folder} holds a run with these settings, but on other data or from before a fix to the method. ` +
      `Choose another folder.`,
  );
}

/** The dataset with the training problems that the idea wants. */
async function ideaDataset({ dataset, config, idea }: RunRequest): Promise<Dataset> {
  if (!idea?.trainingProblems) return dataset;
  const train = await idea.trainingProblems(dataset.train, config, optionsFor(idea, config));
  checkProblems(`The trainingProblems of "${idea.name}"`, train);
  return { ...dataset, train };
}

async function begin(request: RunRequest, resources: DisposableStack): Promise<TrainingState> {
  const { name, config, idea } = request;
  const callbacks = callbacksOf(request);
  const dataset = await ideaDataset(request);
  const ideaWeights = idea?.weights?.(config, optionsFor(idea, config));
  const ideaTeachers = await openTeachers(config, callbacks, resources);
  using parent = config.initFrom ? await openModel(config.initFrom, callbacks) : null;
  // The idea's problems have no say in the vocabulary, so the model is the one that it is compared with.
  const design = parent
    ? grownModel(parent, config, request.dataset, ideaWeights)
    : await designModel(config, request.dataset, callbacks, ideaWeights);
  checkTeachers(ideaTeachers, design.model);
  const prepared = prepareExamples(config, dataset, design);
  warnOfRate(config, callbacks);
  const networks = resources.use(new Networks(design.model, config.variant));
  await networks.initialise(config.seed, design.pretrained);
  await writeConfig(request.folder, config);
  // What a teacher trained on reaches its student, as a parent's does.
  const inherited = await Array.fromAsync([...parent ? [parent] : [], ...ideaTeachers.values()], trainedOn);
  const earlier = inherited.every((own) => own !== null) ? inherited.flat() : null;
  return {
    trained: {
      name,
      ...parent && { parent: parent.name },
      config,
      fingerprints: earlier && [...new Set([...earlier, ...fingerprintsOf(dataset.train)])].sort(),
      languages: [...new Set([...dataset.languages, ...parent?.languages ?? []])],
      reading: { data: dataset.reading, typed: TYPED_READING },
      answerCounts: countAnswers(dataset.train),
      tokenizer: design.tokenizer,
      networks,
    },
    learner: resources.use(new Learner(networks, config, idea)),
    best: resources.use(new Networks(design.model, config.variant)),
    progress: {
      history: [],
      batches: [],
      seconds: 0,
      ...idea && { ideaState: structuredClone(idea.state ?? {}) },
    },
    ideaTeachers,
    ...prepared,
  };
}

async function resume(request: RunRequest, resources: DisposableStack): Promise<TrainingState> {
  const { name, config, folder, idea } = request;
  const dataset = await ideaDataset(request);
  const ideaTeachers = await openTeachers(config, callbacksOf(request), resources);
  try {
    using checkpoint = await openCheckpoint(join(folder, CHECKPOINT), callbacksOf(request));
    const { trained, progress } = checkpoint;
    const networks = resources.use(trained.networks);
    if (trained.name !== name) throw otherRunError(folder);
    const learner = resources.use(new Learner(networks, config, idea));
    const best = resources.use(new Networks(networks.model, config.variant));
    await checkpoint.restore({ learner, best });
    const prepared = prepareExamples(config, dataset, {
      model: networks.model,
      tokenizer: trained.tokenizer,
    });
    const hasInherited = trained.parent || ideaTeachers.size > 0;
    const fingerprints = trained.fingerprints ?? (hasInherited ? null : fingerprintsOf(dataset.train));
    return {
      trained: { ...trained, config, fingerprints },
      learner,
      best,
      progress,
      ideaTeachers,
      ...prepared,
    };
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
  const { trained, best, progress, examples, data } = state;
  const path = join(folder, CHECKPOINT);
  const perEpoch = Math.ceil(examples.length / config.batchSize);
  const done = progress.history.length * perEpoch + progress.batches.length;
  const parameters = parameterCount(trained.networks.model);
  onEvent?.({ kind: "start", folder, data, parameters, done, batches: config.epochs * perEpoch });

  const now = (): number => performance.now() / 1000;
  let due = now() + (request.saveEverySeconds ?? 60);
  async function save(): Promise<void> {
    const start = now();
    await saveCheckpoint(path, trained, progress, state);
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
  if (!isOver(config, progress.history)) return;
  if (best.weights.source.size > 0) trained.networks.copyFrom(best);
  // A finished run needs no optimiser state, which is two thirds of the file.
  await saveCheckpoint(path, trained, progress);
}
