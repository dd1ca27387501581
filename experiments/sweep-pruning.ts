import type { Command } from "commander";
import { planCommand, valuesFlag } from "./study/flags.ts";
import { sweepOf } from "./study/sweep.ts";

export const sweepPruning: Command = planCommand(
  "sweep-pruning",
  "Train at several pruning rates (Table 5).",
  [
    "--preset tiny",
    "--dataset math23k --values 0.2,0.5,0.8 --dry-run",
  ],
).addOption(valuesFlag("0.1 to 0.5")).action(sweepOf("pruningRate"));
