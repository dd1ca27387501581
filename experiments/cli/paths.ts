/** The kit's own folder and the caller's. The kit reads from the first and writes only to the second. */
import { basename, dirname, join, relative, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { InputError } from "../../lib/support/errors.ts";

/** The checkout or the installed package. */
export const INSTALLATION: string = resolve(fileURLToPath(new URL("../../", import.meta.url)));

/** The trained models that ship with the kit, by language. */
export const SHIPPED_MODELS = {
  zh: join(INSTALLATION, "results", "reference", "model"),
  en: join(INSTALLATION, "results", "reference", "model-en"),
} as const;

/** A link to the quick start's run, in the caller's folder. */
export const QUICKSTART_MODEL: string = join("results", "quickstart");

const RUN_FILE = /^(predictions\.csv|.*\.(json|safetensors))$/;

let isTask = false;

/**
 * `deno task` starts in the project's root and leaves the caller's folder in `INIT_CWD`. Going back there
 * makes every relative path the caller's. Anywhere else the variable is some outer program's, and is ignored.
 */
export function returnToCaller(): void {
  const caller = Deno.env.get("INIT_CWD");
  Deno.env.delete("INIT_CWD");
  if (!caller || Deno.realPathSync(".") !== Deno.realPathSync(INSTALLATION)) return;
  isTask = true;
  Deno.chdir(caller);
}

/** `text` as one word of a POSIX shell. */
export function quoted(text: string): string {
  return /^[\p{L}\p{N}_@%+=:,./-]+$/u.test(text) ? text : `'${text.replaceAll("'", `'\\''`)}'`;
}

/** What the user types before a command's name. */
export function invocation(): string {
  if (!isTask) return "scr";
  const task = Deno.env.get("npm_command") === "exec" ? "npx deno task" : "deno task";
  const isOutside = relative(Deno.realPathSync(INSTALLATION), Deno.realPathSync(".")).startsWith("..");
  return isOutside ? `${task} --config ${quoted(join(INSTALLATION, "deno.json"))}` : task;
}

/** A command line that the user can paste. */
export function commandLine(...args: readonly string[]): string {
  return [invocation(), ...args.map(quoted)].join(" ");
}

/** `path` from the current folder, if it lies within it. */
export function shortPath(path: string): string {
  const inside = relative(".", path);
  return inside.startsWith("..") ? resolve(path) : inside || ".";
}

/** Refuses to write a result over a file that it comes from, or over anything but a plain file. */
export async function checkOutput(output: string, ...inputs: readonly string[]): Promise<void> {
  const [target, ...sources] = await Promise.all(
    [output, ...inputs].map((path) => Deno.realPath(path).catch(() => null)),
  );
  if (target === null) return;
  if (sources.includes(target) || sources.includes(dirname(target)) && RUN_FILE.test(basename(target))) {
    throw new InputError(`${output} is part of what is being read. Write to another file.`);
  }
  if (!(await Deno.stat(target)).isFile) {
    throw new InputError(`${output} is not a plain file. Name a file to write.`);
  }
}
