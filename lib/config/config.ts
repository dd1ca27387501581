/** Everything that decides a run's result. Presets fill it in; `resolveConfig` checks it. */
import { z } from "zod";
import type { OptionValue } from "../model/part.ts";

export const PRESET_NAMES = [
  "smoke",
  "tiny",
  "cpu",
  "gts",
  "graph2tree",
  "deductive",
  "math-en",
  "small-bert",
  "bert",
  "paper",
] as const;
export type PresetName = typeof PRESET_NAMES[number];

export interface Config {
  /** The preset that supplied the settings not given. */
  preset: PresetName;
  seed: number;

  /** A dataset's name or a file's path. */
  dataset: string;
  /** Further datasets or files to train on with it. */
  extraDatasets: string[];
  /** A file to validate on, and one to test on, in place of the datasets' own splits. A name gives that split. */
  validation: string | null;
  test: string | null;
  /** The cross-validation fold to test on, from 0, or null for the dataset's usual split. */
  fold: number | null;
  /** False trains on the validation problems too, as the paper does, and reports no validation score. */
  holdOutValidation: boolean;
  /** Leave validation and test problems out of training. Null does, but for one dataset with splits of its own. */
  dropOverlap: boolean | null;
  /** A file's columns, where their names are not among the common ones. */
  columns: { id?: string; text?: string; equation?: string; answer?: string };
  /** Train on a seeded sample of this many problems. */
  limit: number | null;
  /** Score a seeded sample of this many problems of each split. */
  evalLimit: number | null;
  /** Problems with more tokens are not trained on. */
  maxTokens: number;
  /** The largest expression that is trained on or decoded. */
  maxNodes: number;
  /** The share of training problems that get irrelevant sentences, anew in each epoch. */
  distractors: number;
  /** The share that get harder ones, about the problem's own people and things and in its own units. */
  relatedDistractors: number;
  /** Learn and score each problem as `solve` reads its text, and not by its dataset's conventions. */
  typedText: boolean;

  /** A stored run whose weights and model settings this one starts from. */
  initFrom: string | null;
  /** A hash of those weights. `train` fills it in. */
  initWeights: string | null;
  /** `recurrent`, `graph`, or the hub name or folder of a BERT, DistilBERT, RoBERTa or XLM-R, or a file of the user's. */
  encoder: string;
  /** What stands for a pretrained encoder's files: its commit on the hub, or else their hash. `train` fills it in. */
  encoderWeights: string | null;
  /** Keep only this many of a pretrained encoder's layers, from the first. Null keeps all. */
  encoderLayers: number | null;
  /** Freeze a pretrained encoder's matrices, and train low-rank adapters (LoRA) of this rank. Null trains them all. */
  adapterRank: number | null;
  /** What a quantity's token tells: its rank by value, its position in the text, or nothing. */
  quantityEmbedding: "rank" | "position" | "none";
  /** Our addition: a quantity's token also tells its form and size, such as a percentage below one. */
  quantityForms: boolean;
  /** How the recurrent encoder cuts Chinese text. */
  tokens: "words" | "characters";
  /** The recurrent encoder treats rarer words as unknown. */
  minCount: number;
  /** The width of the recurrent encoder's word embedding. */
  embeddingSize: number;
  /** The recurrent encoder's layers. */
  layers: number;
  /** Blocks on top of the encoder, such as `graph`: their names from the lowest up, joined by `+`. */
  blocks: string | null;
  /** `tree`, or another of those in docs/baselines.md, or a file of the user's. */
  decoder: string;
  /** Where the encoder or the decoder is a file of the user's, a hash of its code. `train` fills them in. */
  encoderSource: string | null;
  decoderSource: string | null;
  /** Learn, and score equations against, each gold expression's normal form. */
  normaliseEquations: boolean;
  /** Train a ranker with the decoder, and let it choose among the beam's expressions. */
  ranker: boolean;
  /** What orders the beam: the ranker's probability alone, or its product with the decoder's. */
  rankBy: "ranker" | "product";
  /** The width of the encoder's output and of the decoder. */
  hiddenSize: number;
  /** The width of the tree decoder's operator embedding, or of the sequence decoder's symbol embedding. */
  operatorSize: number;
  /** Dropout in the encoder. */
  encoderDropout: number;
  /** Dropout in the decoder. */
  dropout: number;
  beamWidth: number;
  /** Our addition: order the beam by how plausible each expression's value is, too. */
  answerCheck: boolean;

  /**
   * `shared`: a network and its pruned sub-network, on one set of weights. `separate`: two networks.
   * `single`: one network, one step a batch. `released`: `shared` as the authors' code does it.
   */
  variant: "shared" | "separate" | "single" | "released";
  /** The weight of the symmetric KL term. */
  alpha: number;
  /** The share of weights that the sub-network drops. */
  pruningRate: number;
  /** One magnitude threshold for all matrices, or one for each. */
  threshold: "global" | "per-matrix";
  /** The name of the user's own change to the method, if the run has one. */
  idea: string | null;
  /** The idea's module, if it has one, and a hash of its code. `train` fills in the name and the hash. */
  ideaFile: string | null;
  ideaSource: string | null;

