import { DATASET_NAMES, type DatasetChoice, isMixture, loadDataset, sourcesOf } from "../data/datasets.ts";
import type { Callbacks, Dataset, Problem } from "../data/problem.ts";
import { contentOf } from "../data/splits.ts";
import { type IsStored, loadAsStored } from "../data/stored.ts";
import { Random } from "../support/random.ts";
import type { Config } from "./config.ts";

/** The same sample for every seed and arm, so that their scores can be paired. It keeps the problems' order. */
function sample(problems: readonly Problem[], limit: number | null): readonly Problem[] {
  if (limit === null || limit >= problems.length) return problems;
  const chosen = new Set(new Random("sample").shuffled(problems).slice(0, limit));
  return problems.filter((problem) => chosen.has(problem));
}

/** The dataset as a stored run had it, if `isStored` knows one, and otherwise by today's rules. */
export async function loadAsStarted(
  choice: DatasetChoice,
  callbacks: Callbacks,
  isStored?: IsStored,
): Promise<Dataset> {
  if (!isStored) return await loadDataset(choice, callbacks);
  const hasContent = async (found: string): Promise<boolean> =>
    await isStored(found) || isStored(contentOf(found));
  const dataset = await loadAsStored(choice, callbacks, hasContent);
  if (await isStored(dataset.fingerprint)) return dataset;
  const fingerprint = contentOf(dataset.fingerprint);
  if (await isStored(fingerprint)) return { ...dataset, fingerprint };

  // Published datasets are read as they always were, but the first release let them overlap one another.
  const areNamed = sourcesOf(choice).every((name) => DATASET_NAMES.includes(name));
  if (!areNamed || !isMixture(choice) && !choice.dropOverlap) return dataset;
  const earlier = await loadDataset({ ...choice, readingVersion: 2 });
  if (!await isStored(earlier.fingerprint)) return dataset;
  callbacks.onWarning?.(
    `The run was started when fewer problems of ${earlier.name} were left out for overlap, and keeps its splits. ` +
      `For today's, train into another folder.`,
  );
  return earlier;
}

/**
 * The problems that a run trains on and is scored on. The fingerprint stays the whole dataset's.
 * With `isStored`, a run that was started under earlier rules gets the problems that it had.
 */
export async function loadSplits(
  config: Config,
  callbacks: Callbacks = {},
  isStored?: IsStored,
): Promise<Dataset> {
  const dataset = await loadAsStarted(config, callbacks, isStored);
  const scored = (problems: readonly Problem[]): readonly Problem[] => sample(problems, config.evalLimit);
  return {
    ...dataset,
    train: sample(dataset.train, config.limit),
    validation: scored(dataset.validation),
    test: scored(dataset.test),
    extraTests: Object.fromEntries(
      Object.entries(dataset.extraTests).map(([name, split]) => [name, scored(split)]),
    ),
  };
}
