import type { Command } from "commander";
import { armsFlag, planCommand, type PlanFlags } from "./study/flags.ts";

export const baselines: Command = planCommand(
  "baselines",
  "Train the paper's 13 baselines, plain, at equal steps and with SCR (Tables 2 and 3).",
  ["--preset tiny --jobs 2", "--dataset math23k --arms equal-steps,scr --dry-run"],
)
  .addOption(armsFlag("plain, equal-steps, scr"))
  .action(async (flags: PlanFlags) => {
    const { carryOut, planBaselines } = await import("./study/carry_out.ts");
    const arms = flags.arms ?? (flags.arm && [flags.arm]);
    await carryOut(flags, (settings) => planBaselines(settings, arms), {
      name: "baselines",
      shows: ["table2", "table3"],
    });
  });
