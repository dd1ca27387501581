/** A grid, from its plan to its stored form and its runs. */
import { resolveConfig, type Settings } from "../../config/settings.ts";
import { checkList } from "../../support/arguments.ts";
import { InputError } from "../../support/errors.ts";
import { withFiles } from "../../training/complete.ts";
import { configAt, type Grid, pointsOf } from "../grid.ts";
import { type Plan, withSeeds } from "../plans.ts";
import { DEFAULT_OUT } from "../results.ts";
import { type Sweep, sweepOf, writeSweep } from "../sweeps.ts";
import { type PlanOptions, runPlan } from "./run_plan.ts";
import { namesOf, type PlannedRun } from "./schedule.ts";

export interface SweepOptions extends PlanOptions {
  /** By default the settings' own seed. */
  seeds?: readonly number[];
}

/** The grid's runs, one seed of all before the others, and the sweep that names them. */
export async function layOutSweep(
  given: Settings,
  grid: Grid,
  options: SweepOptions = {},
): Promise<{ plan: Plan; sweep: Sweep }> {
  const settings = await withFiles(given);
  const base = resolveConfig(settings);
  const points = pointsOf(grid);
  if ("seed" in grid) {
    throw new InputError(
      "Every point of a grid gets the same seeds. Give them as --seeds, or as the option seeds.",
    );
  }
  const { seeds = [base.seed], out = DEFAULT_OUT } = options;
  checkList("The option seeds", seeds, "seeds, such as [1, 2, 3]");
  const plan = withSeeds(points.map((point) => configAt(settings, point)), seeds);
  const names = await namesOf(plan, out, { onStatus: options.onStatus });
  const runsAt = (point: number): string[] =>
    seeds.flatMap((_, seed) => names[seed * points.length + point] ?? []);
  return {
    plan,
    sweep: sweepOf(base, points.map((values, i) => ({ values, runs: [...new Set(runsAt(i))] }))),
  };
}

/**
 * Trains what the grid lacks, as `runPlan` does, and stores the grid beside its runs. `exportReport` then writes
 * `sweep.csv`, and the report has its table and plot.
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
  const { plan, sweep } = await layOutSweep(settings, grid, options);
  await writeSweep(options.out ?? DEFAULT_OUT, sweep);
  return { sweep, runs: await runPlan(plan, options) };
}
