/** The jobs that both sides do, on Math23k. */
import type { Dataset } from "../../lib/data/problem.ts";
import type { LabelledExample } from "../../lib/model/example.ts";
import type { Architecture } from "../../lib/model/encoders/pretrained/architecture.ts";
import { InputError } from "../../lib/support/errors.ts";
import { Random } from "../../lib/support/random.ts";
import { openCheckpoint } from "../../lib/store/checkpoint.ts";
import { designModel, prepareExamples } from "../../lib/training/prepare.ts";
import { resolveConfig } from "../../lib/config/settings.ts";
import type { BatchJob } from "./job.ts";

/** The size of the paper's encoder. Its weights do not change its speed, so they are random. */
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

export async function gtsJob(dataset: Dataset, rounds: number): Promise<BatchJob> {
  const config = resolveConfig({ preset: "gts" }), design = await designModel(config, dataset);
  const { examples } = prepareExamples(config, dataset, design);
  return {
    kind: "step",
    config,
    model: design.model,
    batches: batchesOf(examples, config.batchSize, rounds),
  };
}

/** As Chinese BERT reads a problem: a token for each character, and one at either end. */
async function paperJobWhere(
  keep: (example: LabelledExample) => boolean,
  dataset: Dataset,
  rounds: number,
): Promise<BatchJob> {
  const config = resolveConfig({ preset: "paper" });
  const design = await designModel({ ...config, encoder: "recurrent", tokens: "characters" }, dataset);
  const examples = prepareExamples(config, dataset, design).examples
    .map((example) => ({ ...example, tokens: [0, ...example.tokens, 0] }));
  const batches = batchesOf(examples.filter(keep), config.batchSize, rounds);
  return { kind: "step", config, model: { ...design.model, encoder: PAPER_ENCODER }, batches };
}

export function paperJob(dataset: Dataset, rounds: number): Promise<BatchJob> {
  return paperJobWhere(() => true, dataset, rounds);
}

export const EQUAL_LENGTH = 48;

export async function encoderJob(dataset: Dataset, rounds: number): Promise<BatchJob> {
  const job = await paperJobWhere(({ tokens }) => tokens.length === EQUAL_LENGTH, dataset, rounds);
  return { ...job, kind: "encoder", config: resolveConfig({ preset: "paper", arm: "plain" }) };
}

/** Problems a round: what `eval` decodes together at GTS's size. */
const BEAM_BATCH = 128;

/** Validation problems, for the model in `checkpoint`. */
export async function beamJob(dataset: Dataset, rounds: number, checkpoint: string): Promise<BatchJob> {
  using file = await openCheckpoint(checkpoint);
  using networks = file.trained.networks;
  const { model } = networks,
    { tokenizer, languages } = file.trained,
    config = { ...file.trained.config, beamWidth: 5 };
  if (model.encoder.modelType !== "recurrent" || !languages.includes("zh")) {
    throw new InputError(
      "The case beam needs a run with the recurrent encoder, trained on Chinese. Leave --run out.",
    );
  }
  const { examples } = prepareExamples(config, { ...dataset, train: dataset.validation }, {
    model,
    tokenizer,
  });
  return { kind: "beam", config, model, checkpoint, batches: batchesOf(examples, BEAM_BATCH, rounds) };
}

/** A small version of the job, by which to choose among builds of PyTorch. */
export function trialOf(job: BatchJob, rounds: number): BatchJob {
  const { model } = job, isRecurrent = model.encoder.modelType === "recurrent";
  const [batch] = job.batches;
  return {
    ...job,
    // A transformer's layers take most of the time, and all are alike.
    ...!isRecurrent && { kind: "encoder", model: { ...model, encoder: { ...model.encoder, layers: 1 } } },
    batches: Array(rounds).fill(batch.slice(0, 16)),
  };
}
