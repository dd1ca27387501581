import type { Command } from "commander";
import { InputError } from "../../lib/support/errors.ts";
import { didYouMean } from "../../lib/support/suggest.ts";
import { asCount, asPath, defineCommand, jsonFlag, threadsFlag } from "../cli/command.ts";
import { printResult } from "../cli/output.ts";

const USUAL_CASES = [
  "paper-step",
  "adapter-step",
  "encoder-step",
  "gts-step",
  "cpu-step",
  "beam",
  "solve",
  "prepare",
  "baselines",
] as const;
const CASE_NAMES = [...USUAL_CASES, "cpu-run"] as const;
export type CaseName = typeof CASE_NAMES[number];

function caseNamed(name: string): CaseName {
  if (CASE_NAMES.includes(name as CaseName)) return name as CaseName;
  throw new InputError(
    `There is no case "${name}".${didYouMean(name, CASE_NAMES)} The cases are ${CASE_NAMES.join(", ")}.`,
  );
}

interface Flags {
  rounds: number;
  gpu?: boolean;
  run?: string;
  python?: string;
  out?: string;
  json?: boolean;
}

export const bench: Command = defineCommand("bench", "Time the kit beside PyTorch.", [
  "",
  "gts-step beam --threads 1",
  "--gpu --python ~/venv/bin/python",
  "cpu-run --out results/timed",
])
  .argument("[cases...]", `${USUAL_CASES.join(", ")} (default: all these); cpu-run, a whole run`)
  .option("--rounds <n>", "timed rounds of each case", asCount, 5)
  .option("--gpu", "run every side on an NVIDIA card, at the same precision")
  .option("--run <folder>", "the trained model for beam and solve (default: short runs, cached)", asPath)
  .option("--python <program>", "a Python with torch and numpy (default: install one)", asPath)
  .option("--out <folder>", "where to keep the run of cpu-run", asPath)
  .addOption(threadsFlag())
  .addOption(jsonFlag())
  .action(async (given: string[], flags: Flags) => {
    const names = given.length > 0 ? [...new Set(given)].map(caseNamed) : USUAL_CASES;
    if (flags.out && !given.includes("cpu-run")) {
      throw new InputError("--out is for the case cpu-run. Name that too.");
    }
    const [{ runBench }, { describe }] = [await import("./run.ts"), await import("./result.ts")];
    printResult(flags, await runBench(names, flags), describe);
  });
