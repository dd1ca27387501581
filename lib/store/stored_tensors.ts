/** Which of a run's tensors a checkpoint holds, and under what names. It holds nothing that can be made again. */
import * as tf from "@tensorflow/tfjs";
import type { Callbacks } from "../data/problem.ts";
import type { Learner } from "../method/learner.ts";
import type { Networks } from "../method/networks.ts";
import type { Mask } from "../method/pruning.ts";
import { encoderOf } from "../model/model.ts";
import type { Layout } from "../model/weights.ts";
import { FormatError } from "../support/errors.ts";
import type { HostArray, TensorSource, WeightFile } from "../tensor/files/safetensors.ts";
import { countOf } from "../tensor/files/weight_file.ts";
import { put, type Tensors, upload } from "../tensor/tensors.ts";

export type FloatType = "F32" | "F16";
export type Thresholds = Mask["thresholds"];

function sourcesOf(prefix: string, tensors: Tensors, dtype: TensorSource["dtype"]): TensorSource[] {
  return [...tensors.keys()].sort().map((name) => {
    const tensor = tensors.get(name)!;
    return {
      name: `${prefix}/${name}`,
      dtype,
      shape: tensor.shape,
      read: (): Promise<HostArray> => tensor.data(),
    };
  });
}

/** Beside 16-bit weights, a byte for each entry of a mask would add half their size. The first entry is the lowest bit. */
function asBits({ name, shape, read }: TensorSource): TensorSource {
  const length = Math.ceil(countOf(shape) / 8);
  async function readBits(): Promise<Uint8Array> {
    const bits = new Uint8Array(length);
    (await read()).forEach((kept, i) => bits[i >> 3] |= kept << (i & 7));
    return bits;
  }
  return { name, dtype: "U8", shape: [length], read: readBits };
}

function fromBits(bits: HostArray, shape: readonly number[]): tf.Tensor {
  const data = new Uint8Array(countOf(shape));
  for (let i = 0; i < data.length; i++) data[i] = bits[i >> 3] >> (i & 7) & 1;
  return upload({ shape: [...shape], data });
}

/** The weights that learn, and the mask. A frozen weight's mask is left out where its threshold can remake it. */
export function networkSources(networks: Networks, prefix: string, dtype: FloatType): TensorSource[] {
  const { owners, layout, mask } = networks;
  const needed = new Map([...mask].filter(([name]) => !(layout[name].frozen && mask.thresholds)));
  return [
    ...owners.flatMap((owner) => sourcesOf(prefix + owner, networks.learning(owner), dtype)),
    ...dtype === "F16"
      ? sourcesOf(`${prefix}bits`, needed, "U8").map(asBits)
      : sourcesOf(`${prefix}mask`, needed, "U8"),
  ];
}

const momentGroups = ({ networks, optimizers }: Learner): [string, Tensors][] =>
  networks.owners.flatMap((owner): [string, Tensors][] => [
    [`adam/${owner}/mean`, optimizers[owner].means],
    [`adam/${owner}/square`, optimizers[owner].squares],
  ]);

export function momentSources(learner: Learner): TensorSource[] {
  return momentGroups(learner).flatMap(([prefix, moments]) => sourcesOf(prefix, moments, "F32"));
}

export function ideaSources({ ideaTensors }: Learner): TensorSource[] {
  return sourcesOf("idea", ideaTensors, "F32");
}

export interface Reader extends Pick<WeightFile, "read"> {
  readonly path: string;
  has(name: string): boolean;
}

async function readOne(
  { path, read }: Reader,
  layout: Layout,
  prefix: string,
  name: string,
): Promise<tf.Tensor> {
  const values = await read(`${prefix}/${name}`);
  if (String(values.shape) === String(layout[name].shape)) return upload(values);
  throw new FormatError(`${path} is damaged: ${name} is [${values.shape}], not [${layout[name].shape}].`);
}

async function readLearning(reader: Reader, layout: Layout, prefix: string, into: Tensors): Promise<void> {
  for (const [name, { frozen }] of Object.entries(layout)) {
    if (!frozen) put(into, name, await readOne(reader, layout, prefix, name));
  }
}

/** Fills in the frozen weights, from the pretrained encoder called `name`. */
export async function readBase(networks: Networks, name: string, callbacks: Callbacks): Promise<void> {
  const { model, layout } = networks;
  for await (const [weight, values] of encoderOf(model).base?.(model.encoder, name, callbacks) ?? []) {
    if (layout[weight].frozen) tf.tidy(() => networks.putFrozen(weight, upload(values)));
  }
}

/** Reads what `networkSources` wrote into networks that have their frozen weights. */
export async function readNetworks(
  reader: Reader,
  networks: Networks,
  prefix: string,
  thresholds: Thresholds,
): Promise<void> {
  const { owners, layout, weights } = networks;
  for (const owner of owners) await readLearning(reader, layout, prefix + owner, weights[owner]);
  networks.replaceMask(Object.assign(new Map(), { thresholds }));
  for (const name of Object.keys(layout)) {
    if (reader.has(`${prefix}mask/${name}`)) {
      put(networks.mask, name, await readOne(reader, layout, `${prefix}mask`, name));
    } else if (reader.has(`${prefix}bits/${name}`)) {
      put(
        networks.mask,
        name,
        fromBits((await reader.read(`${prefix}bits/${name}`)).data, layout[name].shape),
      );
    } else if (thresholds && name in thresholds) {
      put(networks.mask, name, tf.tidy(() => weights.source.get(name)!.abs().greaterEqual(thresholds[name])));
    }
  }
}

export async function readMoments(reader: Reader, learner: Learner): Promise<void> {
  for (const [prefix, moments] of momentGroups(learner)) {
    await readLearning(reader, learner.networks.layout, prefix, moments);
  }
}

export async function readIdeaTensors(
  { read }: Reader,
  learner: Learner,
  names: readonly string[],
): Promise<void> {
  for (const name of names) {
    const values = await read(`idea/${name}`);
    tf.tidy(() => void learner.ideaTensors.set(name, upload(values)));
  }
}
