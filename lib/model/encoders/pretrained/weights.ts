/** A pretrained encoder's weights, taken from Hugging Face's names and layout to the kit's. */
import { FormatError, InputError } from "../../../support/errors.ts";
import { openPytorch } from "../../../tensor/files/pytorch/open.ts";
import { type HostTensor, openSafetensors, type WeightFile } from "../../../tensor/files/safetensors.ts";
import type { Architecture } from "./architecture.ts";
import type { Source } from "./source.ts";

/** One of our weights, made of `parts` that each have `shape` in the file. */
export interface Mapping {
  name: string;
  parts: string[];
  shape: number[];
  /** PyTorch keeps a linear layer's matrix as [out, in]. Ours is [in, out]. */
  transposed?: boolean;
}

const WORDS = "embeddings.word_embeddings.weight";
const TYPES = "embeddings.token_type_embeddings.weight";

/** What a family calls its list of layers, and the parts of each. */
const BERT_NAMES = {
  layers: "encoder.layer",
  qkv: ["attention.self.query", "attention.self.key", "attention.self.value"],
  out: "attention.output.dense",
  attentionNorm: "attention.output.LayerNorm",
  up: "intermediate.dense",
  down: "output.dense",
  outputNorm: "output.LayerNorm",
};

const DISTILBERT_NAMES: typeof BERT_NAMES = {
  layers: "transformer.layer",
  qkv: ["attention.q_lin", "attention.k_lin", "attention.v_lin"],
  out: "attention.out_lin",
  attentionNorm: "sa_layer_norm",
  up: "ffn.lin1",
  down: "ffn.lin2",
  outputNorm: "output_layer_norm",
};

/** Every weight that the encoder needs. The pooler and the task heads are not among them. */
export function mappingsOf(architecture: Architecture): Mapping[] {
  const { vocabulary, positions, types, width, feedForward, layers } = architecture;
  const names = architecture.modelType === "distilbert" ? DISTILBERT_NAMES : BERT_NAMES;
  const norm = (name: string, part: string): Mapping[] => [
    { name: `${name}.gain`, parts: [`${part}.weight`], shape: [width] },
    { name: `${name}.bias`, parts: [`${part}.bias`], shape: [width] },
  ];
  const linear = (name: string, parts: string[], inputs: number, outputs: number): Mapping[] => [
    {
      name: `${name}.weight`,
      parts: parts.map((p) => `${p}.weight`),
      shape: [outputs, inputs],
      transposed: true,
    },
    { name: `${name}.bias`, parts: parts.map((p) => `${p}.bias`), shape: [outputs] },
  ];
  const layer = (ours: string, theirs: string): Mapping[] => [
    ...linear(`${ours}.qkv`, names.qkv.map((part) => `${theirs}.${part}`), width, width),
    ...linear(`${ours}.out`, [`${theirs}.${names.out}`], width, width),
    ...norm(`${ours}.attentionNorm`, `${theirs}.${names.attentionNorm}`),
    ...linear(`${ours}.up`, [`${theirs}.${names.up}`], width, feedForward),
    ...linear(`${ours}.down`, [`${theirs}.${names.down}`], feedForward, width),
    ...norm(`${ours}.outputNorm`, `${theirs}.${names.outputNorm}`),
  ];
  const type = { name: "encoder.type", parts: [TYPES], shape: [types, width] };
  return [
    { name: "encoder.word", parts: [WORDS], shape: [vocabulary, width] },
    { name: "encoder.position", parts: ["embeddings.position_embeddings.weight"], shape: [positions, width] },
    ...types > 0 ? [type] : [],
    ...norm("encoder.norm", "embeddings.LayerNorm"),
    ...Array.from({ length: layers }, (_, l) => layer(`encoder.layer${l}`, `${names.layers}.${l}`)).flat(),
  ];
}

/** The file that holds the encoder's weights. It is fetched if need be. */
export async function weightsFileOf(source: Source): Promise<string> {
  const path = await source.pathOf("model.safetensors") ?? await source.pathOf("pytorch_model.bin");
  if (path) return path;
  throw new InputError(
    `${source.name} has neither model.safetensors nor pytorch_model.bin. ` +
      `Save it in one piece with transformers' save_pretrained, and give that folder.`,
  );
}

/** The mappings under this file's own names: with its prefix, such as `bert.`, and perhaps `gamma` and `beta`. */
function locate(mappings: readonly Mapping[], { shapes }: WeightFile, encoder: string): Mapping[] {
  const prefix = [...shapes.keys()].find((name) => name.endsWith(WORDS))?.slice(0, -WORDS.length) ?? "";
  const find = (part: string, expected: readonly number[]): string => {
    const older = part.replace("LayerNorm.weight", "LayerNorm.gamma").replace(
      "LayerNorm.bias",
      "LayerNorm.beta",
    );
    const name = prefix + (shapes.has(prefix + older) ? older : part);
    const found = shapes.get(name);
    if (found?.join() === expected.join()) return name;
    throw new FormatError(
      `The weights of ${encoder} do not fit its config.json: expected ${name} of shape [${expected}], ` +
        `but found ${found ? `[${found}]` : "none"}. Take both files from the same model.`,
    );
  };
  return mappings.map((mapping) => ({
    ...mapping,
    parts: mapping.parts.map((part) => find(part, mapping.shape)),
  }));
}

/** The transpose of a matrix, in tiles that fit the processor's cache. */
export function transpose({ shape: [rows, columns], data }: HostTensor): HostTensor {
  const turned = new Float32Array(data.length);
  for (let top = 0; top < rows; top += 16) {
    const bottom = Math.min(rows, top + 16);
    for (let j = 0; j < columns; j++) {
      for (let i = top; i < bottom; i++) turned[j * rows + i] = data[i * columns + j];
    }
  }
  return { shape: [columns, rows], data: turned };
}

/** Tensors of one shape, joined along their first axis. */
function stack(parts: readonly HostTensor[]): HostTensor {
  if (parts.length === 1) return parts[0];
  const [{ shape: [rows, ...rest], data: { length } }] = parts;
  const data = new Float32Array(parts.length * length);
  parts.forEach((part, i) => data.set(part.data, i * length));
  return { shape: [parts.length * rows, ...rest], data };
}

/** Yields the weights one at a time, after checking that the file has them all. */
export async function* readWeights(
  source: Source,
  architecture: Architecture,
): AsyncGenerator<[string, HostTensor]> {
  const path = await weightsFileOf(source);
  using file = await (path.endsWith(".bin") ? openPytorch(path) : openSafetensors(path));
  for (const { name, parts, transposed } of locate(mappingsOf(architecture), file, source.name)) {
    const tensors = await Promise.all(parts.map((part) => file.read(part)));
    if (!tensors.every(({ data }) => data instanceof Float32Array)) {
      throw new FormatError(
        `${parts[0]} in ${source.name} holds integers. Choose an encoder that is not quantised.`,
      );
    }
    yield [name, transposed ? transpose(stack(tensors)) : stack(tensors)];
  }
}
