/** One file with all that solving needs and, until the run ends, all that resuming needs. See docs/runs.md. */
import { dirname } from "node:path";
import type { AnswerCounts } from "../data/answer_kinds.ts";
import type { Callbacks, Language } from "../data/problem.ts";
import { encoderOf, loadParts, type Model } from "../model/model.ts";
import type { Tokenizer } from "../model/tokenizer.ts";
import { FormatError } from "../support/errors.ts";
import { checked, type CheckedFile, writeChecked } from "../tensor/files/checked_file.ts";
import { openSafetensors, type SafetensorsFile, type TensorSource } from "../tensor/files/safetensors.ts";
import type { Config } from "../config/config.ts";
import { LATER_SETTINGS } from "../config/identity.ts";
import { fromStored, toStored } from "../config/places.ts";
import type { Learner } from "../method/learner.ts";
import { Networks } from "../method/networks.ts";
import { checksumOfText } from "./checksums.ts";
import type { Progress } from "./progress.ts";
import {
  type FloatType,
  ideaSources,
  momentSources,
  networkSources,
  readBase,
  type Reader,
  readIdeaTensors,
  readMoments,
  readNetworks,
  type Thresholds,
} from "./stored_tensors.ts";
import { checkVersion } from "./versions.ts";

const FORMAT = "scr-kit checkpoint";
const VERSION = 3;

/** What a stored model means by lacking these keys. */
const LATER_MODEL = { decoder: "tree", ranker: false } satisfies Partial<Model>;

/** Before version 3, the graph block was part of an encoder of its own. */
function migrated(model: Model): Model {
  if (String(model.encoder.modelType) !== "graph") return model;
  return { ...model, encoder: { ...model.encoder, modelType: "recurrent" }, blocks: ["graph"] };
}

/** A model, trained or in training, with what it needs to read a problem. */
export interface TrainedModel {
  /** The run's name. */
  readonly name: string;
  /** The name of the run that it started from, if it did. */
  readonly parent?: string;
  readonly config: Config;
  /** Those of the problems that it and its parents trained on. Null where a checkpoint of version 1 hides some. */
  readonly fingerprints: readonly string[] | null;
  readonly languages: readonly Language[];
  /** The rules by which its training data was read, and those for the text that users give it. */
  readonly reading: { readonly data: string; readonly typed: string };
  /** What the answer check knows of its training problems. Checkpoints before version 3 lack it. */
  readonly answerCounts?: AnswerCounts;
  readonly tokenizer: Tokenizer;
  readonly networks: Networks;
}

interface Description extends Omit<TrainedModel, "tokenizer" | "networks" | "fingerprints"> {
  readonly model: Model;
  readonly progress: Progress;
  /** Each optimiser's step count. */
  readonly steps: number[];
  /** The names of the idea's tensors, in its own order. */
  readonly ideaTensors?: string[];
  /** They stand for the masks of frozen weights. */
  readonly thresholds?: { present?: Thresholds; best?: Thresholds };
}

function textSource(name: string, text: string): TensorSource {
  const bytes = new TextEncoder().encode(text);
  return { name, dtype: "U8", shape: [bytes.length], read: () => Promise.resolve(bytes) };
}

/** What resuming needs besides the model. */
export interface Resumable {
  readonly learner: Learner;
  /** The networks that the run keeps if it ends now: the best epoch's, or those that its idea has scored. Else they are empty. */
  readonly best: Networks;
}

/** Replaces the checkpoint whole. */
export function saveCheckpoint(
  path: string,
  trained: TrainedModel,
  progress: Progress,
  { learner, best, dtype = "F32" }: Partial<Resumable> & { dtype?: FloatType } = {},
): Promise<void> {
  const { tokenizer, networks, fingerprints, ...rest } = trained;
  const steps = learner ? networks.owners.map((owner) => learner.optimizers[owner].steps) : [];
  const thresholds = { present: networks.mask.thresholds, best: best?.mask.thresholds };
  const config = toStored(trained.config, dirname(path));
  const ideaTensors = learner && [...learner.ideaTensors.keys()];
  const description: Description = {
    ...rest,
    config,
    model: networks.model,
    progress,
    steps,
    ideaTensors,
    thresholds,
  };
  return writeChecked(path, [
    textSource("description", JSON.stringify(description)),
    textSource("tokenizer", tokenizer.save()),
    ...fingerprints ? [textSource("fingerprints", JSON.stringify(fingerprints))] : [],
    ...networkSources(networks, "", dtype),
    ...learner ? [...momentSources(learner), ...ideaSources(learner)] : [],
    ...best ? networkSources(best, "best/", dtype) : [],
  ], { format: FORMAT, version: String(VERSION) });
}

