/** Runs the command that the arguments name, and turns its end into an exit status. */
import { type Command, CommanderError } from "commander";
import { KitError } from "../../lib/support/errors.ts";
import { note } from "./output.ts";
import { commandLine, returnToCaller } from "./paths.ts";
import { Stopped } from "./signals.ts";

/** The status for a mistake that the user can mend. A fault of the kit's own exits 1, with its stack. */
const MISTAKE = 2;

/** The system's own complaints about a user's path, which name it. */
const PATH_ERRORS = ["EACCES", "EPERM", "EROFS", "ENOSPC", "EDQUOT", "EFBIG", "ENAMETOOLONG", "ELOOP"];

function statusOf(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : MISTAKE;
  if (error instanceof Stopped) {
    note(`${error.message}\nTo resume: ${commandLine(...Deno.args)}`);
    return error.exitCode;
  }
  if (error instanceof KitError) note(`error: ${error.message}`);
  else if (error instanceof Error && "code" in error && PATH_ERRORS.includes(String(error.code))) {
    note(`error: ${error.message}\nCheck the path, its permissions and the free space, then run it again.`);
  } else throw error;
  return MISTAKE;
}

export async function runProgram(program: Command, commands: readonly Command[]): Promise<void> {
  returnToCaller();
  program.exitOverride().showHelpAfterError("Add --help for the options and an example.");
  for (const command of commands) program.addCommand(command.copyInheritedSettings(program));
  try {
    await program.parseAsync(Deno.args, { from: "user" });
  } catch (error) {
    Deno.exit(statusOf(error));
  }
}
