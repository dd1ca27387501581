/** A trained transformer as the folder that Python's `transformers` loads. */
import { join } from "node:path";
import { writeAtomically } from "../../../support/files.ts";
import { type HostTensor, type TensorSource, writeSafetensors } from "../../../tensor/files/safetensors.ts";
import { FORMS } from "../../forms.ts";
import type { WeightsToExport } from "../encoder.ts";
import type { Architecture } from "./architecture.ts";
import type { Recipe } from "./recipe.ts";
import { mappingsOf, transpose } from "./weights.ts";

function hubConfig(architecture: Architecture, vocabulary: number, pad: number): object {
  const { modelType, width, layers, heads, feedForward, positions, positionOffset, types, epsilon } =
    architecture;
  const common = {
    model_type: modelType,
    vocab_size: vocabulary,
    max_position_embeddings: positions,
    pad_token_id: positionOffset > 0 ? positionOffset - 1 : pad,
  };
  if (modelType === "distilbert") {
    return {
      ...common,
      dim: width,
      n_layers: layers,
      n_heads: heads,
      hidden_dim: feedForward,
      activation: "gelu",
    };
  }
  return {
    ...common,
    hidden_size: width,
    num_hidden_layers: layers,
    num_attention_heads: heads,
    intermediate_size: feedForward,
    hidden_act: "gelu",
    type_vocab_size: types,
    layer_norm_eps: epsilon,
  };
}

/**
 * A token for each vector that a quantity can have: `[NUM0]`, `[NUM1]`, … for the rows of the quantity embedding,
 * or with forms `[NUM0:percent]` and so on for each sum of a row and a form's.
 */
async function quantityTokens({ read, hasForms }: WeightsToExport): Promise<Map<string, ArrayLike<number>>> {
  const rowsOf = ({ shape: [rows, width], data }: HostTensor): HostTensor["data"][] =>
    Array.from({ length: rows }, (_, row) => data.subarray(row * width, (row + 1) * width));
  const rows = rowsOf(await read("encoder.quantity"));
  if (!hasForms) return new Map(rows.map((vector, row) => [`[NUM${row}]`, vector]));
  const forms = rowsOf(await read("encoder.form"));
  return new Map(
    rows.flatMap((vector, row) =>
      forms.map((form, i) => [`[NUM${row}:${FORMS[i]}]`, vector.map((value, k) => value + form[k])] as const)
    ),
  );
}

/** `tokenizer.json` with the quantities' tokens, from the id `size`. */
function hubTokenizer(recipe: Recipe, size: number, tokens: readonly string[]): object {
  const plain = { single_word: false, lstrip: false, rstrip: false, normalized: false, special: true };
  const quantities = tokens.map((content, i) => ({ id: size + i, content, lstrip: true }));
  const { model, normalizer } = recipe;
  return {
    version: "1.0",
    ...recipe,
    added_tokens: [...recipe.added_tokens, ...quantities].map((token) => ({ ...plain, ...token })),
    normalizer: normalizer?.type === "BertNormalizer"
      ? { clean_text: true, handle_chinese_chars: true, ...normalizer }
      : normalizer,
    model: model.type === "WordPiece" ? { max_input_chars_per_word: 100, ...model } : model,
  };
}

/** It returns the paths that it wrote. */
export async function writeHubFolder(
  folder: string,
  architecture: Architecture,
  { recipe, size }: { recipe: Recipe; size: number },
  weights: WeightsToExport,
): Promise<string[]> {
  const { width } = architecture;
  const { read, dtype } = weights;
  const quantities = await quantityTokens(weights);
  const vocabulary = size + quantities.size;

  /** The tokenizer's rows, and then the quantities'. Rows that no token has are left out. */
  async function words(): Promise<Float32Array> {
    const rows = new Float32Array(vocabulary * width);
    rows.set((await read("encoder.word")).data.subarray(0, size * width));
    [...quantities.values()].forEach((vector, i) => rows.set(vector, (size + i) * width));
    return rows;
  }
  const tensors = mappingsOf(architecture).flatMap(({ name, parts, shape, transposed }) =>
    parts.map((part, i): TensorSource => {
      if (name === "encoder.word") {
        return { name: part, dtype, shape: [vocabulary, width], read: words };
      }
      async function readPart(): Promise<HostTensor["data"]> {
        const { data } = transposed ? transpose(await read(name)) : await read(name);
        return data.subarray(i * data.length / parts.length, (i + 1) * data.length / parts.length);
      }
      return { name: part, dtype, shape, read: readPart };
    })
  );
  await writeSafetensors(join(folder, "model.safetensors"), tensors, { format: "pt" });

  const pad = recipe.added_tokens.find(({ content }) => /^(\[PAD\]|<pad>)$/.test(content));
  const files = {
    "config.json": hubConfig(architecture, vocabulary, pad?.id ?? 0),
    "tokenizer.json": hubTokenizer(recipe, size, [...quantities.keys()]),
    // This class takes tokenizer.json as it is. A family's own would rebuild it from defaults.
    "tokenizer_config.json": { tokenizer_class: "PreTrainedTokenizerFast", pad_token: pad?.content },
  };
  for (const [name, json] of Object.entries(files)) {
    await writeAtomically(join(folder, name), `${JSON.stringify(json, null, 2)}\n`);
  }
  return ["model.safetensors", ...Object.keys(files)].map((name) => join(folder, name));
}
