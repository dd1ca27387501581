/** The recurrent encoder of GTS (Xie and Sun 2019): stacked bidirectional GRUs. */
import type * as tf from "@tensorflow/tfjs";
import { sitesOf } from "../batch.ts";
import type { Encoder, Encoding } from "./encoder.ts";
import { bidirectional, bidirectionalLayout, finalStates } from "../layers/bidirectional.ts";
import { TYPICAL } from "../part.ts";
import { dropoutOf, type Pass } from "../pass.ts";
import { atEncoderRate } from "../weights.ts";
import { WORDS, type WordsShape } from "./words.ts";

function encodeRecurrent({ layers }: WordsShape, pass: Pass, embedded: tf.Tensor2D): Encoding {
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

export const RECURRENT: Encoder<WordsShape> = {
  ...WORDS,
  name: "recurrent",
  reads: [...WORDS.reads!, "layers"],
  cost: ({ hiddenSize: d, embeddingSize, layers }) =>
    TYPICAL.tokens * 6 * d * (embeddingSize + d + 3 * d * (layers - 1)),
  async prepare(settings, dataset, callbacks) {
    const { shape, tokenizer } = await WORDS.prepare(settings, dataset, callbacks);
    return { shape: { ...shape, modelType: "recurrent", layers: settings.layers }, tokenizer };
  },
  layout: (shape, d, ranks) => ({
    ...WORDS.layout(shape, d, ranks),
    ...atEncoderRate(bidirectionalLayout({ name: "encoder", layers: shape.layers }, shape.width, d)),
  }),
  encode: encodeRecurrent,
};
