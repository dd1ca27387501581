/** An encoder and a decoder together. A model is a description; its weights come with each pass. */
import * as tf from "@tensorflow/tfjs";
import type { Statement } from "../data/problem.ts";
import { batchOf } from "./batch.ts";
import { type BeamOptions, type Decoded, tidyKeeping } from "./decoders/beam.ts";
import type { Decoder, DecoderShape, Decoding } from "./decoders/decoder.ts";
import { DECODERS } from "./decoders/table.ts";
import type { Encoder } from "./encoders/encoder.ts";
import { encoderNamed, type EncoderShape } from "./encoders/table.ts";
import {
  type Example,
  type LabelledExample,
  type QuantityEmbedding,
  quantityRowCount,
  type Target,
  taughtSymbols,
} from "./example.ts";
import type { DecoderName } from "./kinds.ts";
import { NO_NOISE, type Pass } from "./pass.ts";
import type { Tokenizer } from "./tokenizer.ts";
import type { Layout, Weights } from "./weights.ts";

export interface Model extends DecoderShape {
  readonly encoder: EncoderShape;
  readonly decoder: DecoderName;
  readonly quantityEmbedding: QuantityEmbedding;
}

export function encoderOf(model: Model): Encoder<EncoderShape> {
  return encoderNamed(model.encoder.modelType);
}

export function decoderOf(model: Model): Decoder {
  return DECODERS[model.decoder];
}

export function layoutOf(model: Model): Layout {
  return {
    ...encoderOf(model).layout(model.encoder, model.hiddenSize, quantityRowCount(model.quantityEmbedding)),
    ...decoderOf(model).layout(model),
  };
}

export function parameterCount(model: Model): number {
  return Object.values(layoutOf(model)).reduce((sum, { shape }) => sum + shape.reduce((a, b) => a * b), 0);
}

/** The most tokens that the encoder can read. */
export function tokenCapacity(model: Model): number {
  return encoderOf(model).capacity(model.encoder);
}

/** The statement as the model's encoder takes it. */
export function readExample(model: Model, tokenizer: Tokenizer, statement: Statement): Example {
  return encoderOf(model).example(statement, tokenizer, model.quantityEmbedding);
}

/** Encodes the batch, ready for decoding. */
export function startDecoding(model: Model, pass: Pass): Decoding {
  const encoding = tf.tidy(() => encoderOf(model).encode(model.encoder, pass));
  return decoderOf(model).start(model, pass, encoding);
}

/** The right symbols of all the examples' decisions, in the order of `logProbabilities`. */
export function rightSymbols(examples: readonly LabelledExample[]): Target {
  return examples.flatMap(({ target }) => target);
}

/** log p for every symbol at every decision of the batch, teacher-forced: [decisions, symbols] */
export function logProbabilities(model: Model, pass: Pass<LabelledExample>): tf.Tensor2D {
  const paths = pass.batch.examples.map(({ target }, problem) => ({
    problem,
    symbols: taughtSymbols(target),
  }));
  return tf.tidy(() => tf.logSoftmax(startDecoding(model, pass).scores(paths)));
}

/** Each example's likeliest expressions. Every example needs an operand: a quantity, or a constant of the model. */
export async function decode(
  model: Model,
  w: Weights,
  examples: readonly Example[],
  options: BeamOptions,
): Promise<Decoded[][]> {
  const pass = { w, batch: batchOf(examples), noise: NO_NOISE };
  const decoding = tidyKeeping(() => startDecoding(model, pass), ({ memory }) => memory);
  try {
    return await decoding.search(options);
  } finally {
    tf.dispose([...decoding.memory]);
  }
}
