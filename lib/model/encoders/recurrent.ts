/** The recurrent encoder of GTS (Xie and Sun 2019): stacked bidirectional GRUs. */
import type * as tf from "@tensorflow/tfjs";
import { sitesOf } from "../batch.ts";
import type { Encoder, Encoding } from "./encoder.ts";
import { bidirectional, bidirectionalLayout, finalStates } from "../layers/bidirectional.ts";
import { TYPICAL } from "../part.ts";
import { dropoutOf, type Pass } from "../pass.ts";
import { buildVocabulary, extendVocabulary, Vocabulary } from "../vocabulary.ts";
import { atEncoderRate, type Layout, normal } from "../weights.ts";

export interface RecurrentShape {
  readonly modelType: "recurrent";
  readonly vocabulary: number;
  /** The width of the word embedding. */
  readonly width: number;
  readonly layers: number;
}

function recurrentLayout({ vocabulary, width, layers }: RecurrentShape, d: number, ranks: number): Layout {
  return atEncoderRate({
    "encoder.word": normal([vocabulary, width]),
    "encoder.quantity": normal([ranks, width]),
    ...bidirectionalLayout({ name: "encoder", layers }, width, d),
  });
}

function encodeRecurrent({ layers }: RecurrentShape, pass: Pass, embedded: tf.Tensor2D): Encoding {
  const { w, batch: { spans } } = pass;
  const D = dropoutOf(pass, "encoder"), tokens = sitesOf(spans);
  const top = bidirectional(
    w,
    { name: "encoder", layers },
    embedded,
    spans,
    (layer, x) => D(layer, x, tokens),
  );
  const [forward, backward] = top; // [tokens, d] each
  const [last, first] = finalStates(top, spans);
  return { states: forward.add(backward), roots: last.add(first) };
}

export const RECURRENT: Encoder<RecurrentShape> = {
  name: "recurrent",
  isPretrained: false,
  embeddingSpread: 1,
  reads: ["tokens", "minCount", "embeddingSize", "layers"],
  // From scratch, one threshold for all matrices would reflect only their initial scales.
  prefers: { threshold: "per-matrix" },
  cost: ({ hiddenSize: d, embeddingSize, layers }) =>
    TYPICAL.tokens * 6 * d * (embeddingSize + d + 3 * d * (layers - 1)),
  prepare(settings, dataset) {
    const tokenizer = buildVocabulary(dataset.train, settings);
    const sizes = {
      vocabulary: tokenizer.words.length,
      width: settings.embeddingSize,
      layers: settings.layers,
    };
    return Promise.resolve({ shape: { modelType: "recurrent", ...sizes }, tokenizer });
  },
  extend({ shape, tokenizer: known }, { minCount }, { train }) {
    const tokenizer = extendVocabulary(known as Vocabulary, train, minCount);
    return { shape: { ...shape, vocabulary: tokenizer.words.length }, tokenizer };
  },
  restoreTokenizer: (saved) => Promise.resolve(new Vocabulary(JSON.parse(saved))),
  capacity: () => Infinity,
  layout: recurrentLayout,
  encode: encodeRecurrent,
};
