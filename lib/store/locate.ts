/** From the path that a user gives for a run to its model. */
import { join } from "node:path";
import type { Callbacks } from "../data/problem.ts";
import { CALLBACK_OPTIONS } from "../support/arguments.ts";
import { InputError } from "../support/errors.ts";
import { exists, statOrNull } from "../support/files.ts";
import { startBackend } from "../tensor/backend.ts";
import { identify, openCheckpoint, type TrainedModel } from "./checkpoint.ts";
import { checkFiles, CHECKPOINT, readRecord } from "./folder.ts";
import { loadPartsOfRun } from "./part_files.ts";
import { isOver, type Progress } from "./progress.ts";
import { pathOf, type RunPath } from "./run_path.ts";

/** The run's checkpoint, checked against its record if it has one. */
export async function checkpointOf(run: RunPath): Promise<string> {
  const given = pathOf(run);
  const found = await statOrNull(given);
  if (!found) throw new InputError(`There is no run at ${given}. Give the folder that training wrote.`);
  if (found.isFile) return given;
  if (!await exists(join(given, CHECKPOINT))) {
    throw new InputError(
      `${given} holds no ${CHECKPOINT}. Give the folder of a run that has trained and kept its model.`,
    );
  }
  const record = await readRecord(given);
  if (record) await checkFiles(given, record, [CHECKPOINT]);
  return join(given, CHECKPOINT);
}

export interface OpenOptions extends Callbacks {
  /** The files of the run's own encoder or decoder. Naming one lets it run. A file that was named once is remembered. */
  parts?: readonly string[];
}

export const OPEN_OPTIONS = { parts: "a list", ...CALLBACK_OPTIONS } as const;

/** The run's model, on a started backend. It holds tensors until it is disposed. */
export async function openModel(
  run: RunPath,
  callbacks: OpenOptions = {},
): Promise<TrainedModel & { progress: Progress } & Disposable> {
  const path = await checkpointOf(run);
  await loadPartsOfRun((await identify(path)).config, callbacks.parts);
  await startBackend(callbacks);
  using checkpoint = await openCheckpoint(path, callbacks);
  const { trained, progress } = checkpoint;
  if (!isOver(trained.config, progress.history)) {
    callbacks.onWarning?.(
      `The run in ${
        pathOf(run)
      } is unfinished: it has trained for ${progress.history.length} of ${trained.config.epochs} epochs.`,
    );
  }
  return { ...trained, progress, [Symbol.dispose]: () => trained.networks[Symbol.dispose]() };
}
