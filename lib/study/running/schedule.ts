/** From a plan to its runs' names, their states and the time that they need. */
import { join, resolve } from "node:path";
import { DownloadError, FormatError, InputError } from "../../support/errors.ts";
import { exists, statOrNull } from "../../support/files.ts";
import type { Config } from "../../config/config.ts";
import { readHistory, readRun } from "../../store/folder.ts";
import { runName } from "../../config/identity.ts";
import { completeConfig } from "../../training/complete.ts";
import { loadSplits } from "../../config/splits.ts";
import { checkPlan, type Plan } from "../plans.ts";
import { PROBES_FILE } from "../../store/probes.ts";
import { findRuns, type Notices } from "../results.ts";
import { labelsOf } from "../variations.ts";
import { estimateRun, wallSeconds } from "./estimate.ts";
import type { Hardware } from "./hardware.ts";

const DAY = 86_400;

export interface PlannedRun {
  name: string;
  /** Such as `scr, alpha 0.05, seed 2`. */
  label: string;
  folder: string;
  config: Config;
  /** `stopped` has a checkpoint to resume from. `ok` and `diverged` are finished. */
  status: "new" | "stopped" | "ok" | "diverged" | "failed";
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

/** The runs that have still to be trained or probed. */
export async function needingWork(runs: readonly PlannedRun[]): Promise<PlannedRun[]> {
  const areProbed = await Promise.all(runs.map(({ folder }) => exists(join(folder, PROBES_FILE))));
  return runs.filter((run, i) => run.status !== "failed" && !(isFinished(run) && areProbed[i]));
}

export async function stateOf(folder: string): Promise<Pick<PlannedRun, "status" | "error">> {
  try {
    const unfinished = await exists(join(folder, "checkpoint.safetensors")) ? "stopped" : "new";
    return { status: (await readRun(folder))?.record.status ?? unfinished, error: null };
  } catch (error) {
    if (error instanceof FormatError) return { status: "failed", error };
    throw error;
  }
}

/** The share of a run's epochs that are still to train. */
async function shareLeft(run: PlannedRun): Promise<number> {
  if (run.status !== "stopped") return isFinished(run) ? 0 : 1;
  try {
    return 1 - (await readHistory(run.folder)).length / run.config.epochs;
  } catch (error) {
    // A run resumes from its checkpoint alone, so the lack of a history is no fault.
    if (error instanceof FormatError) return 1;
    throw error;
  }
}

type Data = { fingerprint: string; problems: number };

/** Reads each split of each dataset once. One that cannot be fetched is left out, unless all are. */
async function dataOf(
  configs: readonly Config[],
  out: string,
  { onStatus, onWarning }: Notices,
): Promise<Map<Config, Data>> {
  const found = new Map<Config, Data>();
  const failures = new Map<string, DownloadError>();
  const warnings = new Set<string>();
  const alike = Map.groupBy(
    configs,
    (c) =>
      JSON.stringify([
        c.dataset,
        c.extraDatasets,
        c.validation,
        c.test,
        c.columns,
        c.fold,
        c.holdOutValidation,
        c.dropOverlap,
        c.limit,
      ]),
  );
  for (const group of alike.values()) {
    if (failures.has(group[0].dataset)) continue;
    try {
      const isStored = async (fingerprint: string): Promise<boolean> =>
        (await Promise.all(group.map((config) => exists(join(out, "runs", runName(config, fingerprint))))))
          .includes(true);
      const callbacks = { onStatus, onWarning: (text: string): unknown => warnings.add(text) };
      const { fingerprint, train } = await loadSplits(
        group[0],
        callbacks,
        await exists(join(out, "runs")) ? isStored : undefined,
      );
      for (const config of group) found.set(config, { fingerprint, problems: train.length });
    } catch (error) {
      if (!(error instanceof DownloadError)) throw error;
      failures.set(group[0].dataset, error);
    }
  }
  for (const [dataset, error] of failures) {
    if (found.size === 0) throw error;
    warnings.add(`The runs on ${dataset} are left out, and their cells will say "not run". ${error.message}`);
  }
  for (const warning of warnings) onWarning?.(warning);
  return found;
}

async function configsOf(plan: Plan): Promise<Config[]> {
  checkPlan("A plan's runner", plan);
  return await Array.fromAsync(plan, completeConfig);
}

/** The name of each of the plan's runs, or null where its dataset cannot be downloaded. */
export async function namesOf(plan: Plan, out: string, notices: Notices): Promise<(string | null)[]> {
  const configs = await configsOf(plan);
  const data = await dataOf(configs, out, notices);
  return configs.map((config) => data.has(config) ? runName(config, data.get(config)!.fingerprint) : null);
}

/** Checks every config, names the runs under `out/runs`, and warns if the unfinished ones would take days. */
export async function schedule(
  plan: Plan,
  out: string,
  hardware: Hardware,
  notices: Notices,
): Promise<Schedule> {
  if ((await statOrNull(out))?.isDirectory === false) {
    throw new InputError(`${out} is a file. Name a folder for the runs.`);
  }
  const configs = await configsOf(plan);
  const data = await dataOf(configs, out, notices);
  const labels = labelsOf(configs);
  const finished = (await findRuns(join(out, "runs"))).map(({ record }) => record);
  const runs = new Map<string, PlannedRun>();
  let measured = true;
  for (const config of configs.filter((config) => data.has(config))) {
    const { fingerprint, problems } = data.get(config)!;
    const name = runName(config, fingerprint);
    const folder = resolve(out, "runs", name);
    const label = labels.get(config)!;
    const estimate = estimateRun(config, problems, hardware, finished);
    measured &&= estimate.measured;
    const run = { name, label, folder, config, ...await stateOf(folder), seconds: estimate.seconds };
    runs.set(name, { ...run, secondsLeft: run.seconds * await shareLeft(run) });
  }

  const left = [...runs.values()].filter((run) => !isFinished(run));
  const seconds = wallSeconds(left.map(timeLeft), hardware.jobs);
  if (seconds > DAY) {
    notices.onWarning?.(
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
