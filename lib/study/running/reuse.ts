/** Takes a plan's finished runs from another folder, such as `results/reference`, in place of training them. */
import { basename, join } from "node:path";
import { readRun } from "../../store/folder.ts";
import { InputError } from "../../support/errors.ts";
import { exists, isDraft, writeAtomically } from "../../support/files.ts";
import { childrenOf, REUSED } from "../results.ts";

/** The folder in which `from` keeps its runs under their names. */
export async function runsFolderOf(from: string): Promise<string> {
  for (const folder of [join(from, "runs"), join(from, REUSED), from]) {
    for (const child of await childrenOf(folder)) if (await exists(join(child, "record.json"))) return folder;
  }
  throw new InputError(
    `There is no finished run to reuse in ${from}. Name a folder of results, such as results/reference.`,
  );
}

/** Copies the finished run in `source` into `folder`, unless it is there already. */
export async function copyRun(source: string, folder: string): Promise<void> {
  if (await exists(join(folder, "record.json"))) return;
  await readRun(source); // It throws if the run is damaged.
  const names = (await childrenOf(source)).map((path) => basename(path))
    .filter((name) => ![".lock", "record.json"].includes(name) && !isDraft(name));
  // The record goes last, since it marks the run as finished.
  for (const name of [...names, "record.json"]) {
    if (!(await Deno.stat(join(source, name))).isFile) continue;
    await writeAtomically(join(folder, name), (await Deno.open(join(source, name))).readable);
  }
}
