/** A module of the user's own, such as an idea or a part. It is known by its source and that of its imports. */
import { registerHooks } from "node:module";
import { fileURLToPath, pathToFileURL } from "node:url";
import { InputError, messageOf } from "../support/errors.ts";
import { statOrNull } from "../support/files.ts";
import { checksumOfText } from "./checksums.ts";

const LIB = new URL("../", import.meta.url).href;
const SPECIFIER = /\b(?:from|import|require)\s*\(?\s*(["'`])([^"'`\n]+)\1/g;
const VERSION_MARK = "?version=";

/** Whether the module at this address is the kit's or a package's, which a run's record and the lock file cover. */
export function isLibrary(url: string): boolean {
  return !url.startsWith("file:") || url.startsWith(LIB) && !/_test\.ts$|\/testdata\//.test(url) ||
    url.includes("/node_modules/");
}

function addressOf(specifier: string, importer: string): string | null {
  try {
    return /^[./]/.test(specifier) ? new URL(specifier, importer).href : import.meta.resolve(specifier);
  } catch {
    return null; // It only looked like an import.
  }
}

/** The text of the file, and then of each of the user's files that it imports, at any depth, by path. */
export async function sourcesOf(path: string): Promise<Map<string, string>> {
  const sources = new Map([[await Deno.realPath(path), await Deno.readTextFile(path)]]);
  for (const [importer, text] of sources) {
    for (const [, , specifier] of text.matchAll(SPECIFIER)) {
      const url = addressOf(specifier, pathToFileURL(importer).href);
      if (url === null || isLibrary(url) || !(await statOrNull(fileURLToPath(url)))?.isFile) continue;
      const file = await Deno.realPath(fileURLToPath(url));
      if (sources.has(file) || isLibrary(pathToFileURL(file).href)) continue;
      sources.set(file, await Deno.readTextFile(file));
    }
  }
  return sources;
}

let isHooked = false;

/**
 * A process keeps each module under its address. So that a notebook's kernel loads changed files again, the file's
 * hash is part of its address, and is passed on to its imports.
 */
function passVersionsOn(): void {
  if (isHooked) return;
  isHooked = true;
  registerHooks({
    resolve(specifier, context, next) {
      const found = next(specifier, context), version = context.parentURL?.split(VERSION_MARK)[1];
      const isOwn = version && !isLibrary(found.url) && !found.url.includes("?");
      return isOwn ? { ...found, url: found.url + VERSION_MARK + version } : found;
    },
  });
}

const hashOf = (sources: Map<string, string>): string => checksumOfText([...sources.values()].join("\0"));

/** A hash of the module's source and its imports'. None of it is run. */
export async function hashOfModule(path: string): Promise<string> {
  return hashOf(await sourcesOf(path));
}

/** Runs the module, and gives its default export and its hash. `kind` is what an error calls it. */
export async function loadModule(kind: string, path: string): Promise<{ exported: unknown; source: string }> {
  if (!await statOrNull(path)) throw new InputError(`Could not load the ${kind}: there is no file ${path}.`);
  try {
    const sources = await sourcesOf(path), [file] = sources.keys(), source = hashOf(sources);
    if (sources.size > 1) passVersionsOn();
    return { exported: (await import(pathToFileURL(file).href + VERSION_MARK + source)).default, source };
  } catch (cause) {
    throw new InputError(`Could not load the ${kind} in ${path}: ${messageOf(cause)}`, { cause });
  }
}
