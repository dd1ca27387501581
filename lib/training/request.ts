/** From what a caller gives to a run's config, data, name and folder. */
import { join, resolve } from "node:path";
import type { Config } from "../config/config.ts";
import { runName } from "../config/identity.ts";
import type { Settings } from "../config/settings.ts";
import { loadSplits } from "../config/splits.ts";
import type { Callbacks, Dataset } from "../data/problem.ts";
import { identify } from "../store/checkpoint.ts";
import { CHECKPOINT, readRecord } from "../store/folder.ts";
import { checkObject } from "../support/arguments.ts";
import { FormatError, InputError } from "../support/errors.ts";
import { exists } from "../support/files.ts";
import { completeConfig } from "./complete.ts";
import type { TrainOptions } from "./events.ts";
import { checkIdea } from "./idea_file.ts";

/** The config of a run with these settings and this idea. */
export function configOf(settings: Settings, idea: TrainOptions["idea"]): Promise<Config> {
  checkObject("train", settings, 'settings, such as { preset: "tiny" }');
  if (typeof idea === "string") return completeConfig({ ...settings, ideaFile: idea, ideaSource: null });
  if (idea === undefined) return completeConfig(settings);
  checkIdea(idea, "An idea");
  return completeConfig({ ...settings, idea: idea.name, ideaFile: null, ideaSource: null });
}

/** The name of the run in `folder`, or null. Damage is reported when the run is opened. */
async function storedName(folder: string): Promise<string | null> {
  const path = join(folder, CHECKPOINT);
  try {
    return (await readRecord(folder))?.name ?? (await exists(path) ? (await identify(path)).name : null);
  } catch (error) {
    if (error instanceof FormatError) return null;
    throw error;
  }
}

/** The run in the folder `out`, or else among the named folders in `runs`. A stored run keeps its reading of a file. */
export async function placeRun(
  config: Config,
  { out, runs = join("results", "runs") }: { out?: string; runs?: string },
  callbacks: Callbacks,
): Promise<{ name: string; dataset: Dataset; folder: string }> {
  const stored = out === undefined ? null : await storedName(out);
  const isStored = (fingerprint: string): boolean | Promise<boolean> =>
    stored ? runName(config, fingerprint) === stored : exists(join(runs, runName(config, fingerprint)));
  const mayBeStored = out === undefined ? await exists(runs) : stored !== null;
  const dataset = await loadSplits(config, callbacks, mayBeStored ? isStored : undefined);
  if (
    (config.selection === "validation" || config.patience !== null) &&
    dataset.validation.every(({ answer }) => answer === null)
  ) {
    throw new InputError(
      `selection and patience need validation problems with answers, and ${dataset.name} has none.`,
    );
  }
  const name = runName(config, dataset.fingerprint);
  return { name, dataset, folder: resolve(out ?? join(runs, name)) };
}
