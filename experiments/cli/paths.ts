/** The kit's own folder and the caller's. The kit reads from the first and writes only to the second. */
import { join, relative, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import type { Language } from "../../lib/data/problem.ts";
import { InputError } from "../../lib/support/errors.ts";

/** The checkout or the installed package. */
export const INSTALLATION: string = resolve(fileURLToPath(new URL("../../", import.meta.url)));

/** The results and the trained models that ship with the kit. */
export const REFERENCE: string = join(INSTALLATION, "results", "reference");

/** By language: the small model, and the adapters for a pretrained encoder. */
export const SHIPPED_MODELS: Readonly<Record<Language, { small: string; pretrained: string }>> = {
  zh: { small: join(REFERENCE, "model"), pretrained: join(REFERENCE, "bert-zh") },
  en: { small: join(REFERENCE, "model-en"), pretrained: join(REFERENCE, "roberta-en") },
};

/** A link to the quick start's run, in the caller's folder. */
export const QUICKSTART_MODEL: string = join("results", "quickstart");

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

/** How the files start that commands write under a name of the user's: predictions, votes, problems as read, and an archive. */
const OUTPUT_STARTS = [
  /^id,network,expression,answer,correct\r?\n/,
  /^id,answer,correct,vote_count\r?\n/,
  /^\{"id":".*?","text":".*","quantities":\[.*\],"expression":/,
  /^\uFFFD7zXZ/,
];

/** Refuses to write a result over one of its `inputs`, or over any file that no such command wrote. */
export async function checkOutput(output: string, ...inputs: readonly string[]): Promise<void> {
  const [target, ...sources] = await Promise.all(
    [output, ...inputs].map((path) => Deno.realPath(path).catch(() => null)),
  );
  if (target === null) return;
  if (sources.includes(target)) {
    throw new InputError(`${output} is part of what is being read. Write to another file.`);
  }
  if (!(await Deno.stat(target)).isFile) {
    throw new InputError(`${output} is not a plain file. Name a file to write.`);
  }
  using file = await Deno.open(target);
  const bytes = new Uint8Array(2 ** 16);
  const start = new TextDecoder().decode(bytes.subarray(0, await file.read(bytes) ?? 0));
  if (start === "" || OUTPUT_STARTS.some((pattern) => pattern.test(start))) return;
  throw new InputError(
    `${output} exists, and is not an earlier result of this command. Write to another file, or move it away.`,
  );
}
