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
import { doctor } from "./doctor.ts";

const COMMANDS: readonly Command[] = [
  doctor,
];

if (import.meta.main) {
  const program = new Command("scr").description("Self-consistent reasoning for math word problems.");
  await runProgram(program, COMMANDS);
}
