/** The cases that have PyTorch peers. */
import type { Dataset } from "../../lib/data/problem.ts";
import { parameterCount } from "../../lib/model/model.ts";
import { KitError } from "../../lib/support/errors.ts";
import { usefulFlops } from "./arithmetic.ts";
import type { Context } from "./context.ts";
import { type Outcome, race } from "./race.ts";
import { compare, type Findings, spreadOf, trafficOf } from "./result.ts";
import { type Build, OURS, peerSide } from "./sides.ts";
import type { BatchWorkload } from "./workload.ts";
import {
  beamWorkload,
  encoderWorkload,
  EQUAL_LENGTH,
  paperWorkload,
  presetWorkload,
  trialOf,
} from "./workloads.ts";

const TRIAL_ROUNDS = 4;

async function fastestBuild(context: Context, workload: BatchWorkload): Promise<Build | undefined> {
  const builds = await context.builds();
  if (builds.length < 2) return builds[0];
  const sides = builds.map(({ python }) => peerSide("tuned", python));
  const outcomes = await race(sides, trialOf(workload, TRIAL_ROUNDS), TRIAL_ROUNDS, context.conditions);
  const best = outcomes.map(({ replies }) => Math.min(...replies.map(({ seconds }) => seconds)));
  return builds[best.indexOf(Math.min(...best))];
}

interface Contest<T> {
  /** Ours, the tuned peer's and the field peer's, as far as they ran. */
  outcomes: Outcome<T>[];
  findings: Findings;
}

/** Ours against the peers, on the fastest build of PyTorch. The first round warms up and is left out. */
async function contest<T>(context: Context, workload: BatchWorkload): Promise<Contest<T>> {
  const build = await fastestBuild(context, workload);
  const sides = [OURS], notes: string[] = [];
  if (build) {
    sides.push(peerSide("tuned", build.python));
    notes.push(`The peers run on ${build.name}.`);
    const hasField = build.hasTransformers || workload.model.encoder.modelType === "recurrent";
    if (hasField) sides.push(peerSide("field", build.python));
    else notes.push("It lacks transformers, so the field peer was left out.");
  }
  const outcomes = (await race<T>(sides, workload, workload.batches.length, context.conditions))
    .map((outcome) => ({ ...outcome, replies: outcome.replies.slice(1) }));
  const [ours, tuned, field] = outcomes, traffic = trafficOf(ours);
  if (traffic) {
    const { launches, uploads, reads, onProcessor } = traffic;
    notes.push(
      `A batch makes ${launches} launches, ${uploads} uploads and ${reads} reads, ` +
        `and ${onProcessor} ops go through the processor.`,
    );
  }
  return { outcomes, findings: { ...compare(ours, tuned, field), traffic, notes } };
}

function trainingCase(
  workloadOf: (dataset: Dataset, rounds: number) => Promise<BatchWorkload>,
  what: (workload: BatchWorkload) => string,
): (context: Context) => Promise<Findings> {
  return async (context) => {
    const workload = await workloadOf(await context.splits(), context.options.rounds + 1);
    const { outcomes, findings } = await contest<number | null>(context, workload);
    if (outcomes.some(({ replies }) => replies.some(({ result }) => result === null))) {
      throw new KitError("A loss was not finite, so the times mean nothing.");
    }
    const rates = outcomes[0].replies.map(({ seconds }, i) => usefulFlops(workload, i + 1) / seconds / 1e9);
    const gflops = spreadOf(rates).median;
    const summary = `${what(workload)}, batch ${workload.config.batchSize}: ${
      gflops.toFixed(0)
    } useful GFLOP/s.`;
    return { ...findings, share: 100 * gflops / context.productGflops!, notes: [summary, ...findings.notes] };
  };
}

const sizeOf = ({ model }: BatchWorkload): string => `${(parameterCount(model) / 1e6).toFixed(1)} M weights`;
const bothSteps = (workload: BatchWorkload): string => `Both steps of SCR, ${sizeOf(workload)}`;

export const paperStep = trainingCase(paperWorkload, bothSteps);
export const encoderStep = trainingCase(
  encoderWorkload,
  () => `One step of a base-size BERT, ${EQUAL_LENGTH} tokens each`,
);
export const gtsStep = trainingCase(
  (dataset, rounds) => presetWorkload("gts", dataset, rounds),
  (workload) => `One plain step, ${sizeOf(workload)}`,
);
export const cpuStep = trainingCase((dataset, rounds) => presetWorkload("cpu", dataset, rounds), bothSteps);

/** Rounding may break a near tie differently. More differences than this mean that the sides do different work. */
const LEAST_ALIKE = 0.98;

const SHORT_GTS_RUN = {
  preset: "gts",
  limit: 12_800,
  dropout: 0.1,
  encoderDropout: 0.1,
  schedule: "linear",
} as const;

export async function beam(context: Context): Promise<Findings> {
  const checkpoint = await context.checkpoint(SHORT_GTS_RUN);
  const workload = await beamWorkload(await context.splits(), context.options.rounds + 1, checkpoint);
  const { outcomes, findings } = await contest<number[][]>(context, workload);
  const [ours, ...peers] = outcomes.map(({ replies }) => replies.flatMap(({ result }) => result));
  const { config: { beamWidth, preset }, batches: [batch] } = workload;
  const notes = [
    `${batch.length} problems at width ${beamWidth}, ${preset} preset, ${sizeOf(workload)}.`,
    `A tree has ${(ours.flat().length / ours.length).toFixed(1)} nodes on average.`,
  ];
  if (peers.length > 0) {
    const alike = ours.filter((tree, i) => peers.every((trees) => trees[i].join() === tree.join())).length;
    const agreement = `All sides gave the same tree for ${alike} of ${ours.length} problems`;
    if (alike < LEAST_ALIKE * ours.length) {
      throw new KitError(`${agreement}, so their times cannot be compared.`);
    }
    notes.push(`${agreement}.`);
  }
  return { ...findings, notes: [...notes, ...findings.notes] };
}
