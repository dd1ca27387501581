/** A grid, from its plan to its stored form and its runs. */
import type { Config } from "../../config/config.ts";
import { ideaOptionsIn, unset } from "../../config/idea_options.ts";
import { checkAreRead } from "../../config/parts.ts";
import { resolveConfig, type Settings } from "../../config/settings.ts";
import { checkObject, checkOptions } from "../../support/arguments.ts";
import { InputError } from "../../support/errors.ts";
import { withFiles } from "../../training/complete.ts";
import { storedUnder, withOwnOptions } from "../../training/idea_options.ts";
import { codeAt, configAt, type Grid, type GridValues, pointsOf } from "../grid.ts";
import { type Plan, withSeeds } from "../plans.ts";
import { DEFAULT_OUT } from "../results.ts";
import { type Sweep, sweepOf, writeSweep } from "../sweeps.ts";
import { nameRuns, type NamingOptions } from "./naming.ts";
import { PLAN_OPTIONS, type PlanOptions, runPlan } from "./run_plan.ts";
import type { PlannedRun } from "./schedule.ts";

export interface SweepOptions extends PlanOptions {
  /** By default the settings' own seed. */
  seeds?: readonly number[];
}

/** The config at a point, with what the point's own parent run and idea add. */
async function completeAt(given: Settings, point: GridValues): Promise<Config> {
  const { idea, arm: _, alpha: __, pruningRate: ___, ...others } = point as Settings;
  const settings = await withFiles({
    ...await storedUnder(given, { ...others, ideaFile: idea }),
    ...others,
    ...codeAt(point),
    ..."initFrom" in point && { initWeights: undefined },
  });
  return configAt(settings, point);
}

/** Refuses a setting whose values make no difference: one run would be reported as several. */
function checkEffect(points: readonly { values: GridValues; runs: string[] }[]): void {
  for (const setting of Object.keys(points[0].values)) {
    const byValue = Map.groupBy(points, ({ values }) => JSON.stringify(values[setting]));
    const tried = [...byValue].filter(([, own]) => own.every(({ runs }) => runs.length > 0));
    const byRuns = Map.groupBy(tried, ([, own]) => String(own.map(({ runs }) => runs)));
    const same = [...byRuns.values()].find(({ length }) => length > 1);
    if (!same) continue;
    throw new InputError(
      `In this grid ${setting} gives the same runs at ${same.map(([value]) => value).join(" and at ")}, ` +
        `so there is nothing to compare. Keep one of these values.`,
    );
  }
}

/** The grid's runs, one seed of all before the others, and the sweep that names them. */
export async function layOutSweep(
  given: Settings,
  grid: Grid,
  options: Pick<SweepOptions, "seeds" | "out"> & NamingOptions = {},
): Promise<{ plan: Plan; sweep: Sweep }> {
  checkObject("A sweep", given, "settings and then a grid");
  const base = resolveConfig(await withFiles({ ...given, ...unset(ideaOptionsIn(given)) }));
  const values = pointsOf(grid);
  if ("seed" in grid) {
    throw new InputError(
      "Every point of a grid gets the same seeds. Give them as --seeds, or as the option seeds.",
    );
  }
  const seeds = options.seeds ?? [base.seed];
  const fitted = await withOwnOptions(given, values as Settings[]);
  const configs = await Array.fromAsync(fitted, (point) => completeAt(given, point as GridValues));
  checkAreRead(configs, Object.keys(grid));
  const plan = withSeeds(configs, seeds);
  const named = await nameRuns(plan, options.out ?? DEFAULT_OUT, { ...options, chooses: true });
  const points = values.map((own, i) => ({
    values: own,
    runs: [...new Set(seeds.flatMap((_, seed) => named[seed * values.length + i]?.name ?? []))],
  }));
  checkEffect(points);
  return { plan, sweep: sweepOf(points) };
}

/**
 * Trains what the grid lacks, as `runPlan` does, and stores the grid beside its runs. `exportReport` then writes
 * `sweeps/NAME/sweep.csv`, and the report has its table and plot.
 *
 * ```ts ignore
 * const { sweep, runs } = await runSweep({ preset: "tiny" }, { dropout: [0.1, 0.3] }, { seeds: [1, 2] });
 * ```
 */
export async function runSweep(
  settings: Settings,
  grid: Grid,
  options: SweepOptions = {},
): Promise<{ sweep: Sweep; runs: PlannedRun[] }> {
  checkOptions("runSweep", options, { seeds: "a list", ...PLAN_OPTIONS });
  const { seeds, ...running } = options;
  const { out, reuse, ideas, onStatus } = running;
  const { plan, sweep } = await layOutSweep(settings, grid, { seeds, out, reuse, ideas, onStatus });
  await writeSweep(out ?? DEFAULT_OUT, sweep);
  return { sweep, runs: await runPlan(plan, { study: "sweep", ...running }) };
}