  /** `margin` is the best symbol's score less the right one's, in place of the likelihood. */
  loss: "likelihood" | "margin";
  epochs: number;
  /** The epoch that is kept and scored: the last, or the best on validation data. */
  selection: "last" | "validation";
  /** Stop after this many epochs with no better validation score. */
  patience: number | null;
  batchSize: number;
  /** Accumulate each batch's gradient over this many problems at a time. It saves memory and changes nothing else. */
  microBatchSize: number | null;
  /** The decoder's peak learning rate. */
  learningRate: number;
  /** The encoder's, or null for the same. */
  encoderLearningRate: number | null;
  /** Batches of linear warm-up, up to `warmupShare` of the run. */
  warmup: number;
  warmupShare: number;
  /** `step`: × 0.1 after a third of the epochs. `linear`: down to 0. `halving`: × 0.5 after each quarter. */
  schedule: "step" | "linear" | "halving" | "constant";
  weightDecay: number;
  /** `adamw` decays the weights directly; `adam` adds an L2 term to the gradient. */
  optimizer: "adamw" | "adam";
  /** Scale the gradient down to at most this norm. Null leaves it. */
  clipNorm: number | null;

  /** An option of one of the model's parts, as `PART.OPTION`, or of the idea, as `idea.OPTION`. */
  [option: OptionKey]: OptionValue | undefined;
}

export type OptionKey = `${string}.${string}`;

export const isOptionKey = (key: string): key is OptionKey => key.includes(".");

const count = (most: number): z.ZodInt => z.int().min(1).max(most);
const share = z.number().min(0).lt(1);
const rate = z.number().positive();
const column = z.string().min(1).optional();
const textOrNull = z.string().min(1).nullable();

/** The settings that every config has. */
export const configSchema = z.strictObject({
  preset: z.enum(PRESET_NAMES),
  seed: z.int().min(0),
  dataset: z.string().min(1),
  extraDatasets: z.array(z.string().min(1)),
  validation: textOrNull,
  test: textOrNull,
  fold: z.int().min(0).max(4).nullable(),
  holdOutValidation: z.boolean(),
  dropOverlap: z.boolean().nullable(),
  columns: z.strictObject({ id: column, text: column, equation: column, answer: column }),
  limit: z.int().min(1).nullable(),
  evalLimit: z.int().min(1).nullable(),
  maxTokens: count(4096),
  maxNodes: count(255),
  distractors: z.number().min(0).max(1),
  relatedDistractors: z.number().min(0).max(1),
  typedText: z.boolean(),
  initFrom: textOrNull,
  initWeights: textOrNull,
  encoder: z.string().min(1),
  encoderWeights: textOrNull,
  encoderLayers: count(128).nullable(),
  adapterRank: count(1024).nullable(),
  quantityEmbedding: z.enum(["rank", "position", "none"]),
  quantityForms: z.boolean(),
  tokens: z.enum(["words", "characters"]),
  minCount: z.int().min(1),
  embeddingSize: count(4096),
  layers: count(12),
  blocks: textOrNull,
  decoder: z.string().min(1),
  encoderSource: textOrNull,
  decoderSource: textOrNull,
  normaliseEquations: z.boolean(),
  ranker: z.boolean(),
  rankBy: z.enum(["ranker", "product"]),
  hiddenSize: count(4096),
  operatorSize: count(4096),
  encoderDropout: share,
  dropout: share,
  beamWidth: count(1000),
  answerCheck: z.boolean(),
  variant: z.enum(["shared", "separate", "single", "released"]),
  alpha: z.number().min(0),
  pruningRate: share,
  threshold: z.enum(["global", "per-matrix"]),
  idea: textOrNull,
  ideaFile: textOrNull,
  ideaSource: textOrNull,
  loss: z.enum(["likelihood", "margin"]),
  epochs: count(10_000),
  selection: z.enum(["last", "validation"]),
  patience: count(10_000).nullable(),
  batchSize: count(4096),
  microBatchSize: count(4096).nullable(),
  learningRate: rate,
  encoderLearningRate: rate.nullable(),
  warmup: z.int().min(0),
  warmupShare: share,
  schedule: z.enum(["step", "linear", "halving", "constant"]),
  weightDecay: z.number().min(0),
  optimizer: z.enum(["adamw", "adam"]),
  clipNorm: rate.nullable(),
}) satisfies z.ZodType<Config>;

/** A config as a run stores it. Its options are as they were, whether or not their parts are at hand. */
export const storedConfigSchema: z.ZodType<Config> = configSchema
  .catchall(z.union([z.string(), z.number(), z.boolean(), z.null()]))
  .refine((config) => Object.keys(config).every((key) => key in configSchema.shape || isOptionKey(key)), {
    error: "It has an unknown setting",
  }) as z.ZodType<Config>;
