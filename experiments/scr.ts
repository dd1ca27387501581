/**
 * The command line: `deno task NAME` in a checkout, `scr NAME` once installed.
 *
 * Each command is one file beside this one. It imports what is heavy inside its action, so that no command
 * pays for another's libraries.
 *
 * @module
 */
import { Command } from "commander";
import { runProgram } from "./cli/program.ts";
import { kitVersion } from "./cli/version.ts";
import { data } from "./data.ts";
import { doctor } from "./doctor.ts";
import { evaluate } from "./eval.ts";
import { quickstart } from "./quickstart.ts";
import { solve } from "./solve.ts";
import { test } from "./test.ts";
import { train } from "./train.ts";

export const COMMANDS: readonly Command[] = [
  quickstart,
  test,
  doctor,
  data,
  train,
  evaluate,
  solve,
];

if (import.meta.main) {
  const program = new Command("scr").description("Self-consistent reasoning for math word problems.")
    .version(kitVersion());
  await runProgram(program, COMMANDS);
}
