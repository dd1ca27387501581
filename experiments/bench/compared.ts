/** The cases that have a PyTorch peer. */
import { parameterCount } from "../../lib/model/model.ts";
import { KitError } from "../../lib/support/errors.ts";
import { usefulFlops } from "./arithmetic.ts";
import type { Context } from "./context.ts";
import type { BatchJob } from "./job.ts";
import { beamJob, encoderJob, EQUAL_LENGTH, gtsJob, paperJob, trialOf } from "./jobs.ts";
import { type Outcome, race } from "./race.ts";
import { compare, type Findings, spreadOf } from "./result.ts";
import { OURS, type Side } from "./sides.ts";

const TRIAL_ROUNDS = 3;

async function fastestPeer(context: Context, job: BatchJob): Promise<Side> {
  const peers = await context.peers();
  if (peers.length === 1) return peers[0];
  const outcomes = await race(peers, trialOf(job, TRIAL_ROUNDS), TRIAL_ROUNDS, context.options.threads);
  const best = outcomes.map(({ replies }) => Math.min(...replies.map(({ seconds }) => seconds)));
  return peers[best.indexOf(Math.min(...best))];
}

/** Ours against the fastest build of PyTorch. The first round warms up and is left out. */
async function duel<T>(
  context: Context,
  job: BatchJob,
): Promise<[ours: Outcome<T>, peer: Outcome<T>, note: string]> {
  const peer = await fastestPeer(context, job);
  const outcomes = await race<T>([OURS, peer], job, job.batches.length, context.options.threads);
  const [ours, theirs] = outcomes.map((outcome) => ({ ...outcome, replies: outcome.replies.slice(1) }));
  return [ours, theirs, `The peer is ${peer.name}.`];
}

function trainingCase(
  jobOf: typeof gtsJob,
  what: (job: BatchJob) => string,
): (context: Context) => Promise<Findings> {
  return async (context) => {
    const job = await jobOf(await context.math23k(), context.options.rounds + 1);
    const [ours, peer, note] = await duel<number | null>(context, job);
    if (ours.replies.some(({ result }) => result === null)) {
      throw new KitError("Our loss was not finite, so its time means nothing.");
    }
    const gflops =
      spreadOf(ours.replies.map(({ seconds }, i) => usefulFlops(job, i + 1) / seconds / 1e9)).median;
    const notes = [`${what(job)}, batch ${job.config.batchSize}: ${gflops.toFixed(0)} useful GFLOP/s.`, note];
    return { ...compare(ours, peer), share: 100 * gflops / context.productGflops!, notes };
  };
}

const sizeOf = ({ model }: BatchJob): string => `${(parameterCount(model) / 1e6).toFixed(1)} M weights`;

export const paperStep = trainingCase(paperJob, (job) => `Both steps of SCR, ${sizeOf(job)}`);
export const encoderStep = trainingCase(
  encoderJob,
  () => `One step of a base-size BERT, ${EQUAL_LENGTH} tokens each`,
);
export const gtsStep = trainingCase(gtsJob, (job) => `One plain step, ${sizeOf(job)}`);

/** Rounding may break a near tie differently. More differences than this mean that the two do different work. */
const LEAST_ALIKE = 0.98;

export async function beam(context: Context): Promise<Findings> {
  const shortRun = {
    preset: "gts",
    limit: 12_800,
    dropout: 0.1,
    encoderDropout: 0.1,
    schedule: "linear",
  } as const;
  const job = await beamJob(
    await context.math23k(),
    context.options.rounds + 1,
    await context.checkpoint(shortRun),
  );
  const [ours, peer, note] = await duel<number[][]>(context, job);
  const [ourTrees, theirTrees] = [ours, peer].map(({ replies }) => replies.flatMap(({ result }) => result));
  const alike = ourTrees.filter((tree, i) => tree.join() === theirTrees[i].join()).length;
  const agreement = `The two sides gave the same tree for ${alike} of ${ourTrees.length} problems`;
  if (alike < LEAST_ALIKE * ourTrees.length) {
    throw new KitError(`${agreement}, so their times cannot be compared.`);
  }
  const nodes = (ourTrees.flat().length / ourTrees.length).toFixed(1);
  const what = `${
    job.batches[0].length
  } problems at width ${job.config.beamWidth}, ${job.config.preset} preset, ${sizeOf(job)}.`;
  return { ...compare(ours, peer), notes: [what, `${agreement}, with ${nodes} nodes on average.`, note] };
}
