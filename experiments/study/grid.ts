/** What the `sweep` command does with its grid. */
import { ideaOptionsIn } from "../../lib/config/idea_options.ts";
import type { Grid } from "../../lib/study/grid.ts";
import { layOutSweep } from "../../lib/study/running/run_sweep.ts";
import { InputError } from "../../lib/support/errors.ts";
import { note } from "../cli/output.ts";
import { carryOutPlan, settingsAndSeeds } from "./carry_out.ts";
import type { PlanFlags } from "./flags.ts";

export async function carryOutGrid(
  flags: PlanFlags,
  { seed, ...values }: Record<string, unknown[]>,
): Promise<void> {
  const twice = Object.keys(values).find((name) =>
    Object.hasOwn(flags, name) || Object.hasOwn(flags.set ?? {}, name)
  );
  if (twice) {
    throw new InputError(`${twice} has a value of its own and is in the grid too. Leave one of them out.`);
  }
  if (seed && (flags.seeds || Object.keys(values).length === 0)) {
    throw new InputError("Give the seeds once, with --seeds, and at least one other setting with --grid.");
  }
  const { settings, seeds } = await settingsAndSeeds(flags);
  const [option] = ideaOptionsIn(flags.set ?? {});
  if (option && "idea" in values && settings.ideaFile) {
    throw new InputError(
      `The grid replaces the idea that ${option} would be set for. Give it with --grid too.`,
    );
  }
  const { plan, sweep } = await layOutSweep(settings, values as Grid, {
    seeds: seed as number[] ?? seeds,
    out: flags.out,
    reuse: flags.reuse,
    onStatus: note,
    isDry: flags.dryRun,
  });
  await carryOutPlan(flags, { name: "sweep", plan, sweep, shows: ["sweep"] });
}
