/** Complete settings for each budget. docs/performance.md has measured times, and docs/results.md scores. */
import { ARMS } from "./arms.ts";
import type { Config, PresetName } from "./config.ts";

/** The default. One recent core trains it on Math23k in about half an hour, to about 70% of answers. */
const cpu: Config = {
  preset: "cpu",
  seed: 1,
  dataset: "math23k",
  extraDatasets: [],
  validation: null,
  test: null,
  fold: null,
  holdOutValidation: true,
  dropOverlap: null,
  columns: {},
  limit: null,
  evalLimit: null,
  maxTokens: 512,
  maxNodes: 50,
  distractors: 0,
  relatedDistractors: 0,
  typedText: false,
  initFrom: null,
  initWeights: null,
  encoder: "recurrent",
  encoderWeights: null,
  encoderLayers: null,
  adapterRank: null,
  quantityEmbedding: "rank",
  quantityForms: false,
  tokens: "words",
  minCount: 5,
  embeddingSize: 128,
  layers: 2,
  blocks: null,
  decoder: "tree",
  encoderSource: null,
  decoderSource: null,
  normaliseEquations: false,
  ranker: false,
  rankBy: "product",
  hiddenSize: 128,
  operatorSize: 32,
  encoderDropout: 0.15,
  dropout: 0.15,
  beamWidth: 5,
  answerCheck: false,
  ...ARMS.scr,
  threshold: "per-matrix",
  idea: null,
  ideaFile: null,
  ideaSource: null,
  loss: "likelihood",
  epochs: 11,
  selection: "last",
  patience: null,
  batchSize: 64,
  microBatchSize: null,
  learningRate: 2e-3,
  encoderLearningRate: null,
  warmup: 2000,
  warmupShare: 0.05,
  schedule: "linear",
  weightDecay: 0.1,
  optimizer: "adamw",
  clipNorm: null,
};

/** The quick start and the notebooks: about a minute on a laptop. */
const tiny: Config = {
  ...cpu,
  preset: "tiny",
  dataset: "bundled",
  minCount: 2,
  embeddingSize: 64,
  hiddenSize: 64,
  epochs: 4,
  batchSize: 32,
  learningRate: 4e-3,
  weightDecay: 0.01,
};

/** Tests: a few seconds, and no score worth reading. */
const smoke: Config = {
  ...tiny,
  preset: "smoke",
  limit: 64,
  evalLimit: 24,
  embeddingSize: 16,
  layers: 1,
  hiddenSize: 16,
  operatorSize: 8,
  beamWidth: 2,
  epochs: 2,
  batchSize: 16,
  learningRate: 1e-2,
};

/** The baseline, at the size and with the recipe of Xie and Sun (2019). Published on Math23k: 75.6. */
const gts: Config = {
  ...cpu,
  preset: "gts",
  quantityEmbedding: "none",
  hiddenSize: 512,
  operatorSize: 128,
  encoderDropout: 0.5,
  dropout: 0.5,
  ...ARMS.plain,
  epochs: 80,
  learningRate: 1e-3,
  warmup: 0,
  schedule: "halving",
  weightDecay: 1e-5,
  optimizer: "adam",
};

/** Zhang et al. (2020): GTS's size and recipe, with the graph encoder. Published on Math23k: 77.4. */
const graph2tree: Config = { ...gts, preset: "graph2tree", encoder: "graph" };

/** Wang et al. (2018), with MWPToolkit's settings. Published on Math23k: 66.7. */
const mathEn: Config = {
  ...gts,
  preset: "math-en",
  maxNodes: 30,
  quantityEmbedding: "position",
  decoder: "sequence",
  normaliseEquations: true,
  epochs: 100,
  schedule: "constant",
  weightDecay: 0,
};

/** Jie, Li and Lu (2022), for a GPU. Published on Math23k: 85.1. */
const deductive: Config = {
  ...cpu,
  preset: "deductive",
  encoder: "hfl/chinese-roberta-wwm-ext",
  quantityEmbedding: "none",
  decoder: "deductive",
  hiddenSize: 768,
  encoderDropout: 0.1,
  dropout: 0.1,
  beamWidth: 1,
  ...ARMS.plain,
  threshold: "global",
  epochs: 500,
  batchSize: 30,
  learningRate: 2e-5,
  warmup: 1_000_000,
  warmupShare: 0.1,
  weightDecay: 0.01,
  clipNorm: 1,
};

/** The paper's model and settings, for a GPU. Published on Math23k: 86.8. */
const paper: Config = {
  ...cpu,
  preset: "paper",
  encoder: "hfl/chinese-roberta-wwm-ext",
  hiddenSize: 1024,
  operatorSize: 1024,
  encoderDropout: 0.1,
  dropout: 0.5,
  threshold: "global",
  epochs: 80,
  batchSize: 16,
  learningRate: 5e-5,
  schedule: "step",
  weightDecay: 1e-5,
};

/** The first four layers of a Chinese BERT under a narrow decoder: a night on a laptop. */
const smallBert: Config = {
  ...paper,
  preset: "small-bert",
  encoder: "google-bert/bert-base-chinese",
  encoderLayers: 4,
  hiddenSize: 256,
  operatorSize: 64,
  dropout: 0.1,
  epochs: 4,
  batchSize: 32,
  learningRate: 1.5e-3,
  encoderLearningRate: 1.5e-4,
  schedule: "linear",
};

/** All twelve layers of a Chinese BERT, frozen, with adapters and the quantities' forms. */
const bert: Config = {
  ...smallBert,
  preset: "bert",
  encoderLayers: null,
  adapterRank: 32,
  quantityForms: true,
  hiddenSize: 384,
  encoderDropout: 0.05,
  batchSize: 16,
  learningRate: 1e-3,
  encoderLearningRate: 6e-4,
  weightDecay: 0.01,
};

export const PRESETS: Readonly<Record<PresetName, Readonly<Config>>> = {
  smoke,
  tiny,
  cpu,
  gts,
  graph2tree,
  deductive,
  "math-en": mathEn,
  "small-bert": smallBert,
  bert,
  paper,
};

/** Where a preset treats a dataset in its own way. */
export function datasetSettings(preset: PresetName, dataset: string): Partial<Config> {
  return preset === "paper" && dataset === "ape210k" ? { epochs: 50, maxTokens: 150 } : {};
}
