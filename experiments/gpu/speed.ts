/** What `check-gpu` times. All of it uses the bundled problems and random weights. */
import { resolveConfig } from "../../lib/config/settings.ts";
import { loadSplits } from "../../lib/config/splits.ts";
import type { Card } from "../../lib/tensor/backend.ts";
import { race } from "../bench/race.ts";
import { describe, timingOf, trafficOf } from "../bench/result.ts";
import { runBench } from "../bench/run.ts";
import { OURS, type Side } from "../bench/sides.ts";
import type { BatchWorkload } from "../bench/workload.ts";
import { paperWorkload } from "../bench/workloads.ts";

const ROUNDS = 9;

export async function benchmark(python: string | undefined): Promise<string> {
  const options = { rounds: ROUNDS, gpu: true, alone: !python, python, dataset: "bundled" };
  const result = await runBench(["paper-step", "adapter-step", "gts-step", "cpu-step"], options);
  return `on the bundled problems\n\n${describe(result).join("\n")}`;
}

/** The workload's batches with and without gradient clipping, in turn. The first round warms up. */
export async function compareClipping(
  workload: BatchWorkload,
  card: Pick<Card, "precision">,
  side: Side = OURS,
): Promise<string> {
  const clipped = { ...workload, config: { ...workload.config, clipNorm: 1 } };
  const conditions = { threads: 1, cardPrecision: card.precision };
  const outcomes = await race(
    [{ ...side, workload: clipped }, side],
    workload,
    workload.batches.length,
    conditions,
  );
  const [withClipping, without] = outcomes.map((outcome) => {
    const timed = { ...outcome, replies: outcome.replies.slice(1) };
    return `${(1000 * timingOf(timed).seconds.median).toFixed(0)} ms and ${
      trafficOf(timed)!.launches
    } launches`;
  });
  return `a batch of the ${workload.config.preset} preset takes ${withClipping} with clipping, and ${without} without`;
}

/** Clipping sums the squares of every gradient, which are a step's longest sums. */
export async function timeClipping(card: Card): Promise<string> {
  const dataset = await loadSplits(resolveConfig({ dataset: "bundled" }));
  return await compareClipping(await paperWorkload(dataset, ROUNDS + 1), card);
}
