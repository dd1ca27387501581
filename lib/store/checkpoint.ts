/** One file with all that solving needs and, until the run ends, all that resuming needs. See docs/runs.md. */
import type * as tf from "@tensorflow/tfjs";
import type { Language } from "../data/problem.ts";
import { encoderOf, layoutOf, type Model } from "../model/model.ts";
import type { Tokenizer } from "../model/tokenizer.ts";
import { FormatError } from "../support/errors.ts";
import { checked, type CheckedFile, writeChecked } from "../tensor/files/checked_file.ts";
import {
  type HostArray,
  openSafetensors,
  type SafetensorsFile,
  type TensorSource,
} from "../tensor/files/safetensors.ts";
import { put, type Tensors, upload } from "../tensor/tensors.ts";
import type { Config } from "../config/config.ts";
import { LATER_SETTINGS } from "../config/identity.ts";
import type { Learner } from "../method/learner.ts";
import { Networks } from "../method/networks.ts";
import { checksumOfText } from "./checksums.ts";
import type { Progress } from "./progress.ts";
import { checkVersion } from "./versions.ts";

const FORMAT = "scr-kit checkpoint";
const VERSION = 2;

/** What a stored model means by lacking these keys. */
const LATER_MODEL = { decoder: "tree", ranker: false } satisfies Partial<Model>;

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
  readonly tokenizer: Tokenizer;
  readonly networks: Networks;
}

interface Description extends Omit<TrainedModel, "tokenizer" | "networks" | "fingerprints"> {
  readonly model: Model;
  readonly progress: Progress;
  /** Each optimiser's step count. */
  readonly steps: number[];
}

function textSource(name: string, text: string): TensorSource {
  const bytes = new TextEncoder().encode(text);
  return { name, dtype: "U8", shape: [bytes.length], read: () => Promise.resolve(bytes) };
}

function tensorSources([prefix, tensors]: [string, Tensors]): TensorSource[] {
  return [...tensors.keys()].sort().map((name) => {
    const tensor: tf.Tensor = tensors.get(name)!;
    const dtype = tensor.dtype === "bool" ? "U8" : "F32";
    return {
      name: `${prefix}/${name}`,
      dtype,
      shape: tensor.shape,
      read: (): Promise<HostArray> => tensor.data(),
    };
  });
}

/** The weights, and last the mask. */
const groupsOf = (networks: Networks, prefix = ""): [string, Tensors][] => [
  ...networks.owners.map((owner): [string, Tensors] => [prefix + owner, networks.weights[owner]]),
  [`${prefix}mask`, networks.mask],
];

const momentGroups = ({ networks, optimizers }: Learner): [string, Tensors][] =>
  networks.owners.flatMap((owner): [string, Tensors][] => [
    [`adam/${owner}/mean`, optimizers[owner].means],
    [`adam/${owner}/square`, optimizers[owner].squares],
  ]);

/** What resuming needs besides the model. */
export interface Resumable {
  readonly learner: Learner;
  /** The best epoch's networks. They have no weights unless the run keeps that epoch, and has had one. */
  readonly best: Networks;
}

/** Replaces the checkpoint whole. */
export function saveCheckpoint(
  path: string,
  trained: TrainedModel,
  progress: Progress,
  { learner, best }: Partial<Resumable> = {},
): Promise<void> {
  const { tokenizer, networks, fingerprints, ...rest } = trained;
  const steps = learner ? networks.owners.map((owner) => learner.optimizers[owner].steps) : [];
  const description: Description = { ...rest, model: networks.model, progress, steps };
  const groups = [
    ...groupsOf(networks),
    ...learner ? momentGroups(learner) : [],
    ...best ? groupsOf(best, "best/") : [],
  ];
  return writeChecked(path, [
    textSource("description", JSON.stringify(description)),
    textSource("tokenizer", tokenizer.save()),
    ...fingerprints ? [textSource("fingerprints", JSON.stringify(fingerprints))] : [],
    ...groups.flatMap(tensorSources),
  ], { format: FORMAT, version: String(VERSION) });
}

/** An open checkpoint. Its networks are the caller's to dispose. */
export interface Checkpoint extends Disposable {
  readonly trained: TrainedModel;
  readonly progress: Progress;
  /** Gives a learner of these networks the optimisers' saved state, and fills in the best epoch's networks. */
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
    model: { ...LATER_MODEL, ...stored.model },
    config: { ...LATER_SETTINGS, ...stored.config },
  };
  return [{ ...stored, ...later }, contents];
}

/** Which run a checkpoint is of, with a hash of its weights. It reads no weight, and needs no backend. */
export async function identify(
  path: string,
): Promise<Pick<TrainedModel, "name" | "config"> & { weights: string }> {
  using file = await openSafetensors(path);
  const [{ name, config }, { checksums }] = await describe(file, path);
  const ofWeights = [...checksums].filter(([tensor]) => /^(source|subnetwork)\//.test(tensor));
  return { name, config, weights: checksumOfText(JSON.stringify(ofWeights)) };
}

async function readCheckpoint(file: SafetensorsFile, path: string): Promise<Checkpoint> {
  const [{ model, progress, steps, ...rest }, contents] = await describe(file, path);
  const { read } = contents;
  const fingerprints = file.shapes.has("fingerprints")
    ? JSON.parse(await readText(contents, "fingerprints"))
    : null;
  const tokenizer = await encoderOf(model).restoreTokenizer(await readText(contents, "tokenizer"));

  const layout = layoutOf(model);
  const names = Object.keys(layout);
  async function load([prefix, tensors]: [string, Tensors]): Promise<void> {
    const isMask = prefix.endsWith("mask");
    for (const name of names.filter((name) => !isMask || file.shapes.has(`${prefix}/${name}`))) {
      const values = await read(`${prefix}/${name}`);
      if (String(values.shape) !== String(layout[name].shape)) {
        throw new FormatError(
          `${path} is damaged: ${name} is [${values.shape}], not [${layout[name].shape}].`,
        );
      }
      put(tensors, name, upload(values));
    }
  }

  using unlessWhole = new DisposableStack();
  const networks = unlessWhole.use(new Networks(model, rest.config.variant));
  for (const group of groupsOf(networks)) await load(group);
  unlessWhole.move();

  return {
    trained: { ...rest, fingerprints, tokenizer, networks },
    progress,
    async restore({ learner, best }: Resumable): Promise<void> {
      for (const group of file.shapes.has(`best/source/${names[0]}`) ? groupsOf(best, "best/") : []) {
        await load(group);
      }
      steps.forEach((count, i) => learner.optimizers[networks.owners[i]].steps = count);
      if (steps.every((count) => count === 0)) return;
      for (const group of momentGroups(learner)) await load(group);
    },
    [Symbol.dispose]: () => file[Symbol.dispose](),
  };
}

/** Needs a started backend. */
export async function openCheckpoint(path: string): Promise<Checkpoint> {
  const file = await openSafetensors(path);
  try {
    return await readCheckpoint(file, path);
  } catch (error) {
    file[Symbol.dispose]();
    throw error;
  }
}
