/** Where the kit keeps files, and how it writes them so that a crash leaves the old one or the new one. */
import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { KitError, messageOf, StorageError } from "./errors.ts";

/** A path in the kit's cache: `SCR_CACHE`, else `scr-kit` in the user's cache folder. */
export function cachePath(...parts: readonly string[]): string {
  const userCache = Deno.env.get("XDG_CACHE_HOME") || join(homedir(), ".cache");
  return resolve(Deno.env.get("SCR_CACHE") || join(userCache, "scr-kit"), ...parts);
}

/** What is at `path`, or null if nothing is. */
export async function statOrNull(path: string): Promise<Deno.FileInfo | null> {
  try {
    return await Deno.stat(path);
  } catch (error) {
    if (error instanceof Deno.errors.NotFound || error instanceof Deno.errors.NotADirectory) return null;
    throw error;
  }
}

export async function exists(path: string): Promise<boolean> {
  return await statOrNull(path) !== null;
}

/** Writes every byte; one `write` may take only some. */
export async function writeAll(file: Deno.FsFile, bytes: Uint8Array): Promise<void> {
  for (let done = 0; done < bytes.length;) done += await file.write(bytes.subarray(done));
}

/** Replaces `path` with the whole of `content`, or leaves it as it was. Creates its folder. */
export async function writeAtomically(
  path: string,
  content: string | Uint8Array | AsyncIterable<Uint8Array>,
): Promise<void> {
  const draft = `${path}.${crypto.randomUUID().slice(0, 8)}.partial`;
  const bytes = typeof content === "string" ? new TextEncoder().encode(content) : content;
  try {
    await Deno.mkdir(dirname(path), { recursive: true });
    {
      using file = await Deno.open(draft, { write: true, createNew: true });
      for await (const chunk of bytes instanceof Uint8Array ? [bytes] : bytes) await writeAll(file, chunk);
      await file.sync();
    }
    await Deno.rename(draft, path);
  } catch (error) {
    await Deno.remove(draft).catch(() => {});
    if (error instanceof KitError) throw error;
    throw new StorageError(
      `Could not write ${path}: ${messageOf(error)}. Any earlier version of the file is intact. ` +
        `Free some space or choose a folder that you can write to, then run the command again.`,
      { cause: error },
    );
  }
}

/** Removes the drafts that killed writers left in `folder`. Call it only while holding the folder's lock. */
export async function removeDrafts(folder: string): Promise<void> {
  for await (const { name } of Deno.readDir(folder)) {
    if (/\.[0-9a-f]{8}\.partial$/.test(name)) await Deno.remove(join(folder, name));
  }
}
