import type { Command } from "commander";
import { armsFlag, planCommand, type PlanFlags } from "./study/flags.ts";

export const crossValidate: Command = planCommand(
  "cross-validate",
  "Train and test on each of five folds (Table 2).",
  [
    "--dataset math23k --jobs 2",
    "--preset tiny --dataset problems.csv --arms scr,plain",
  ],
)
  .addOption(armsFlag("the one that the settings give"))
  .action(async (flags: PlanFlags) => {
    const { carryOut, planCrossValidation } = await import("./study/carry_out.ts");
    await carryOut(flags, (settings) => planCrossValidation(settings, flags.arms), {
      name: "cross-validate",
      shows: ["table2"],
    });
  });
