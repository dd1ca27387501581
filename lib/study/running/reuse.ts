/** Takes a plan's finished runs from another folder, such as `results/reference`, in place of training them. */
import { basename, dirname, join } from "node:path";
import { readRun } from "../../store/folder.ts";
import { InputError } from "../../support/errors.ts";
import { exists, isDraft, writeAtomically } from "../../support/files.ts";
import { isLocked } from "../../support/lock.ts";
import { childrenOf, type Notices } from "../results.ts";

/** The folder in which `from` keeps its runs under their names. */
export async function runsFolderOf(from: string): Promise<string> {
  for (const folder of [join(from, "runs"), from]) {
    for (const child of await childrenOf(folder)) if (await exists(join(child, "record.json"))) return folder;
  }
  throw new InputError(
    `There is no finished run to reuse in ${from}. Name a folder of results, such as results/reference.`,
  );
}

/** Moves a stopped run out of `runs`, so that its checkpoint is neither lost nor taken for the finished run's. */
async function setAside(folder: string, { onStatus }: Notices): Promise<void> {
  const shelf = join(dirname(dirname(folder)), "unfinished");
  await Deno.mkdir(shelf, { recursive: true });
  const place = join(await Deno.makeTempDir({ dir: shelf }), basename(folder));
  await Deno.rename(folder, place);
  onStatus?.(
    `The reused ${basename(folder)} takes the place of an unfinished one, which is now in ${place}.`,
  );
}

/** Copies the finished run in `source` into `folder`, unless that run is finished too or is being trained. */
export async function copyRun(source: string, folder: string, notices: Notices): Promise<void> {
  if (await exists(join(folder, "record.json")) || await isLocked(join(folder, ".lock"))) return;
  await readRun(source); // It throws if the run is damaged.
  if (await exists(folder)) await setAside(folder, notices);
  const names = (await childrenOf(source)).map((path) => basename(path))
    .filter((name) => ![".lock", "record.json"].includes(name) && !isDraft(name));
  // The record goes last, since it marks the run as finished.
  for (const name of [...names, "record.json"]) {
    if (!(await Deno.stat(join(source, name))).isFile) continue;
    await writeAtomically(join(folder, name), (await Deno.open(join(source, name))).readable);
  }
}
