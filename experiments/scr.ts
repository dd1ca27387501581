/**
 * The command line: `deno task NAME` in a checkout, `scr NAME` once installed.
 *
 * Each command is one file beside this one. It imports what is heavy inside its action, so that no command
 * pays for another's libraries.
 *
 * @module
 */
import { Command } from "commander";
import { kitVersion } from "../lib/support/version.ts";
import { ablate } from "./ablate.ts";
import { baselines } from "./baselines.ts";
import { bench } from "./bench/command.ts";
import { checkGpu } from "./gpu/check_command.ts";
import { runProgram } from "./cli/program.ts";
import { compare } from "./compare.ts";
import { crossValidate } from "./cross-validate.ts";
import { data } from "./data.ts";
import { doctor } from "./doctor.ts";
import { evaluate } from "./eval.ts";
import { exportModel } from "./export-model.ts";
import { exportResults } from "./export.ts";
import { lab } from "./notebooks/lab_command.ts";
import { notebooks } from "./notebooks/command.ts";
import { pack } from "./gpu/pack_command.ts";
import { quickstart } from "./quickstart.ts";
import { solve } from "./solve.ts";
import { sweepAlpha } from "./sweep-alpha.ts";
import { sweepPruning } from "./sweep-pruning.ts";
import { sweep } from "./sweep.ts";
import { tables } from "./tables.ts";
import { test } from "./test.ts";
import { train } from "./train.ts";
import { vote } from "./vote.ts";

export const COMMANDS: readonly Command[] = [
  quickstart,
  test,
  doctor,
  checkGpu,
  pack,
  data,
  train,
  evaluate,
  solve,
  compare,
  vote,
  sweep,
  sweepAlpha,
  sweepPruning,
  ablate,
  crossValidate,
  baselines,
  tables,
  exportResults,
  exportModel,
  lab,
  notebooks,
  bench,
];

if (import.meta.main) {
  const program = new Command("scr").description("Self-consistent reasoning for math word problems.")
    .version(kitVersion());
  await runProgram(program, COMMANDS);
}
