/** A trained transformer as the folder that Python's `transformers` loads. */
import { join } from "node:path";
import { writeAtomically } from "../../../support/files.ts";
import { type HostTensor, type TensorSource, writeSafetensors } from "../../../tensor/files/safetensors.ts";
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

/** `tokenizer.json` with a token `[NUM0]`, `[NUM1]`, … for each row of the quantity embedding, from the id `size`. */
function hubTokenizer(recipe: Recipe, size: number, ranks: number): object {
  const plain = { single_word: false, lstrip: false, rstrip: false, normalized: false, special: true };
  const quantities = Array.from(
    { length: ranks },
    (_, row) => ({ id: size + row, content: `[NUM${row}]`, lstrip: true }),
  );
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

/** `read` gives a weight by the kit's name. It returns the paths that it wrote. */
export async function writeHubFolder(
  folder: string,
  architecture: Architecture,
  { recipe, size }: { recipe: Recipe; size: number },
  read: (name: string) => Promise<HostTensor>,
): Promise<string[]> {
  const { width } = architecture;
  const quantities = await read("encoder.quantity");
  const [ranks] = quantities.shape;

  /** The tokenizer's rows, and then the quantities'. Rows that no token has are left out. */
  async function words(): Promise<Float32Array> {
    const rows = new Float32Array((size + ranks) * width);
    rows.set((await read("encoder.word")).data.subarray(0, size * width));
    rows.set(quantities.data, size * width);
    return rows;
  }
  const tensors = mappingsOf(architecture).flatMap(({ name, parts, shape, transposed }) =>
    parts.map((part, i): TensorSource => {
      if (name === "encoder.word") {
        return { name: part, dtype: "F32", shape: [size + ranks, width], read: words };
      }
      async function readPart(): Promise<HostTensor["data"]> {
        const { data } = transposed ? transpose(await read(name)) : await read(name);
        return data.subarray(i * data.length / parts.length, (i + 1) * data.length / parts.length);
      }
      return { name: part, dtype: "F32", shape, read: readPart };
    })
  );
  await writeSafetensors(join(folder, "model.safetensors"), tensors, { format: "pt" });

  const pad = recipe.added_tokens.find(({ content }) => /^(\[PAD\]|<pad>)$/.test(content));
  const files = {
    "config.json": hubConfig(architecture, size + ranks, pad?.id ?? 0),
    "tokenizer.json": hubTokenizer(recipe, size, ranks),
    // This class takes tokenizer.json as it is. A family's own would rebuild it from defaults.
    "tokenizer_config.json": { tokenizer_class: "PreTrainedTokenizerFast", pad_token: pad?.content },
  };
  for (const [name, json] of Object.entries(files)) {
    await writeAtomically(join(folder, name), `${JSON.stringify(json, null, 2)}\n`);
  }
  return ["model.safetensors", ...Object.keys(files)].map((name) => join(folder, name));
}
