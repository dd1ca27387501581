/** The workloads that all sides do. */
import type { Dataset } from "../../lib/data/problem.ts";
import type { LabelledExample } from "../../lib/model/example.ts";
import type { Architecture } from "../../lib/model/encoders/pretrained/architecture.ts";
import { QUANTITY } from "../../lib/model/tokenizer.ts";
import { InputError } from "../../lib/support/errors.ts";
import { Random } from "../../lib/support/random.ts";
import { openCheckpoint } from "../../lib/store/checkpoint.ts";
import { designModel, prepareExamples } from "../../lib/training/prepare.ts";
import type { Config } from "../../lib/config/config.ts";
import { resolveConfig } from "../../lib/config/settings.ts";
import type { BatchWorkload } from "./workload.ts";

/** The size of the paper's encoder, and of the preset `bert`'s. Its weights do not change its speed, so they are random. */
const PAPER_ENCODER: Architecture = {
  modelType: "bert",
  vocabulary: 21_128,
  width: 768,
  layers: 12,
  heads: 12,
  feedForward: 3072,
  positions: 512,
  positionOffset: 0,
  types: 2,
  epsilon: 1e-12,
};

/** Random batches, not sorted by length. Past the last example they start again. */
function batchesOf(examples: readonly LabelledExample[], size: number, count: number): LabelledExample[][] {
  const order = new Random("bench").shuffled(examples);
  return Array.from(
    { length: count },
    (_, i) => Array.from({ length: size }, (_, j) => order[(i * size + j) % order.length]),
  );
}

/** The training step of a preset with the recurrent encoder. */
export async function presetWorkload(
  preset: "gts" | "cpu",
  dataset: Dataset,
  rounds: number,
): Promise<BatchWorkload> {
  const config = resolveConfig({ preset }), design = await designModel(config, dataset);
  const { examples } = prepareExamples(config, dataset, design);
  return {
    kind: "step",
    config,
    model: design.model,
    batches: batchesOf(examples, config.batchSize, rounds),
  };
}

/**
 * A step of the config's model on a base-size BERT. As BERT reads a problem, there is a token for each Chinese
 * character or English word, and one at either end.
 */
async function baseSizeWorkload(config: Config, dataset: Dataset, rounds: number): Promise<BatchWorkload> {
  const tokens = dataset.languages.includes("zh") ? "characters" : "words";
  const reading = { ...config, encoder: "recurrent", adapterRank: null, tokens } as const;
  const design = await designModel(reading, dataset);
  const examples = prepareExamples(reading, dataset, design).examples
    .map((example) => ({ ...example, tokens: [0, ...example.tokens, 0] }));
  const model = {
    ...design.model,
    encoder: { ...PAPER_ENCODER, adapterRank: config.adapterRank ?? undefined },
  };
  return { kind: "step", config, model, batches: batchesOf(examples, config.batchSize, rounds) };
}

export function paperWorkload(dataset: Dataset, rounds: number): Promise<BatchWorkload> {
  return baseSizeWorkload(resolveConfig({ preset: "paper" }), dataset, rounds);
}

export function adapterWorkload(dataset: Dataset, rounds: number): Promise<BatchWorkload> {
  return baseSizeWorkload(resolveConfig({ preset: "bert", arm: "plain" }), dataset, rounds);
}

/** The same model and batches, with no adapters and every weight trained. */
export function fullyTuned(workload: BatchWorkload): BatchWorkload {
  const { config, model } = workload, { adapterRank: _, ...encoder } = model.encoder as Architecture;
  return { ...workload, config: { ...config, adapterRank: null }, model: { ...model, encoder } };
}

export const EQUAL_LENGTH = 48;

/** The problem's words, repeated or cut to `EQUAL_LENGTH`. */
function ofEqualLength({ tokens, target }: LabelledExample): LabelledExample {
  const words = tokens.filter((id) => id !== QUANTITY);
  return {
    tokens: Array.from({ length: EQUAL_LENGTH }, (_, i) => words[i % words.length]),
    quantityRows: [],
    target,
  };
}

export async function encoderWorkload(dataset: Dataset, rounds: number): Promise<BatchWorkload> {
  const { model, batches } = await paperWorkload(dataset, rounds);
  const config = resolveConfig({ preset: "paper", arm: "plain" });
  return { kind: "encoder", config, model, batches: batches.map((batch) => batch.map(ofEqualLength)) };
}

/** Problems a round: what `eval` decodes together at GTS's size. */
const BEAM_BATCH = 128;

/** Validation problems, for the model in `checkpoint`. */
export async function beamWorkload(
  dataset: Dataset,
  rounds: number,
  checkpoint: string,
): Promise<BatchWorkload> {
  using file = await openCheckpoint(checkpoint);
  using networks = file.trained.networks;
  const { model } = networks,
    { tokenizer, languages } = file.trained,
    config = { ...file.trained.config, beamWidth: 5 };
  if (!languages.includes(dataset.languages[0])) {
    throw new InputError(
      "The case beam needs a run that was trained on the problems' language. Leave --run out.",
    );
  }
  const { examples } = prepareExamples(config, { ...dataset, train: dataset.validation }, {
    model,
    tokenizer,
  });
  return { kind: "beam", config, model, checkpoint, batches: batchesOf(examples, BEAM_BATCH, rounds) };
}

/** A short version of the workload, by which to choose among PyTorch's set-ups. */
export function trialOf(workload: BatchWorkload, rounds: number): BatchWorkload {
  const { model, batches } = workload, { encoder } = model;
  return {
    ...workload,
    // A transformer's layers take most of the time, and all are alike.
    ...encoder.modelType !== "recurrent" && workload.kind !== "beam" &&
      { kind: "encoder", model: { ...model, encoder: { ...encoder, layers: 2 } } },
    // The best round counts, so all do the same work.
    batches: Array(rounds).fill(batches[0]),
  };
}
