/** The paper's experiments, each as a list of runs. */
import { foldsOf } from "../data/datasets.ts";
import { InputError } from "../support/errors.ts";
import { didYouMean } from "../support/suggest.ts";
import type { ArmName } from "../config/arms.ts";
import type { Config } from "../config/config.ts";
import { resolveConfig, type Settings } from "../config/settings.ts";
import { ARM_NAMES, asArm, EMBEDDINGS, GRIDS, sweepPoint, type SweptSetting } from "./variations.ts";

/**
 * An experiment: its runs, in the order in which they start. A run that is listed twice is made once.
 *
 * ```ts
 * const plan: Plan = [0, 0.15, 0.3].map((dropout) => ({ preset: "tiny", dropout }));
 * ```
 */
export type Plan = readonly Settings[];

/** The plan once for each seed, so that one seed of everything comes before the others. */
export function withSeeds(plan: Plan, seeds: readonly number[]): Plan {
  return seeds.flatMap((seed) => plan.map((settings) => ({ ...settings, seed })));
}

/** Half of Table 5: a run for each value of `alpha` or `pruningRate`, by default the paper's. */
export function planSweep(
  settings: Settings,
  setting: SweptSetting,
  values: readonly number[] = GRIDS[setting],
): Plan {
  const base = resolveConfig(settings);
  return values.map((value) => sweepPoint(base, setting, value));
}

function armsOf(base: Config, arms: readonly ArmName[]): Config[] {
  return arms.map((arm) => {
    if (ARM_NAMES.includes(arm)) return asArm(base, arm);
    throw new InputError(
      `Unknown arm "${arm}".${didYouMean(arm, ARM_NAMES)} The choices are ${ARM_NAMES.join(", ")}.`,
    );
  });
}

/** Table 4: every arm and control, and the three quantity embeddings. Given `arms`, only those. */
export function planAblation(settings: Settings, arms?: readonly ArmName[]): Plan {
  const base = resolveConfig(settings);
  const embeddings = arms ? [] : EMBEDDINGS.map((quantityEmbedding) => ({ ...base, quantityEmbedding }));
  return [...armsOf(base, arms ?? ARM_NAMES), ...embeddings];
}

/** Table 2's second column: every fold, for the settings' own arm or for each of `arms`. */
export function planCrossValidation(settings: Settings, arms?: readonly ArmName[]): Plan {
  const base = resolveConfig(settings);
  const folds = foldsOf(base.dataset);
  if (folds === 0) {
    throw new InputError(`${base.dataset} has no folds. Cross-validate on another dataset, or on a file.`);
  }
  return (arms ? armsOf(base, arms) : [base])
    .flatMap((config) => Array.from({ length: folds }, (_, fold) => ({ ...config, fold })));
}

/** The runs behind the paper's tables with these numbers. On Math23k, Table 2 has a run on Ape210k too. */
export function planTables(settings: Settings, tables: readonly number[] = [2, 3, 4, 5]): Plan {
  const unknown = tables.find((table) => ![2, 3, 4, 5].includes(table));
  if (unknown !== undefined) {
    throw new InputError(`There is no Table ${unknown}. The tables are 2, 3, 4 and 5.`);
  }

  const base = resolveConfig(settings);
  const of = (table: number, runs: () => Plan): Plan => tables.includes(table) ? runs() : [];
  const headline = (): Plan => armsOf(base, ["scr", "plain"]);
  const ape210k = (): Config => asArm(resolveConfig({ ...settings, dataset: "ape210k", fold: null }), "scr");
  return [
    ...of(2, headline),
    ...of(3, headline),
    ...of(4, () => planAblation(base)),
    ...of(5, () => [...planSweep(base, "alpha"), ...planSweep(base, "pruningRate")]),
    ...of(2, () => foldsOf(base.dataset) > 0 ? planCrossValidation(base, ["scr"]) : []),
    ...of(2, () => base.dataset === "math23k" ? [ape210k()] : []),
  ];
}
