/** How long runs will take: a count of their arithmetic, corrected by the times of like runs where there are any. */
import type { Config } from "../../config/config.ts";
import { optionsOf, partsIn } from "../../config/parts.ts";
import type { RunRecord } from "../../store/record.ts";
import { expectsKernels } from "../../tensor/backend.ts";
import type { Hardware } from "./hardware.ts";

/** Multiply-adds a second, in round figures. `portable` is without the fused kernels. The GPU's is a guess. */
const RATES = { core: 30e9, portable: 2e9, gpu: 2e12 };

/** What one forward pass costs however small the model, and what a run costs however short. */
const [PASS_SECONDS, START_SECONDS] = [0.006, 3];

interface Machine {
  threads: number;
  device: string;
  kernels: boolean;
}

function countedSeconds(config: Config, problems: number, { threads, device, kernels }: Machine): number {
  const perProblem = partsIn(config).reduce(
    (sum, part) => sum + part.cost(config, optionsOf(config, part)),
    0,
  );
  // A step costs three forward passes, or two where frozen weights need no gradient. The peer's distribution is one more.
  const step = config.adapterRank === null ? 3 : 2;
  const passes = config.variant === "single" ? step : 2 * (step + (config.alpha > 0 ? 1 : 0));
  // A narrow model gains nothing from more threads.
  const cores = Math.min(threads, Math.max(1, perProblem / 1e8));
  const rate = device === "gpu" ? RATES.gpu : kernels ? RATES.core * cores : RATES.portable;
  const batches = Math.ceil(problems / config.batchSize);
  return START_SECONDS + config.epochs * passes * (problems * perProblem / rate + batches * PASS_SECONDS);
}

/** The seconds for a whole run on `problems` training problems, and whether any of `finished` informed them. */
export function estimateRun(
  config: Config,
  problems: number,
  { threads, gpus }: Hardware,
  finished: readonly RunRecord[],
): { seconds: number; measured: boolean } {
  const device = gpus.length > 0 ? "gpu" : "cpu", kernels = device === "gpu" || expectsKernels();
  const like = finished.filter((run) =>
    run.status === "ok" && run.environment.device === device && run.environment.kernels === kernels &&
    (["encoder", "blocks", "decoder", "ranker", "hiddenSize", "adapterRank"] as const).every((key) =>
      run.config[key] === config[key]
    )
  );
  const total = (seconds: (run: RunRecord) => number): number =>
    like.reduce((sum, run) => sum + seconds(run), 0);
  const correction = like.length === 0 ? 1 : total((run) => START_SECONDS + run.seconds) /
    total((run) => countedSeconds(run.config, run.data.trained, run.environment));
  return {
    seconds: correction * countedSeconds(config, problems, { threads, device, kernels }),
    measured: like.length > 0,
  };
}

/** When the last job ends, if each takes the next run as soon as it is free. */
export function wallSeconds(seconds: readonly number[], jobs: number): number {
  const ends = Array<number>(Math.min(jobs, seconds.length)).fill(0);
  for (const run of seconds) ends[ends.indexOf(Math.min(...ends))] += run;
  return Math.max(0, ...ends);
}
