/** The word embedding by itself, trained from scratch. The recurrent encoder builds on it, as does a user's own. */
import { buildVocabulary, extendVocabulary, Vocabulary } from "../vocabulary.ts";
import { atEncoderRate, normal } from "../weights.ts";
import type { Encoder } from "./encoder.ts";

export interface WordsShape {
  readonly modelType: "words" | "recurrent";
  readonly vocabulary: number;
  /** The width of the word embedding. */
  readonly width: number;
  /** The recurrent layers above it. */
  readonly layers: number;
}

export const WORDS: Encoder<WordsShape> = {
  name: "words",
  isPretrained: false,
  embeddingSpread: 1,
  reads: ["tokens", "minCount", "embeddingSize"],
  // From scratch, one threshold for all matrices would reflect only their initial scales.
  prefers: { threshold: "per-matrix" },
  cost: () => 0,
  prepare(settings, dataset) {
    const tokenizer = buildVocabulary(dataset.train, settings);
    const shape: WordsShape = {
      modelType: "words",
      vocabulary: tokenizer.words.length,
      width: settings.embeddingSize,
      layers: 0,
    };
    return Promise.resolve({ shape, tokenizer });
  },
  extend({ shape, tokenizer: known }, { minCount }, { train }) {
    const tokenizer = extendVocabulary(known as Vocabulary, train, minCount);
    return { shape: { ...shape, vocabulary: tokenizer.words.length }, tokenizer };
  },
  restoreTokenizer: (saved) => Promise.resolve(new Vocabulary(JSON.parse(saved))),
  capacity: () => Infinity,
  layout: ({ vocabulary, width }, _, ranks) =>
    atEncoderRate({
      "encoder.word": normal([vocabulary, width]),
      "encoder.quantity": normal([ranks, width]),
    }),
  // The block above it reads the embeddings themselves, and gives the real encoding.
  encode: (_, __, embedded) => ({ states: embedded, roots: embedded }),
};
