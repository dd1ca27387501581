/** The paper's experiments, each as a list of runs. */
import { foldsOf } from "../data/datasets.ts";
import { InputError } from "../support/errors.ts";
import { didYouMean } from "../support/suggest.ts";
import type { ArmName } from "../config/arms.ts";
import { baselinesIn } from "../config/baselines/choose.ts";
import { BASELINES } from "../config/baselines/table.ts";
import type { Config } from "../config/config.ts";
import { resolveConfig, resolveInPlan, type Settings, SHORTHANDS } from "../config/settings.ts";
import { checkList, checkNoOptions, hasKeys, wrongArgument } from "../support/arguments.ts";
import { type Grid, planGrid } from "./grid.ts";
import { ARM_NAMES, asArm, EMBEDDINGS, GRIDS } from "./variations.ts";

/**
 * An experiment: its runs, in the order in which they start. A run that is listed twice is made once.
 *
 * ```ts
 * const plan: Plan = [0, 0.15, 0.3].map((dropout) => ({ preset: "tiny", dropout }));
 * ```
 */
export type Plan = readonly Settings[];

/** Throws unless `call` was given a plan. */
export function checkPlan(call: string, plan: unknown): void {
  if (Array.isArray(plan) && plan.every((settings) => hasKeys(settings) && !Array.isArray(settings))) return;
  throw wrongArgument(call, 'a plan, which is a list of settings such as [{ preset: "tiny" }]', plan);
}

/** The plan once for each seed, so that one seed of everything comes before the others. */
export function withSeeds(plan: Plan, seeds: readonly number[], ...extra: never[]): Plan {
  checkNoOptions("withSeeds", extra);
  checkPlan("withSeeds", plan);
  checkList("withSeeds", seeds, "seeds after the plan, such as [1, 2, 3]");
  if (seeds.length === 0) throw wrongArgument("withSeeds", "at least one seed", seeds);
  return seeds.flatMap((seed) => plan.map((settings) => ({ ...settings, seed })));
}

/** A run for each value of one setting. For `alpha` and `pruningRate` the values are by default Table 5's. */
export function planSweep<Name extends keyof Settings>(
  settings: Settings,
  setting: Name,
  values?: readonly Settings[Name][],
  ...extra: never[]
): Plan {
  checkNoOptions("planSweep", extra);
  if (typeof setting !== "string") {
    throw wrongArgument("planSweep", 'settings and then the name of one, such as "alpha"', setting);
  }
  const names = [...SHORTHANDS, ...Object.keys(resolveConfig(settings))];
  if (!names.includes(setting) && !setting.startsWith("idea.")) {
    throw new InputError(
      `planSweep takes the name of a setting, such as "alpha" or "pruningRate", but was given "${setting}".${
        didYouMean(setting, names)
      }`,
    );
  }
  const usual: Grid = GRIDS;
  if (values === undefined && !usual[setting]) {
    throw new InputError(`planSweep takes the values to try for ${setting}, as a list after its name.`);
  }
  return planGrid(settings, { [setting]: values ?? usual[setting] } as Grid);
}

function armsOf(base: Config, arms: readonly ArmName[]): Config[] {
  checkList("A plan", arms, 'arms after the settings, such as ["scr", "plain"]');
  return arms.map((arm) => {
    if (ARM_NAMES.includes(arm)) return asArm(base, arm);
    throw new InputError(
      `Unknown arm "${arm}".${didYouMean(arm, ARM_NAMES)} The choices are ${ARM_NAMES.join(", ")}.`,
    );
  });
}

/** Table 4: every arm and control, and the three quantity embeddings. Given `arms`, only those. */
export function planAblation(settings: Settings, arms?: readonly ArmName[], ...extra: never[]): Plan {
  checkNoOptions("planAblation", extra);
  const base = resolveConfig(settings);
  const embeddings = arms ? [] : EMBEDDINGS.map((quantityEmbedding) => ({ ...base, quantityEmbedding }));
  return [...armsOf(base, arms ?? ARM_NAMES), ...embeddings];
}

/** Table 2's second column: every fold, for the settings' own arm or for each of `arms`. */
export function planCrossValidation(settings: Settings, arms?: readonly ArmName[], ...extra: never[]): Plan {
  checkNoOptions("planCrossValidation", extra);
  const base = resolveConfig(settings);
  const folds = foldsOf(base.dataset);
  if (folds === 0) {
    throw new InputError(`${base.dataset} has no folds. Cross-validate on another dataset, or on a file.`);
  }
  return (arms ? armsOf(base, arms) : [base])
    .flatMap((config) => Array.from({ length: folds }, (_, fold) => ({ ...config, fold })));
}

/** The rows of Tables 2 and 3: each of the 13 baselines, or the one that the settings name, in each of `arms`. */
export function planBaselines(
  settings: Settings,
  arms: readonly ArmName[] = ["plain", "equal-steps", "scr"],
  ...extra: never[]
): Plan {
  checkNoOptions("planBaselines", extra);
  const base = resolveConfig(settings);
  if (settings.baseline) return armsOf(base, arms);
  const [part] = baselinesIn(base);
  if (part) {
    throw new InputError(
      `The settings already make ${part.title}, and this plan makes each baseline of a tree model. ` +
        `Leave out the blocks, the decoder and the ranker, or name the baseline to run it by itself.`,
    );
  }
  const models = BASELINES.map(({ name }) => resolveInPlan({ ...settings, baseline: name }));
  return models.flatMap((model) => armsOf(model, arms));
}

export const TABLE_NUMBERS: readonly number[] = [2, 3, 4, 5, 6];

/** The runs behind the paper's tables with these numbers. On Math23k, Table 2 has a run on Ape210k too. */
export function planTables(
  settings: Settings,
  tables: readonly number[] = TABLE_NUMBERS,
  ...extra: never[]
): Plan {
  checkNoOptions("planTables", extra);
  checkList("planTables", tables, "tables' numbers after the settings, such as [2, 3]");
  const unknown = tables.find((table) => !TABLE_NUMBERS.includes(table));
  if (unknown !== undefined) {
    throw new InputError(`There is no Table ${unknown}. The tables are 2, 3, 4, 5 and 6.`);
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
    ...of(6, () => armsOf(base, ["scr"])),
    ...of(2, () => foldsOf(base.dataset) > 0 ? planCrossValidation(base, ["scr"]) : []),
    ...of(2, () => base.dataset === "math23k" ? [ape210k()] : []),
  ];
}
