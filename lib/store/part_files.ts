/**
 * Loads the user's own encoders and decoders. Such a file is a program, so a stored run never chooses what is run.
 * The cache remembers the files that the user has named on this machine, by their hashes.
 */
import { resolve } from "node:path";
import type { Config } from "../config/config.ts";
import { addOwnPart, isPartFile, OWN_KINDS, type OwnKind, ownPart } from "../model/own.ts";
import { InputError } from "../support/errors.ts";
import { cachePath, exists, writeAtomically } from "../support/files.ts";
import { fileName } from "../support/paths.ts";
import { hashOfModule, loadModule } from "./user_module.ts";

const noteOf = (source: string): string => cachePath("parts", encodeURIComponent(source));

/** Runs a file that the user has named, and gives its hash. */
export async function loadPartFile(kind: OwnKind, path: string): Promise<string> {
  const { source, exported } = await loadModule(kind, path);
  addOwnPart(kind, path, source, exported);
  await writeAtomically(noteOf(source), resolve(path));
  return source;
}

const sourceOf = async (path: string): Promise<string | null> =>
  await exists(path) ? await hashOfModule(path) : null;

/** Whether the user has named this very code before. */
export async function isKnownFile(path: string): Promise<boolean> {
  const source = await sourceOf(path);
  return source !== null && await exists(noteOf(source));
}

/** Loads the parts that a stored run was trained with: from the files now `named`, or from ones named before. */
export async function loadPartsOfRun(config: Config, named: readonly string[] = []): Promise<void> {
  for (const kind of OWN_KINDS.filter((kind) => isPartFile(config[kind]))) {
    const source = config[`${kind}Source`]!;
    if (ownPart(kind, source)) continue;
    const isKnown = await exists(noteOf(source));
    const paths = [...named, ...isKnown ? [config[kind], await Deno.readTextFile(noteOf(source))] : []];
    const sources = await Promise.all(paths.map(sourceOf));
    if (sources.includes(source)) {
      await loadPartFile(kind, paths[sources.indexOf(source)]);
      continue;
    }
    const has = `This run has its own ${kind}, ${fileName(config[kind])}`;
    throw new InputError(
      paths.length > 0
        ? `${has}, and that file is gone or has changed since. Restore it, or name a copy of it as it was with --part.`
        : `${has}. That is a program, and would run with all your permissions. If you have read the file and ` +
          `trust it, name it with --part, or in a program as parts.`,
    );
  }
}
