/** An encoder and a decoder together. A model is a description; its weights come with each pass. */
import * as tf from "@tensorflow/tfjs";
import type { Statement } from "../data/problem.ts";
import { beside, stack } from "../tensor/ops/rows.ts";
import { IMPOSSIBLE } from "../tensor/spans.ts";
import { batchOf } from "./batch.ts";
import { type BeamOptions, type Decoded, tidyKeeping } from "./decoders/beam.ts";
import type { Decoder, DecoderShape, Decoding, Path } from "./decoders/decoder.ts";
import { DECODERS } from "./decoders/table.ts";
import type { Encoder, Encoding } from "./encoders/encoder.ts";
import { encoderNamed, type EncoderShape } from "./encoders/table.ts";
import {
  type Example,
  type LabelledExample,
  type QuantityEmbedding,
  quantityRowCount,
  type Target,
  taughtSymbols,
} from "./example.ts";
import { formRows, FORMS } from "./forms.ts";
import type { DecoderName } from "./kinds.ts";
import { NO_NOISE, type Pass } from "./pass.ts";
import { type RankBy, rankerLayout, reranked, RIGHT, verdictScores, WRONG } from "./ranker.ts";
import type { Tokenizer } from "./tokenizer.ts";
import { type Layout, normal, type Weights } from "./weights.ts";

export interface Model extends DecoderShape {
  readonly encoder: EncoderShape;
  readonly decoder: DecoderName;
  readonly ranker: boolean;
  readonly quantityEmbedding: QuantityEmbedding;
  readonly quantityForms?: boolean;
  /** The weights that an idea adds, by their names after `idea.`. */
  readonly ideaWeights?: Readonly<Record<string, IdeaWeight>>;
}

/** Its first values are normal, with this deviation: by default 1/√(its first size) for a matrix, and else 0. */
export interface IdeaWeight {
  readonly shape: readonly number[];
  readonly deviation?: number;
}

function ideaLayout({ ideaWeights = {} }: Model): Layout {
  return Object.fromEntries(
    Object.entries(ideaWeights).map((
      [name, { shape, deviation = shape.length > 1 ? shape[0] ** -0.5 : 0 }],
    ) => [
      `idea.${name}`,
      { ...normal(shape, deviation), kind: "idea" },
    ]),
  );
}

export function encoderOf(model: Model): Encoder<EncoderShape> {
  return encoderNamed(model.encoder.modelType);
}

export function decoderOf(model: Model): Decoder {
  return DECODERS[model.decoder];
}

export function layoutOf(model: Model): Layout {
  const ranks = quantityRowCount(model.quantityEmbedding);
  const encoder = encoderOf(model).layout(model.encoder, model.hiddenSize, ranks);
  const quantity = encoder["encoder.quantity"];
  return {
    ...encoder,
    ...model.quantityForms && { "encoder.form": { ...quantity, shape: [FORMS.length, quantity.shape[1]] } },
    ...decoderOf(model).layout(model),
    ...model.ranker && rankerLayout(model.hiddenSize),
    ...ideaLayout(model),
  };
}

export function parameterCount(model: Model): number {
  return Object.values(layoutOf(model)).reduce((sum, { shape }) => sum + shape.reduce((a, b) => a * b, 1), 0);
}

/** The most tokens that the encoder can read. */
export function tokenCapacity(model: Model): number {
  return encoderOf(model).capacity(model.encoder);
}

/** The statement as the model's encoder takes it. */
export function readExample(model: Model, tokenizer: Tokenizer, statement: Statement): Example {
  const example = encoderOf(model).example(statement, tokenizer, model.quantityEmbedding);
  return model.quantityForms ? { ...example, quantityForms: formRows(statement) } : example;
}

/** A batch that is encoded and ready for decoding. */
export interface Started {
  readonly encoding: Encoding;
  readonly decoding: Decoding;
  /** The ranker's scores for whole expressions: [paths, 2] */
  verdicts(paths: readonly Path[]): tf.Tensor2D;
  /** The tensors that both read. */
  readonly memory: readonly tf.Tensor[];
}

export function startDecoding(model: Model, pass: Pass): Started {
  const encoding = tf.tidy(() => encoderOf(model).encode(model.encoder, pass));
  const decoding = decoderOf(model).start(model, pass, encoding);
  return {
    encoding,
    decoding,
    verdicts: (paths) => verdictScores(pass, decoding, encoding.roots, paths),
    memory: [...decoding.memory, encoding.roots],
  };
}

/** The right symbols of all the examples' decisions: the decoder's, and then the ranker's verdicts. */
export function rightSymbols(examples: readonly LabelledExample[]): Target {
  const verdicts = examples.flatMap(({ judged = [] }) =>
    judged.map(({ isRight }) => [isRight ? RIGHT : WRONG])
  );
  return [...examples.flatMap(({ target }) => target), ...verdicts];
}

/** Each decision's weight, in the order of `rightSymbols`. */
export function decisionWeights(examples: readonly LabelledExample[]): number[] {
  return [
    ...examples.flatMap(({ target, weight = 1 }) => target.map(() => weight)),
    ...examples.flatMap(({ judged = [], weight = 1 }) => judged.map(() => weight)),
  ];
}

/** log p for every symbol at every decision, teacher-forced, in the order of `rightSymbols`: [decisions, symbols] */
export function teacherForced(
  { decoding, verdicts }: Started,
  examples: readonly LabelledExample[],
): tf.Tensor2D {
  const taught = examples.map(({ target }, problem) => ({ problem, symbols: taughtSymbols(target) }));
  const judged = examples.flatMap(({ judged = [] }, problem) =>
    judged.map(({ symbols }) => ({ problem, symbols }))
  );
  const scores = decoding.scores(taught);
  if (judged.length === 0) return tf.logSoftmax(scores);
  const lacking = tf.fill<tf.Rank.R2>([judged.length, scores.shape[1] - 2], IMPOSSIBLE);
  return tf.logSoftmax(stack([scores, beside(verdicts(judged), lacking)]));
}

/** `teacherForced`, from the tokens on. */
export function logProbabilities(model: Model, pass: Pass<LabelledExample>): tf.Tensor2D {
  return tf.tidy(() => teacherForced(startDecoding(model, pass), pass.batch.examples));
}

export interface DecodeOptions extends BeamOptions {
  /** How a model with a ranker orders its beam. Without this the beam keeps the decoder's order. */
  readonly rankBy?: RankBy;
}

/** Each example's best expressions. Every example needs an operand: a quantity, or a constant of the model. */
export async function decode(
  model: Model,
  w: Weights,
  examples: readonly Example[],
  options: DecodeOptions,
): Promise<Decoded[][]> {
  const { beamWidth, top = 1, rankBy } = options;
  const pass = { w, batch: batchOf(examples), noise: NO_NOISE };
  const { decoding, verdicts, memory } = tidyKeeping(() => startDecoding(model, pass), (made) => made.memory);
  try {
    if (!model.ranker || !rankBy) return await decoding.search(options);
    const beams = await decoding.search({ ...options, top: beamWidth });
    return (await reranked(beams, verdicts, rankBy)).map((beam) => beam.slice(0, top));
  } finally {
    tf.dispose([...memory]);
  }
}
