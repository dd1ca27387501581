/**
 * A model is made of parts: an encoder, any blocks on top of it, and a decoder. Each part says all that there is to
 * know of it, so nothing outside its own folder needs to know its name. docs/architecture.md is the guide.
 */
import type { z } from "zod";
import type { Problem, Statement } from "../data/problem.ts";
import type { Example, QuantityEmbedding } from "./example.ts";
import type { Tokenizer } from "./tokenizer.ts";

/** The settings that only some parts read. A part lists its own in `reads`, and any other is refused. */
export interface PartSettings {
  readonly encoderLayers: number | null;
  readonly adapterRank: number | null;
  readonly tokens: "words" | "characters";
  readonly minCount: number;
  readonly embeddingSize: number;
  readonly layers: number;
  readonly operatorSize: number;
}

/** What a part may know of a run's config. */
export interface ModelSettings extends PartSettings {
  readonly encoder: string;
  readonly hiddenSize: number;
  readonly quantityEmbedding: QuantityEmbedding;
  readonly threshold: "global" | "per-matrix";
  readonly beamWidth: number;
  readonly maxNodes: number;
}

export type OptionValue = string | number | boolean | null;

/** A zod schema for each option, with its `.default(…)`, and a line of help in `.describe(…)`. */
export type OptionSchemas<Options> = { readonly [Name in keyof Options]: z.ZodType<Options[Name]> };

/** One problem, as a part sees it when it works out its features. */
export interface Reading<Data = unknown> {
  readonly statement: Statement;
  /** The encoder's token ids, with `QUANTITY` in each quantity's place. */
  readonly tokens: readonly number[];
  readonly tokenizer: Tokenizer;
  readonly data: Data;
}

/** What every kind of part has. */
export interface Part<Options = object> {
  readonly name: string;
  readonly reads?: readonly (keyof PartSettings)[];
  /** Settings of its own. Users give them as `NAME.OPTION`, and they are part of a run's name. */
  readonly options?: OptionSchemas<Options>;
  /** Defaults that it brings with it, in place of the preset's. */
  readonly prefers?: Partial<ModelSettings>;
  /** The reason to refuse these settings, or false. */
  check?(settings: ModelSettings, options: Options): string | false;
  /** Multiply-adds in a forward pass over a `TYPICAL` problem. They only serve to estimate a run's time. */
  cost(settings: ModelSettings, options: Options): number;
}

export const TYPICAL = { tokens: 40, quantities: 3, nodes: 6 } as const;

/** A block or a decoder. `Data` is what it learns from the training split by counting, as JSON. */
export interface UpperPart<Options = object, Features = unknown, Data = unknown> extends Part<Options> {
  /** Loads what `prepare` and `features` need, such as a tagger. It is awaited before either is called. */
  load?(): Promise<void>;
  /** Called once, for a new model. The checkpoint stores the result. */
  prepare?(train: readonly Problem[], tokenizer: Tokenizer): Data;
  /** What it needs worked out once for each problem, such as a graph. `featuresOf` gives them back. */
  features?(reading: Reading<Data>): Features;
}

/** The sizes that a block or a decoder is built to. */
export interface Shape<Options = object, Data = unknown> {
  /** d, the width of the encoder's output and of the decoder. */
  readonly hiddenSize: number;
  /** e, the width of a token's embedding. */
  readonly embeddingWidth: number;
  /** The deviation of the word embedding's first values. Whatever is added to it should be no larger. */
  readonly embeddingSpread: number;
  readonly operatorSize: number;
  /** The numbers that an expression may use though its problem lacks them. */
  readonly constants: readonly number[];
  readonly options: Options;
  readonly data: Data;
}

/** What the part's `features` gave for this example. */
export function featuresOf<Features>(
  part: { readonly name: string; features?(reading: never): Features },
  example: Example,
): Features {
  return example.features![part.name] as Features;
}
