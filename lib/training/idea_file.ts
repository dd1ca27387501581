/** An idea in a file of its own, which any process can load. It is known by its source and that of its imports. */
import { registerHooks } from "node:module";
import { fileURLToPath, pathToFileURL } from "node:url";
import type { Idea } from "../method/idea.ts";
import { checksumOfText } from "../store/checksums.ts";
import { InputError, messageOf } from "../support/errors.ts";
import { statOrNull } from "../support/files.ts";
import { checkIdea } from "./idea_check.ts";

const LIB = new URL("../", import.meta.url).href;
const SPECIFIER = /\b(?:from|import|require)\s*\(?\s*(["'`])([^"'`\n]+)\1/g;
const VERSION_MARK = "?idea=";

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
 * A process keeps each module under its address. So that a notebook's kernel loads changed files again, the idea's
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

/** Whether `source` is the hash that the first release gave the idea, which left out its imports. */
export async function isFirstHash(source: string | null, path: string): Promise<boolean> {
  return source === checksumOfText(await Deno.readTextFile(path));
}

/** The file's default export, and a hash of its source and its imports'. */
export async function loadIdea(path: string): Promise<{ idea: Idea<object>; source: string }> {
  let source: string;
  let idea: unknown;
  try {
    const sources = await sourcesOf(path), [file] = sources.keys();
    source = checksumOfText([...sources.values()].join("\0"));
    if (sources.size > 1) passVersionsOn();
    idea = (await import(pathToFileURL(file).href + VERSION_MARK + source)).default;
  } catch (cause) {
    throw new InputError(`Could not load the idea in ${path}: ${messageOf(cause)}`, { cause });
  }
  checkIdea(idea, `The default export of ${path}`);
  return { idea, source };
}
