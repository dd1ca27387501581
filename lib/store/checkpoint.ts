/** One file with all that solving needs and, until the run ends, all that resuming needs. See docs/runs.md. */
import type * as tf from "@tensorflow/tfjs";
import type { Language } from "../data/problem.ts";
import { encoderOf, layoutOf, type Model } from "../model/model.ts";
import type { Tokenizer } from "../model/tokenizer.ts";
import { FormatError } from "../support/errors.ts";
import { checkedReader, writeChecked } from "../tensor/files/checked_file.ts";
import {
  type HostArray,
  openSafetensors,
  type TensorSource,
  type WeightFile,
} from "../tensor/files/safetensors.ts";
import { put, type Tensors, upload } from "../tensor/tensors.ts";
import type { Config } from "../config/config.ts";
import { LATER_SETTINGS } from "../config/identity.ts";
import type { Learner } from "../method/learner.ts";
import { Networks } from "../method/networks.ts";
import type { Progress } from "./progress.ts";
import { checkVersion } from "./versions.ts";

const FORMAT = "scr-kit checkpoint";
const VERSION = 1;

/** What a stored model means by lacking these keys. */
const LATER_MODEL = { decoder: "tree", ranker: false } satisfies Partial<Model>;

/** A model, trained or in training, with what it needs to read a problem. */
export interface TrainedModel {
  /** The run's name. */
  readonly name: string;
  readonly config: Config;
  readonly languages: readonly Language[];
  /** The rules by which its training data was read, and those for the text that users give it. */
  readonly reading: { readonly data: string; readonly typed: string };
  readonly tokenizer: Tokenizer;
  readonly networks: Networks;
}

interface Description extends Omit<TrainedModel, "tokenizer" | "networks"> {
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

const weightGroups = (networks: Networks): [string, Tensors][] =>
  networks.owners.map((owner) => [owner, networks.weights[owner]]);

const momentGroups = ({ networks, optimizers }: Learner): [string, Tensors][] =>
  networks.owners.flatMap((owner): [string, Tensors][] => [
    [`adam/${owner}/mean`, optimizers[owner].means],
    [`adam/${owner}/square`, optimizers[owner].squares],
  ]);

/** Replaces the checkpoint whole. With a `learner` it holds the optimisers' state too. */
export function saveCheckpoint(
  path: string,
  trained: TrainedModel,
  progress: Progress,
  learner?: Learner,
): Promise<void> {
  const { tokenizer, networks, ...rest } = trained;
  const steps = learner ? networks.owners.map((owner) => learner.optimizers[owner].steps) : [];
  const description: Description = { ...rest, model: networks.model, progress, steps };
  const groups = [...weightGroups(networks), ...learner ? momentGroups(learner) : []];
  return writeChecked(path, [
    textSource("description", JSON.stringify(description)),
    textSource("tokenizer", tokenizer.save()),
    ...groups.flatMap(tensorSources),
    ...tensorSources(["mask", networks.mask]),
  ], { format: FORMAT, version: String(VERSION) });
}

/** An open checkpoint. Its networks are the caller's to dispose. */
export interface Checkpoint extends Disposable {
  readonly trained: TrainedModel;
  readonly progress: Progress;
  /** Gives a learner of these networks the optimisers' saved state. */
  restore(learner: Learner): Promise<void>;
}

async function readCheckpoint(file: WeightFile, path: string): Promise<Checkpoint> {
  if (file.metadata.format !== FORMAT) throw new FormatError(`${path} is not a checkpoint of this kit.`);
  checkVersion(path, Number(file.metadata.version), VERSION);
  const read = await checkedReader(file, path);
  const text = async (name: string): Promise<string> => new TextDecoder().decode((await read(name)).data);
  const { model: stored, progress, steps, ...rest }: Description = JSON.parse(await text("description"));
  const model = { ...LATER_MODEL, ...stored };
  const config = { ...LATER_SETTINGS, ...rest.config };
  const tokenizer = await encoderOf(model).restoreTokenizer(await text("tokenizer"));

  const layout = layoutOf(model);
  const names = Object.keys(layout);
  async function load(
    [prefix, tensors]: [string, Tensors],
    wanted: readonly string[] = names,
  ): Promise<void> {
    for (const name of wanted) {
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
  const networks = unlessWhole.use(new Networks(model, config.variant));
  for (const group of weightGroups(networks)) await load(group);
  await load(["mask", networks.mask], names.filter((name) => file.shapes.has(`mask/${name}`)));
  unlessWhole.move();

  return {
    trained: { ...rest, config, tokenizer, networks },
    progress,
    async restore(learner: Learner): Promise<void> {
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
