/** Finished runs, read from their records. It takes no checkpoint, no dataset and no tensors. */
import { join } from "node:path";
import { withoutPaths } from "../config/places.ts";
import { CALLBACK_OPTIONS, checkOptions } from "../support/arguments.ts";
import { FormatError, InputError } from "../support/errors.ts";
import { exists, statOrNull } from "../support/files.ts";
import { fileName } from "../support/paths.ts";
import { isStored } from "../store/compressed.ts";
import {
  CHECKPOINT,
  compressRun,
  readPredictions,
  readRun,
  writeConfig,
  writeResults,
} from "../store/folder.ts";
import type { Prediction, Run } from "../store/record.ts";
import { type Probes, PROBES_FILE, readProbes, writeProbes } from "../store/probes.ts";
import { pathOf, type RunPath } from "../store/run_path.ts";

/** Where runs and tables go, under the current folder, unless the caller names another place. */
export const DEFAULT_OUT = "results";

/** The subfolder for runs that were copied from elsewhere. They may have no model, so `train` must not find them. */
export const REUSED = "reused";

/** A finished run with all that tables are made from. */
export interface Result extends Run {
  /** By split. */
  predictions: Record<string, Prediction[]>;
  /** Null until the run has been probed. */
  probes: Probes | null;
}

export interface Notices {
  onStatus?: (message: string) => void;
  onWarning?: (message: string) => void;
}

export async function childrenOf(folder: string): Promise<string[]> {
  if (!(await statOrNull(folder))?.isDirectory) return [];
  return (await Array.fromAsync(Deno.readDir(folder), ({ name }) => join(folder, name))).sort();
}

/** Warns of a damaged file and goes on, so that one bad run does not hold back the others. */
export async function unlessDamaged<T>(reading: Promise<T>, { onWarning }: Notices): Promise<T | null> {
  try {
    return await reading;
  } catch (error) {
    if (!(error instanceof FormatError)) throw error;
    onWarning?.(`Left out: ${error.message}`);
    return null;
  }
}

/**
 * The finished runs in `from/runs` and `from/reused`, in `from`'s own subfolders, or `from` itself, each once and by name.
 * It looks no deeper, so `results/reference/runs` never counts as part of `results`.
 */
export async function findRuns(from: string, notices: Notices = {}): Promise<Run[]> {
  const runs = new Map<string, Run>();
  const children = await Array.fromAsync([join(from, "runs"), join(from, REUSED), from], childrenOf);
  for (const folder of [...children.flat(), from]) {
    const run = await exists(join(folder, "record.json"))
      ? await unlessDamaged(readRun(folder), notices)
      : null;
    if (run && !runs.has(run.record.name)) runs.set(run.record.name, run);
  }
  return [...runs.keys()].sort().map((name) => runs.get(name)!);
}

/** The results in a folder such as `results`, or in each of several, such as the folders of a plan's runs. */
export async function readResults(
  from: RunPath | readonly RunPath[],
  notices: Notices = {},
): Promise<Result[]> {
  checkOptions("readResults", notices, CALLBACK_OPTIONS);
  const results = new Map<string, Result>();
  const folders = [from].flat().map(pathOf);
  for (const folder of folders) {
    for (const run of await findRuns(folder, notices)) {
      const predictions = await unlessDamaged(readPredictions(run.folder), notices);
      const probes = await unlessDamaged(readProbes(run.folder), notices);
      if (predictions) results.set(run.record.name, { ...run, predictions, probes });
    }
  }
  if (results.size > 0) return [...results.values()];
  throw new InputError(
    `There is no finished run in ${folders.join(", ")}. Name a run's folder, or one that has runs in it.`,
  );
}

/**
 * Copies the runs into `out/runs` without their checkpoints. What is left holds no problem's text, and no path.
 * A run that is there already stays as it is, though one with no checkpoint is compressed too.
 */
export async function copyRecords(runs: readonly Result[], out: string, compresses = false): Promise<void> {
  for (const { record, history, predictions, probes } of runs) {
    const folder = join(out, "runs", record.name);
    const isThere = await exists(join(folder, "record.json")) || await exists(join(folder, CHECKPOINT));
    if (!isThere) {
      const config = withoutPaths(record.config), data = { ...record.data, name: fileName(record.data.name) };
      await writeConfig(folder, config);
      await writeResults({ folder, record: { ...record, config, data }, history }, predictions);
    }
    const isCopy = !await exists(join(folder, CHECKPOINT)) && !await isStored(join(folder, PROBES_FILE));
    if (probes && isCopy) await writeProbes(folder, probes);
    if (compresses && !await exists(join(folder, CHECKPOINT))) await compressRun(folder);
  }
}
