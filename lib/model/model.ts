/** A model is a description of its parts. Its weights come with each pass. */
import * as tf from "@tensorflow/tfjs";
import type { Statement } from "../data/problem.ts";
import { batchOf } from "./batch.ts";
import type { Block } from "./blocks/block.ts";
import { type BeamOptions, type Decoded, tidyKeeping } from "./decoders/beam.ts";
import type { Decoder, DecoderShape, Decoding, Path } from "./decoders/decoder.ts";
import { embed, type Encoder, type Encoding } from "./encoders/encoder.ts";
import { encoderOfShape, type EncoderShape } from "./encoders/table.ts";
import {
  type Example,
  exampleOf,
  type LabelledExample,
  type QuantityEmbedding,
  quantityRowCount,
} from "./example.ts";
import { formRows, FORMS } from "./forms.ts";
import { goldHead, type Outputs } from "./outputs.ts";
import type { Part, Shape } from "./part.ts";
import { NO_NOISE, type Pass } from "./pass.ts";
import { type RankBy, rankerLayout, reranked, verdictScores, withVerdicts } from "./ranker.ts";
import { blockNamed, decoderNamed } from "./stack.ts";
import type { Tokenizer } from "./tokenizer.ts";
import { type Layout, normal, type Weights } from "./weights.ts";

/** As a checkpoint stores it. */
export interface Model extends DecoderShape {
  readonly encoder: EncoderShape;
  /** The names of the blocks on top of the encoder, from the lowest up. */
  readonly blocks?: readonly string[];
  readonly decoder: string;
  /** By a part's name: its options, and what its `prepare` gave. */
  readonly parts?: Readonly<Record<string, Pick<Shape, "options" | "data">>>;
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
  return encoderOfShape(model.encoder);
}

export function blocksOf({ blocks = [] }: Model): Block[] {
  return blocks.map(blockNamed);
}

export function decoderOf(model: Model): Decoder {
  return decoderNamed(model.decoder);
}

/** Loads what the model's parts need for reading a problem. */
export async function loadParts(model: Model): Promise<void> {
  for (const part of [...blocksOf(model), decoderOf(model)]) await part.load?.();
}

/** The sizes that one of the model's parts is built to. */
export function shapeOf(model: Model, { name }: Part): Shape {
  const { hiddenSize, operatorSize, constants, encoder } = model;
  const { options = {}, data } = model.parts?.[name] ?? {};
  return {
    hiddenSize,
    embeddingWidth: encoder.width,
    embeddingSpread: encoderOf(model).embeddingSpread,
    operatorSize,
    constants,
    options,
    data,
  };
}

export function layoutOf(model: Model): Layout {
  const ranks = quantityRowCount(model.quantityEmbedding);
  const encoder = encoderOf(model).layout(model.encoder, model.hiddenSize, ranks);
  const quantity = encoder["encoder.quantity"];
  return {
    ...encoder,
    ...model.quantityForms && { "encoder.form": { ...quantity, shape: [FORMS.length, quantity.shape[1]] } },
    ...Object.assign(
      {},
      ...[...blocksOf(model), decoderOf(model)].map((part) => part.layout(shapeOf(model, part))),
    ),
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

/** The statement as the model takes it, with the features that its parts ask for. */
export function readExample(model: Model, tokenizer: Tokenizer, statement: Statement): Example {
  const example = exampleOf(statement, tokenizer, model.quantityEmbedding);
  const features = [...blocksOf(model), decoderOf(model)].filter((part) => part.features).map((part) => {
    const reading = { statement, tokens: example.tokens, tokenizer, data: shapeOf(model, part).data };
    return [part.name, part.features!(reading)];
  });
  return {
    ...example,
    ...model.quantityForms && { quantityForms: formRows(statement) },
    ...features.length > 0 && { features: Object.fromEntries(features) },
  };
}

/** The tokens' embeddings, through the encoder and then through each block. */
export function encode(model: Model, pass: Pass): Encoding {
  return tf.tidy(() => {
    const blocks = blocksOf(model);
    let embedded = embed(pass); // [tokens, e]
    for (const block of blocks) {
      if (block.embed) embedded = embedded.add(block.embed(shapeOf(model, block), pass));
    }
    let encoding = encoderOf(model).encode(model.encoder, pass, embedded);
    for (const block of blocks) {
      encoding = block.encode?.(shapeOf(model, block), pass, encoding, embedded) ?? encoding;
    }
    return encoding;
  });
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
  const encoding = encode(model, pass), decoder = decoderOf(model);
  const decoding = decoder.start(shapeOf(model, decoder), pass, encoding);
  return {
    encoding,
    decoding,
    verdicts: (paths) => verdictScores(pass, decoding, encoding.roots, paths),
    memory: [...decoding.memory, encoding.roots],
  };
}

/** The teacher-forced pass that training takes: the decoder's heads and losses, the ranker's, and then the blocks'. */
export function forward(
  model: Model,
  pass: Pass<LabelledExample>,
  { encoding, decoding, verdicts }: Started = startDecoding(model, pass),
): Outputs {
  const { batch } = pass;
  const own = decoding.outputs?.(batch) ?? { heads: [goldHead(batch, decoding)], losses: [] };
  const further = blocksOf(model).map((block) =>
    block.outputs?.(shapeOf(model, block), pass, encoding, own.heads[0]) ?? {}
  );
  return {
    heads: [
      ...model.ranker ? withVerdicts(own.heads, batch, verdicts) : own.heads,
      ...further.flatMap(({ heads = [] }) => heads),
    ],
    losses: [...own.losses, ...further.flatMap(({ losses = [] }) => losses)],
  };
}

/** log p for every symbol at each of the decoder's decisions along the gold expressions: [decisions, symbols] */
export function logProbabilities(model: Model, pass: Pass<LabelledExample>): tf.Tensor2D {
  return tf.tidy(() => goldHead(pass.batch, startDecoding(model, pass).decoding).logP);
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
