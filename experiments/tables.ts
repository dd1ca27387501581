import type { Command } from "commander";
import { asCount } from "./cli/command.ts";
import { planCommand, type PlanFlags } from "./study/flags.ts";

export const tables: Command = planCommand(
  "tables",
  "Make the paper's Tables 2 to 6, training whatever they lack.",
  [
    "--preset tiny --jobs 2",
    "--reuse results/reference",
    "4 5 --dataset math23k --seeds 3 --dry-run",
    "--preset paper --slurm --partition gpu --gpus 1 --time 12:00:00",
  ],
)
  .argument(
    "[numbers...]",
    "the tables to make (default: 2 3 4 5 6)",
    (text, earlier: number[] = []) => [...earlier, asCount(text)],
  )
  .action(async (given: number[], flags: PlanFlags) => {
    const { carryOut, planTables, TABLE_NUMBERS } = await import("./study/carry_out.ts");
    const numbers = given.length > 0 ? given : TABLE_NUMBERS;
    await carryOut(
      flags,
      (settings) => planTables(settings, numbers),
      { name: "tables", shows: [...numbers.map((n) => `table${n}`), "equal-steps"] },
    );
  });
