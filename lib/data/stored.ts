/** A stored run's dataset, read by the rules that the run was started with. */
import { InputError } from "../support/errors.ts";
import { DATASET_NAMES, type DatasetChoice, isMixture, loadDataset } from "./datasets.ts";
import type { Callbacks, Dataset } from "./problem.ts";

/** Whether a stored run was made from the dataset with this fingerprint. */
export type IsStored = (fingerprint: string) => boolean | Promise<boolean>;

async function unlessRefused(loading: Promise<Dataset>): Promise<Dataset | null> {
  try {
    return await loading;
  } catch (error) {
    if (error instanceof InputError) return null;
    throw error;
  }
}

/** The dataset as it is read today, unless only the first version of the reading gives a stored run's. */
export async function loadAsStored(
  choice: DatasetChoice,
  callbacks: Callbacks,
  isStored?: IsStored,
): Promise<Dataset> {
  const loading = loadDataset(choice, callbacks);
  if (!isStored || DATASET_NAMES.includes(choice.dataset) || isMixture(choice)) return await loading;
  const present = await unlessRefused(loading);
  if (present && await isStored(present.fingerprint)) return present;
  const first = await unlessRefused(loadDataset({ ...choice, readingVersion: 1 }));
  if (!first || !await isStored(first.fingerprint)) return await loading;
  callbacks.onWarning?.(
    `The run was started when ${choice.dataset} was read by earlier rules, and keeps them. ` +
      `For today's, train into another folder.`,
  );
  return first;
}
