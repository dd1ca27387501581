import type { Command } from "commander";
import { planCommand, valuesFlag } from "./study/flags.ts";
import { sweepOf } from "./study/sweep.ts";

export const sweepAlpha: Command = planCommand(
  "sweep-alpha",
  "Train at several weights of the KL term (Table 5).",
  [
    "--preset tiny",
    "--reuse results/reference",
    "--dataset math23k --values 0.001,0.005,0.02 --seeds 3 --jobs 2",
  ],
).addOption(valuesFlag("0.0005, 0.005, 0.05")).action(sweepOf("alpha"));
