/** The seam to `@xenova/transformers`, mended where its token ids would differ from Python's. */
import { bertNormalizer, type Normalizer, sentencePieceNormalizer } from "./normalizers.ts";
import { type Recipe, type Stage, stepsOf } from "./recipe.ts";

interface Splitter {
  pattern?: RegExp;
  tokenizers?: Splitter[];
  pre_tokenize_text(text: string): string[];
}

/** As much of the library's tokenizer as the kit touches. */
export interface Pipeline {
  normalizer: Normalizer | null;
  added_tokens_regex: RegExp | null;
  pre_tokenizer: Splitter | null;
  model: {
    vocab: (string | undefined)[];
    tokens_to_ids: Map<string, number>;
    unk_token_id?: number;
    trie?: { commonPrefixSearch(text: string): Iterable<string> };
  };
  decoder: { decode(tokens: string[]): string } | null;
  encode(text: string, pair: null, options: { add_special_tokens: boolean }): number[];
}

const NO_STAGES = {
  added_tokens: [],
  normalizer: null,
  pre_tokenizer: null,
  post_processor: null,
  decoder: null,
};

/** JavaScript's `\s`, unlike Python's, has the byte-order mark and lacks U+0085. */
function withUnicodeSpaces({ source, global }: RegExp): RegExp {
  const mend = (escape: string): string =>
    ({ "\\s": "\\p{White_Space}", "\\S": "\\P{White_Space}" })[escape] ?? escape;
  return new RegExp(source.replace(/\\./g, mend), global ? "gu" : "u");
}

const WORD = /\P{White_Space}+/gu;

export async function pipelineOf(recipe: Recipe): Promise<Pipeline> {
  // The browser build has no native code. The other loads an image library that needs an install script, and
  // ONNX Runtime with the system's C++ library, which may be too old for a libtensorflow loaded after it.
  // @ts-types="@xenova/transformers/types/tokenizers.d.ts"
  const { PreTrainedTokenizer } = await import("@xenova/transformers/dist/transformers.js");
  const build = (recipe: Recipe): Pipeline => new PreTrainedTokenizer(recipe, {}) as unknown as Pipeline;
  const normalizerOf = (step: Stage): Normalizer => {
    if (step.type === "BertNormalizer") return bertNormalizer(step);
    if (step.type === "Precompiled") return sentencePieceNormalizer(step);
    return build({ ...NO_STAGES, normalizer: step, model: { type: "WordPiece", vocab: {} } }).normalizer!;
  };

  const pipeline = build(recipe);
  const steps = stepsOf(recipe.normalizer).map(normalizerOf);
  pipeline.normalizer = (text) => steps.reduce((text, step) => step(text), text);

  const { pre_tokenizer: splitter, added_tokens_regex: added, model } = pipeline;
  pipeline.added_tokens_regex = added && withUnicodeSpaces(added);
  for (const step of splitter?.tokenizers ?? (splitter ? [splitter] : [])) {
    if (step.pattern) step.pattern = withUnicodeSpaces(step.pattern);
    if (step.constructor.name === "WhitespaceSplit") {
      step.pre_tokenize_text = (text) => text.match(WORD) ?? [];
    }
  }

  // The library's trie never finds a piece with a character past U+FFFF, such as an emoji.
  if (model.trie) {
    const longest = model.vocab.reduce((most, piece) => Math.max(most, piece?.length ?? 0), 0);
    model.trie = {
      commonPrefixSearch: (text) =>
        Array.from({ length: Math.min(longest, text.length) }, (_, i) => text.slice(0, i + 1))
          .filter((prefix) => model.tokens_to_ids.has(prefix)),
    };
  }
  return pipeline;
}
