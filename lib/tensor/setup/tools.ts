/** Finding and running other programs. */
import { basename, delimiter, join } from "node:path";
import { messageOf, SetupError } from "../../support/errors.ts";

const ENDINGS = Deno.build.os === "windows" ? [".exe", ".cmd", ".bat", ""] : [""];

function isProgram(path: string): boolean {
  try {
    const { isFile, mode } = Deno.statSync(path);
    return isFile && (Deno.build.os === "windows" || ((mode ?? 0) & 0o111) !== 0);
  } catch {
    return false;
  }
}

/** The path of the first of these programs that is on the `PATH`, or null. */
export function findTool(...names: readonly string[]): string | null {
  const folders = (Deno.env.get("PATH") ?? "").split(delimiter).filter(Boolean);
  return names
    .flatMap((name) => basename(name) === name ? folders.map((folder) => join(folder, name)) : [name])
    .flatMap((path) => ENDINGS.map((ending) => path + ending))
    .find(isProgram) ?? null;
}

/** The lines of a failed program's output that best say why. */
function gist(output: string): string {
  const lines = output.split(/[\r\n]+/).filter((line) => line.trim() && !/^\s+at /.test(line));
  const first = lines.findIndex((line) => /\b(error|critical|fatal)\b/i.test(line));
  const chosen = first < 0 ? lines.slice(-6) : lines.slice(first, first + 6);
  return chosen.map((line) => `\n    ${line.trim().slice(0, 300)}`).join("");
}

export interface ToolOptions {
  cwd?: string;
  env?: Record<string, string>;
  /** How long it may take. */
  minutes: number;
}

/** Runs a program to its end, and gives what it printed. If it fails, the `SetupError` quotes it. */
export async function runTool(
  tool: string,
  args: readonly string[],
  { minutes, ...options }: ToolOptions,
): Promise<string> {
  const name = basename(tool);
  const signal = AbortSignal.timeout(minutes * 60_000);
  let result: Deno.CommandOutput;
  try {
    result = await new Deno.Command(tool, { ...options, args: [...args], stdin: "null", signal }).output();
  } catch (error) {
    throw new SetupError(`${name} could not be started: ${messageOf(error)}`, { cause: error });
  }
  const output = [result.stdout, result.stderr].map((bytes) => new TextDecoder().decode(bytes)).join("\n");
  if (result.success) return output;
  if (signal.aborted) throw new SetupError(`${name} did not finish in ${minutes} minutes.`);
  throw new SetupError(`${name} failed (${result.signal ?? `exit status ${result.code}`}).${gist(output)}`);
}
