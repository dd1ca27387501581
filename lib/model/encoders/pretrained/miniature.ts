import { join } from "node:path";
import { writeAtomically } from "../../../support/files.ts";
import { Random } from "../../../support/random.ts";
import { type TensorSource, writeSafetensors } from "../../../tensor/files/safetensors.ts";
import { countOf } from "../../../tensor/files/weight_file.ts";
import { architectureOf } from "./architecture.ts";
import { bertNormalizer } from "./normalizers.ts";
import { mappingsOf } from "./weights.ts";

/** The words and marks of `texts`, and single letters to spell any other word with. */
function vocabularyOf(texts: readonly string[]): string[] {
  const normalize = bertNormalizer({ clean_text: true, handle_chinese_chars: true, lowercase: true });
  const words = texts.flatMap((text) => normalize(text).match(/\p{L}+|\S/gu) ?? []);
  const letters = [..."abcdefghijklmnopqrstuvwxyz0123456789"].flatMap((letter) => [letter, `##${letter}`]);
  return [...new Set(["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", ...letters, ...words.sort()])];
}

function randomTensor(name: string, shape: readonly number[]): TensorSource {
  const random = new Random("miniature", name);
  const draw = shape.length === 2
    ? () => 0.02 * random.normal()
    : () => Number(name.endsWith("LayerNorm.weight"));
  return {
    name,
    dtype: "F32",
    shape,
    read: () => Promise.resolve(new Float32Array(countOf(shape)).map(draw)),
  };
}

/**
 * Writes a small BERT with random weights and a vocabulary that covers `texts`. The folder stands in for a
 * pretrained encoder where there is no time or network for a real one. The same texts give the same files.
 */
export async function writeMiniatureEncoder(folder: string, texts: readonly string[]): Promise<void> {
  const vocabulary = vocabularyOf(texts);
  const config = {
    model_type: "bert",
    vocab_size: vocabulary.length,
    hidden_size: 32,
    num_hidden_layers: 2,
    num_attention_heads: 2,
    intermediate_size: 64,
    max_position_embeddings: 512,
  };
  const tensors = mappingsOf(architectureOf(config, folder))
    .flatMap(({ parts, shape }) => parts.map((name) => randomTensor(name, shape)));
  await writeSafetensors(join(folder, "model.safetensors"), tensors, { format: "pt" });
  await writeAtomically(join(folder, "vocab.txt"), vocabulary.join("\n") + "\n");
  await writeAtomically(join(folder, "config.json"), JSON.stringify(config, null, 2) + "\n");
}
