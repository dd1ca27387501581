/** The cases that have PyTorch peers. */
import type { Dataset } from "../../lib/data/problem.ts";
import { parameterCount } from "../../lib/model/model.ts";
import { InputError, KitError } from "../../lib/support/errors.ts";
import { usefulFlops } from "./arithmetic.ts";
import type { Context } from "./context.ts";
import { type Outcome, race } from "./race.ts";
import { compare, type Findings, type Rival, spreadOf, trafficOf } from "./result.ts";
import { OURS, type Side } from "./sides.ts";
import { entryOf, nameOf, sideOn, trial, type Tried } from "./trial.ts";
import type { BatchWorkload } from "./workload.ts";
import {
  adapterWorkload,
  beamWorkload,
  encoderWorkload,
  EQUAL_LENGTH,
  fullyTuned,
  paperWorkload,
  presetWorkload,
} from "./workloads.ts";

interface Contest<T> {
  /** Ours, and then those of the rivals that ran. */
  outcomes: Outcome<T>[];
  findings: Findings;
}

/**
 * The tuned peer has the first of `ranking`, and the field's the first build with PyTorch's default products.
 * With adapters, our own full fine-tuning takes the field's place.
 */
function rivalsFor(workload: BatchWorkload, ranking: Tried[]): { rivals: Map<Rival, Side>; notes: string[] } {
  const rivals = new Map<Rival, Side>(), notes: string[] = [];
  const best = ranking.at(0), usual = ranking.find(({ products }) => products === "BLAS");
  if (best) {
    rivals.set("tuned", sideOn("tuned", best));
    notes.push(`The tuned peer runs on ${nameOf(best)}.`);
  }
  if (workload.config.adapterRank) rivals.set("full", { ...OURS, workload: fullyTuned(workload) });
  else if (usual && (usual.build.hasTransformers || workload.model.encoder.modelType === "recurrent")) {
    rivals.set("field", sideOn("field", usual));
    notes.push(`The field's runs on ${nameOf(usual)}.`);
  } else if (usual) notes.push("That Python lacks transformers, so the field peer was left out.");
  return { rivals, notes };
}

/** Ours against its rivals. The first round warms up and is left out. */
async function contest<T>(context: Context, workload: BatchWorkload, ranking: Tried[]): Promise<Contest<T>> {
  const { rivals, notes } = rivalsFor(workload, ranking);
  const outcomes =
    (await race<T>([OURS, ...rivals.values()], workload, workload.batches.length, context.conditions))
      .map((outcome) => ({ ...outcome, replies: outcome.replies.slice(1) }));
  const [ours, ...others] = outcomes, traffic = trafficOf(ours);
  if (traffic) {
    const { launches, uploads, reads, onProcessor } = traffic;
    notes.push(
      `A batch makes ${launches} launches, ${uploads} uploads and ${reads} reads, ` +
        `and ${onProcessor} ops go through the processor.`,
    );
  }
  const compared = compare(
    ours,
    Object.fromEntries([...rivals.keys()].map((rival, i) => [rival, others[i]])),
  );
  const entries = ranking.map(entryOf);
  return {
    outcomes,
    findings: { ...compared, peerSetUp: entries.at(0) ?? null, trial: entries, traffic, notes },
  };
}

function trainingCase(
  workloadOf: (dataset: Dataset, rounds: number) => Promise<BatchWorkload>,
  what: (workload: BatchWorkload) => string,
): (context: Context) => Promise<Findings> {
  return async (context) => {
    const workload = await workloadOf(await context.splits(), context.options.rounds + 1);
    const ranking = await trial(await context.setUps(), workload, context.conditions);
    const { outcomes, findings } = await contest<number | null>(context, workload, ranking);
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
export const adapterStep = trainingCase(
  adapterWorkload,
  ({ config }) => `One plain step of a base-size BERT with adapters of rank ${config.adapterRank}`,
);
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

/** For how many problems all the sides gave the same tree. */
function agreementOf(outcomes: readonly Outcome<number[][]>[]): { isEnough: boolean; inWords: string } {
  const [ours, ...peers] = outcomes.map(({ replies }) => replies.flatMap(({ result }) => result));
  const alike = ours.filter((tree, i) => peers.every((trees) => trees[i].join() === tree.join())).length;
  return {
    isEnough: alike >= LEAST_ALIKE * ours.length,
    inWords: `all sides gave the same tree for ${alike} of ${ours.length} problems`,
  };
}

/** A contest in which the sides agree. The peer keeps bfloat16 only if its coarser rounding allows that. */
export async function searchContest(
  context: Context,
  workload: BatchWorkload,
  ranking: Tried[],
): Promise<Contest<number[][]>> {
  const held = await contest<number[][]>(context, workload, ranking);
  if (ranking.length === 0) return held;
  const { isEnough, inWords } = agreementOf(held.outcomes);
  if (isEnough) {
    held.findings.notes.push(`As timed, ${inWords}.`);
    return held;
  }
  if (ranking[0].products !== "bfloat16") throw new KitError(`The times cannot be compared: ${inWords}.`);
  const again = await searchContest(
    context,
    workload,
    ranking.filter(({ products }) => products !== "bfloat16"),
  );
  again.findings.notes.push(
    `With bfloat16 our speed-up was ${held.findings.ratio!.toFixed(2)}×, but ${inWords}, which is too few.`,
  );
  return again;
}

export async function beam(context: Context): Promise<Findings> {
  const checkpoint = await context.checkpoint(SHORT_GTS_RUN);
  const workload = await beamWorkload(await context.splits(), context.options.rounds + 1, checkpoint);
  if (workload.config.adapterRank || workload.config.quantityForms) {
    throw new InputError(
      "The peers cannot search with adapters or the quantities' forms. For beam, leave --run out.",
    );
  }
  const ranking = await trial(await context.setUps(), workload, context.conditions);
  const { outcomes: [ours], findings } = await searchContest(context, workload, ranking);
  const trees = ours.replies.flatMap(({ result }) => result);
  const { config: { beamWidth, preset }, batches: [batch] } = workload;
  const notes = [
    `${batch.length} problems at width ${beamWidth}, ${preset} preset, ${sizeOf(workload)}.`,
    `A tree has ${(trees.flat().length / trees.length).toFixed(1)} nodes on average.`,
  ];
  return { ...findings, notes: [...notes, ...findings.notes] };
}