/** An open checkpoint. Its networks are the caller's to dispose. */
export interface Checkpoint extends Disposable {
  readonly trained: TrainedModel;
  readonly progress: Progress;
  /** Gives a learner of these networks the optimisers' saved state and the idea's tensors, and fills in the best epoch's networks. */
  restore(resumable: Resumable): Promise<void>;
}

async function readText({ read }: CheckedFile, name: string): Promise<string> {
  return new TextDecoder().decode((await read(name)).data);
}

async function describe(file: SafetensorsFile, path: string): Promise<[Description, CheckedFile]> {
  if (file.metadata.format !== FORMAT) throw new FormatError(`${path} is not a checkpoint of this kit.`);
  const version = Number(file.metadata.version);
  checkVersion(path, version, VERSION);
  const contents = await checked(file, path, version > 1);
  const stored: Description = JSON.parse(await readText(contents, "description"));
  const later = {
    model: migrated({ ...LATER_MODEL, ...stored.model }),
    config: fromStored({ ...LATER_SETTINGS, ...stored.config }, dirname(path)),
  };
  return [{ ...stored, ...later }, contents];
}

/** Which run a checkpoint is of, with a hash of its weights and its encoder's commit. It reads no weight, and needs no backend. */
export async function identify(
  path: string,
): Promise<Pick<TrainedModel, "name" | "config"> & { weights: string; revision?: string }> {
  using file = await openSafetensors(path);
  const [{ name, config, model }, { checksums }] = await describe(file, path);
  const ofWeights = [...checksums].filter(([tensor]) => /^(source|subnetwork)\//.test(tensor));
  const revision = "revision" in model.encoder ? model.encoder.revision : undefined;
  return { name, config, weights: checksumOfText(JSON.stringify(ofWeights)), revision };
}

async function readCheckpoint(
  file: SafetensorsFile,
  path: string,
  callbacks: Callbacks,
): Promise<Checkpoint> {
  const [{ model, progress, steps, ideaTensors = [], thresholds, ...rest }, contents] = await describe(
    file,
    path,
  );
  const fingerprints = file.shapes.has("fingerprints")
    ? JSON.parse(await readText(contents, "fingerprints"))
    : null;
  await loadParts(model);
  const tokenizer = await encoderOf(model).restoreTokenizer(await readText(contents, "tokenizer"));

  const reader: Reader = { path, has: (name) => file.shapes.has(name), read: contents.read };
  using unlessWhole = new DisposableStack();
  const networks = unlessWhole.use(new Networks(model, rest.config.variant));
  await readBase(networks, rest.config.encoder, callbacks);
  await readNetworks(reader, networks, "", thresholds?.present);
  unlessWhole.move();

  return {
    trained: { ...rest, fingerprints, tokenizer, networks },
    progress,
    async restore({ learner, best }: Resumable): Promise<void> {
      if (file.shapes.keys().some((name) => name.startsWith("best/"))) {
        best.copyFrom(networks);
        await readNetworks(reader, best, "best/", thresholds?.best);
      }
      await readIdeaTensors(reader, learner, ideaTensors);
      steps.forEach((count, i) => learner.optimizers[networks.owners[i]].steps = count);
      if (steps.every((count) => count === 0)) return;
      await readMoments(reader, learner);
    },
    [Symbol.dispose]: () => file[Symbol.dispose](),
  };
}

/** Needs a started backend. A run with adapters also needs its pretrained encoder, which may be fetched. */
export async function openCheckpoint(path: string, callbacks: Callbacks = {}): Promise<Checkpoint> {
  const file = await openSafetensors(path);
  try {
    return await readCheckpoint(file, path, callbacks);
  } catch (error) {
    file[Symbol.dispose]();
    throw error;
  }
}
