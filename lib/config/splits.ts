import type { Callbacks, Dataset, Problem } from "../data/problem.ts";
import { type IsStored, loadAsStored } from "../data/stored.ts";
import { Random } from "../support/random.ts";
import type { Config } from "./config.ts";

/** The same sample for every seed and arm, so that their scores can be paired. It keeps the problems' order. */
function sample(problems: readonly Problem[], limit: number | null): readonly Problem[] {
  if (limit === null || limit >= problems.length) return problems;
  const chosen = new Set(new Random("sample").shuffled(problems).slice(0, limit));
  return problems.filter((problem) => chosen.has(problem));
}

/**
 * The problems that a run trains on and is scored on. The fingerprint stays the whole dataset's.
 * With `isStored`, a run that was started under earlier reading rules gets the problems that it had.
 */
export async function loadSplits(
  config: Config,
  callbacks: Callbacks = {},
  isStored?: IsStored,
): Promise<Dataset> {
  const dataset = await loadAsStored(config, callbacks, isStored);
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
