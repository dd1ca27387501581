/** The recurrent encoder of GTS (Xie and Sun 2019): stacked bidirectional GRUs. */
import * as tf from "@tensorflow/tfjs";
import { gru } from "../../tensor/ops/gru.ts";
import { beside, gather } from "../../tensor/ops/rows.ts";
import { sitesOf } from "../batch.ts";
import { embed, type Encoder, type Encoding } from "./encoder.ts";
import { exampleOf } from "../example.ts";
import { dropoutOf, type Pass } from "../pass.ts";
import { buildVocabulary, extendVocabulary, Vocabulary } from "../vocabulary.ts";
import { atEncoderRate, dense, denseLayout, type Layout, normal } from "../weights.ts";

export interface RecurrentShape {
  /** The graph encoder is built on this one, and has the same sizes. */
  readonly modelType: "recurrent" | "graph";
  readonly vocabulary: number;
  /** The width of the word embedding. */
  readonly width: number;
  readonly layers: number;
}

const DIRECTIONS = ["forward", "backward"];

function recurrentLayout(
  { vocabulary, width, layers }: RecurrentShape,
  d: number,
  ranks: number,
): Layout {
  const layout = { "encoder.word": normal([vocabulary, width]), "encoder.quantity": normal([ranks, width]) };
  for (let layer = 0; layer < layers; layer++) {
    for (const direction of DIRECTIONS) {
      const name = `encoder.layer${layer}.${direction}`;
      Object.assign(layout, denseLayout(`${name}.input`, layer === 0 ? width : 2 * d, 3 * d, d));
      Object.assign(layout, denseLayout(`${name}.state`, d, 3 * d));
    }
  }
  return atEncoderRate(layout);
}

function encodeRecurrent({ layers }: RecurrentShape, pass: Pass): Encoding {
  const { w, batch: { spans } } = pass;
  const D = dropoutOf(pass, "encoder");
  const tokens = sitesOf(spans);

  function bidirectional(layer: number, below: tf.Tensor2D): tf.Tensor2D[] {
    const x = D(`layer${layer}`, below, tokens);
    return DIRECTIONS.map((direction) =>
      tf.tidy(() => {
        const name = `encoder.layer${layer}.${direction}`;
        const inputs = dense(w, `${name}.input`, x); // [tokens, 3d]
        return gru(
          inputs,
          w(`${name}.state.weight`),
          w(`${name}.state.bias`),
          spans,
          direction === "backward",
        );
      })
    );
  }

  let [forward, backward] = bidirectional(0, embed(pass)); // [tokens, d] each
  for (let layer = 1; layer < layers; layer++) {
    [forward, backward] = bidirectional(layer, beside(forward, backward));
  }

  const firsts = spans.map(({ start }) => start);
  const lasts = spans.map(({ start, count }) => start + count - 1);
  return { states: forward.add(backward), roots: gather(forward, lasts).add(gather(backward, firsts)) };
}

export const RECURRENT: Encoder<RecurrentShape> = {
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
  example: exampleOf,
  layout: recurrentLayout,
  encode: encodeRecurrent,
};
