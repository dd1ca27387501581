/** An encoder and the tree decoder together. A model is a description; its weights come with each pass. */
import * as tf from "@tensorflow/tfjs";
import { batchOf } from "./batch.ts";
import { type BeamOptions, beamSearch, type Decoded } from "./decoders/tree/beam.ts";
import { Decoder, decoderLayout } from "./decoders/tree/decoder.ts";
import { type Example, type LabelledExample, type QuantityEmbedding, quantityRowCount } from "./example.ts";
import { NO_NOISE, type Pass } from "./pass.ts";
import type { Architecture } from "./encoders/pretrained/architecture.ts";
import { encodeRecurrent, recurrentLayout, type RecurrentShape } from "./encoders/recurrent.ts";
import { teacherForce } from "./decoders/tree/teacher_forcing.ts";
import { encodeTransformer, transformerLayout } from "./encoders/transformer.ts";
import type { Layout, Weights } from "./weights.ts";

export interface Model {
  readonly encoder: RecurrentShape | Architecture;
  readonly hiddenSize: number;
  readonly operatorSize: number;
  readonly quantityEmbedding: QuantityEmbedding;
  /** The numbers that an expression may use though its problem lacks them. */
  readonly constants: readonly number[];
}

export function layoutOf(
  { encoder, hiddenSize: d, operatorSize, quantityEmbedding, constants }: Model,
): Layout {
  const ranks = quantityRowCount(quantityEmbedding);
  return {
    ...encoder.modelType === "recurrent"
      ? recurrentLayout(encoder, d, ranks)
      : transformerLayout(encoder, d, ranks),
    ...decoderLayout(d, operatorSize, constants.length),
  };
}

export function parameterCount(model: Model): number {
  return Object.values(layoutOf(model)).reduce((sum, { shape }) => sum + shape.reduce((a, b) => a * b), 0);
}

/** The most tokens that the encoder can read. */
export function tokenCapacity({ encoder }: Model): number {
  return encoder.modelType === "recurrent" ? Infinity : encoder.positions - encoder.positionOffset;
}

/** Encodes the batch, ready for decoding. */
export function decoderFor({ encoder, constants }: Model, pass: Pass): Decoder {
  const encoding = tf.tidy(() =>
    encoder.modelType === "recurrent" ? encodeRecurrent(encoder, pass) : encodeTransformer(encoder, pass)
  );
  return new Decoder(pass, encoding, constants.length);
}

/** log p for every symbol at every node of the batch's targets, teacher-forced: [nodes, symbols] */
export function logProbabilities(model: Model, pass: Pass<LabelledExample>): tf.Tensor2D {
  const targets = pass.batch.examples.map(({ target }) => target);
  return tf.tidy(() => tf.logSoftmax(teacherForce(decoderFor(model, pass), targets).scores));
}

/** Each example's likeliest trees. Every example needs an operand: a quantity, or a constant of the model. */
export function decode(
  model: Model,
  w: Weights,
  examples: readonly Example[],
  options: BeamOptions,
): Promise<Decoded[][]> {
  let decoder!: Decoder;
  tf.tidy(() => (decoder = decoderFor(model, { w, batch: batchOf(examples), noise: NO_NOISE })).memory);
  return beamSearch(decoder, options);
}
