/** An idea in a file of its own, which any process can load. */
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import type { Idea } from "../method/idea.ts";
import { checksumOfText } from "../store/checksums.ts";
import { InputError, messageOf } from "../support/errors.ts";
import { didYouMean } from "../support/suggest.ts";

// deno-fmt-ignore
const HOOKS = [
  "weights", "trainingProblems", "beforeEpoch", "afterEpoch", "batch", "beforeStep", "afterStep", "beforeLoss",
  "loss", "afterLoss", "mask", "importance", "consistency",
] as const satisfies readonly (keyof Idea)[];

/** Throws unless `idea` has a name and its hooks are functions. `where` says what it is. */
export function checkIdea(idea: unknown, where: string): asserts idea is Idea<object> {
  const parts: Record<string, unknown> = Object(idea);
  if (typeof idea !== "object" || typeof parts.name !== "string" || parts.name === "") {
    throw new InputError(`${where} must be an object with a name, such as { name: "my-idea", loss: … }.`);
  }
  const wrong = HOOKS.find((hook) => parts[hook] !== undefined && typeof parts[hook] !== "function");
  if (wrong) throw new InputError(`In the idea "${parts.name}", ${wrong} must be a function.`);
}

/** A hook with a misspelt name would never be called, and the run would bear an idea that it never tried. */
function checkSpelling(idea: Idea<object>, path: string): void {
  for (const [key, value] of Object.entries(idea)) {
    if (typeof value !== "function" || HOOKS.some((hook) => hook === key)) continue;
    const hint = didYouMean(key, HOOKS);
    if (!hint && !/^(on|before|after)[A-Z]/.test(key)) continue;
    throw new InputError(
      `${path} has the hook "${key}", which is never called.${hint} The hooks are ${HOOKS.join(", ")}.`,
    );
  }
}

/** The file's default export, and a hash of its source. */
export async function loadIdea(path: string): Promise<{ idea: Idea<object>; source: string }> {
  let source: string;
  let idea: unknown;
  try {
    source = checksumOfText(await Deno.readTextFile(path));
    // The query makes a long-lived process, such as a notebook's, load a file again once it has changed.
    idea = (await import(`${pathToFileURL(resolve(path))}?${source}`)).default;
  } catch (cause) {
    throw new InputError(`Could not load the idea in ${path}: ${messageOf(cause)}`, { cause });
  }
  checkIdea(idea, `The default export of ${path}`);
  checkSpelling(idea, path);
  return { idea, source };
}
