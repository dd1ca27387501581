/** From a plan to its runs' states and the time that they need. */
import { join, resolve } from "node:path";
import { FormatError, InputError } from "../../support/errors.ts";
import { exists, statOrNull } from "../../support/files.ts";
import { isLocked } from "../../support/lock.ts";
import type { Config } from "../../config/config.ts";
import { isStored } from "../../store/compressed.ts";
import { CHECKPOINT, readHistory, readRun } from "../../store/folder.ts";
import { runName } from "../../config/identity.ts";
import type { Plan } from "../plans.ts";
import { PROBES_FILE } from "../../store/probes.ts";
import { findRuns, REUSED } from "../results.ts";
import { writePlan } from "../stored_plans.ts";
import { labelsOf, variedIn } from "../variations.ts";
import { estimateRun, wallSeconds } from "./estimate.ts";
import type { Hardware } from "./hardware.ts";
import { nameRuns, type NamingOptions } from "./naming.ts";
import { copyRun } from "./reuse.ts";

const DAY = 86_400;

export interface PlannedRun {
  name: string;
  /** Such as `scr, alpha 0.05, seed 2`. */
  label: string;
  folder: string;
  config: Config;
  /** Set if `inspectPlan` would need a download to work out the name, which then ends in `?`. */
  needsDownload?: true;
  /** `running` is in another process. `stopped` has a checkpoint to resume from. `ok` and `diverged` are finished. */
  status: "new" | "running" | "stopped" | "ok" | "diverged" | "failed";
  /** Why it failed, or null. It is a `KitError` if the kit foresaw the failure. */
  error: Error | null;
  /** An estimate of its whole training time. */
  seconds: number;
  /** The part of `seconds` that was still to train when the plan was made, counted in whole epochs. */
  secondsLeft?: number;
}

export interface Schedule {
  /** Each run once, less those whose dataset could not be downloaded. */
  runs: PlannedRun[];
  /** An estimate of the time until the unfinished runs are done. */
  seconds: number;
  /** Whether the estimate rests on finished runs of the same model, or is only a rough count of arithmetic. */
  measured: boolean;
}

export const isFinished = ({ status }: PlannedRun): boolean => status === "ok" || status === "diverged";

export const timeLeft = ({ seconds, secondsLeft }: PlannedRun): number => secondsLeft ?? seconds;

/** The runs that have still to be trained or probed. A copy of a run's records has no model to probe. */
export async function needingWork(runs: readonly PlannedRun[]): Promise<PlannedRun[]> {
  const areProbed = await Promise.all(
    runs.map(async ({ folder }) =>
      await isStored(join(folder, PROBES_FILE)) || !await exists(join(folder, CHECKPOINT))
    ),
  );
  return runs.filter((run, i) => run.status !== "failed" && !(isFinished(run) && areProbed[i]));
}

export async function stateOf(folder: string): Promise<Pick<PlannedRun, "status" | "error">> {
  try {
    const idle = await exists(join(folder, CHECKPOINT)) ? "stopped" : "new";
    const unfinished = await isLocked(join(folder, ".lock")) ? "running" : idle;
    return { status: (await readRun(folder))?.record.status ?? unfinished, error: null };
  } catch (error) {
    if (error instanceof FormatError) return { status: "failed", error };
    throw error;
  }
}

/** The share of a run's epochs that are still to train. */
async function shareLeft(run: PlannedRun): Promise<number> {
  if (run.status !== "stopped" && run.status !== "running") return isFinished(run) ? 0 : 1;
  try {
    return 1 - (await readHistory(run.folder)).length / run.config.epochs;
  } catch (error) {
    // A run resumes from its checkpoint alone, so the lack of a history is no fault.
    if (error instanceof FormatError) return 1;
    throw error;
  }
}

/**
 * Checks every config, names the runs under `out/runs`, and warns if the unfinished ones would take days. Unless
 * it is dry, it copies the reused runs into `out/reused`, and stores the plan under the name `study`.
 */
export async function schedule(
  plan: Plan,
  out: string,
  hardware: Hardware,
  options: NamingOptions & { study?: string },
): Promise<Schedule> {
  if ((await statOrNull(out))?.isDirectory === false) {
    throw new InputError(`${out} is a file. Name a folder for the runs.`);
  }
  const named = (await nameRuns(plan, out, options)).filter((run) => run !== null);
  const labels = labelsOf(named.map(({ config }) => config));
  const finished = (await findRuns(join(out, "runs"))).map(({ record }) => record);
  const runs = new Map<string, PlannedRun>();
  let measured = true;
  for (const { config, name: known, problems, source } of named) {
    const name = known ?? `${config.preset}-?`;
    const isReused = source !== undefined && !await exists(join(out, "runs", name, "record.json"));
    const folder = resolve(out, isReused ? REUSED : "runs", name);
    const label = labels.get(config)!;
    const { seconds, measured: isMeasured } = estimateRun(config, problems, hardware, finished);
    measured &&= isMeasured;
    if (isReused && !options.isDry) await copyRun(source, folder);
    const state = known
      ? await stateOf(isReused && options.isDry ? source : folder)
      : { status: "new", error: null, needsDownload: true } as const;
    const run = { name, label, folder, config, ...state, seconds };
    runs.set(known ?? runName(config, config.dataset), {
      ...run,
      secondsLeft: seconds * await shareLeft(run),
    });
  }

  if (!options.isDry) {
    const varies = variedIn(named.map(({ config }) => config));
    await writePlan(out, { name: options.study ?? "plan", varies, runs: [...runs.keys()] });
  }

  const left = [...runs.values()].filter((run) => !isFinished(run));
  const seconds = wallSeconds(left.map(timeLeft), hardware.jobs);
  if (seconds > DAY) {
    options.onWarning?.(
      `This plan would take about ${
        (seconds / DAY).toFixed(seconds < 10 * DAY ? 1 : 0)
      } days on this hardware. ` +
        `For less, choose a smaller preset, fewer epochs or fewer seeds, or use ${
          hardware.gpus.length > 0 ? "more GPUs" : "a GPU"
        } or a cluster. ` +
        `It can be stopped and resumed at any time.`,
    );
  }
  return { runs: [...runs.values()], seconds, measured };
}
