/** An idea in a file of its own, which any process can load. */
import type { Idea } from "../method/idea.ts";
import { checksumOfText } from "../store/checksums.ts";
import { loadModule } from "../store/user_module.ts";
import { checkIdea } from "./idea_check.ts";

/** Whether `source` is the hash that the first release gave the idea, which left out its imports. */
export async function isFirstHash(source: string | null, path: string): Promise<boolean> {
  return source === checksumOfText(await Deno.readTextFile(path));
}

/** The file's default export, and a hash of its source and its imports'. */
export async function loadIdea(path: string): Promise<{ idea: Idea<object>; source: string }> {
  const { exported: idea, source } = await loadModule("idea", path);
  checkIdea(idea, `The default export of ${path}`);
  return { idea, source };
}
