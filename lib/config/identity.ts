/** A run's name: a hash of all that decides its result. */
import { createHash } from "node:crypto";
import { fileName } from "../support/paths.ts";
import { type Config, isOptionKey } from "./config.ts";
import { runOptionsIn } from "./idea_options.ts";
import { partFilesIn } from "./places.ts";

/** Rises whenever a fix changes results, so that old runs are not taken for new ones. */
export const METHOD_REVISION = 1;

/**
 * The settings that every name covers. The data's fingerprint stands for `dataset` and `columns`, so a
 * file can move. `microBatchSize` changes no result. Never add to this list: see `LATER_SETTINGS`.
 */
// deno-fmt-ignore
const FIRST_SETTINGS = [
  "preset", "seed", "fold", "holdOutValidation", "limit", "evalLimit", "maxTokens", "maxNodes", "encoder",
  "quantityEmbedding", "tokens", "minCount", "embeddingSize", "layers", "hiddenSize", "operatorSize",
  "encoderDropout", "dropout", "beamWidth", "variant", "alpha", "pruningRate", "threshold", "idea", "epochs",
  "batchSize", "learningRate", "encoderLearningRate", "warmup", "schedule", "weightDecay", "optimizer",
] as const satisfies readonly (keyof Config)[];

/**
 * Defaults for settings added after the first release. A stored config that lacks one gets its default. A run's
 * name leaves out a setting at its default, so old names stay valid.
 */
export const LATER_SETTINGS: Partial<Config> = {
  encoderLayers: null,
  decoder: "tree",
  normaliseEquations: false,
  ranker: false,
  rankBy: "product",
  loss: "likelihood",
  warmupShare: 0.05,
  clipNorm: null,
  extraDatasets: [],
  validation: null,
  test: null,
  dropOverlap: false,
  distractors: 0,
  initFrom: null,
  initWeights: null,
  ideaFile: null,
  ideaSource: null,
  selection: "last",
  patience: null,
  adapterRank: null,
  quantityForms: false,
  answerCheck: false,
  encoderWeights: null,
  blocks: null,
  encoderSource: null,
  decoderSource: null,
  relatedDistractors: 0,
  typedText: false,
};

/** These say where files are. A hash of what the files hold stands for them in a name. */
const PLACES: readonly (keyof Config)[] = ["extraDatasets", "validation", "test", "initFrom", "ideaFile"];

/** The settings that decide the result, as names and values. */
export function decisiveSettings(config: Config): [string, unknown][] {
  const later = (Object.keys(LATER_SETTINGS) as (keyof Config)[])
    .filter((key) => !PLACES.includes(key) && config[key] !== null)
    .filter((key) => JSON.stringify(config[key]) !== JSON.stringify(LATER_SETTINGS[key]));
  const named: Config = {
    ...config,
    ...Object.fromEntries(partFilesIn(config).map((key) => [key, fileName(config[key])])),
  };
  const options = Object.keys(config).filter(isOptionKey).filter((key) =>
    !runOptionsIn(config).includes(key)
  );
  return [...FIRST_SETTINGS, ...later, ...options.sort()].map((key) => [key, named[key]]);
}

/** Such as `cpu-3f9a1c0b7d2e`, for `config` on the dataset with this fingerprint. */
export function runName(config: Config, fingerprint: string): string {
  const identity = JSON.stringify([METHOD_REVISION, fingerprint, decisiveSettings(config)]);
  return `${config.preset}-${createHash("sha256").update(identity).digest("hex").slice(0, 12)}`;
}
