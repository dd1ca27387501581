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

/** A draft is locked for as long as its writer lives, so one that is not was left by a writer that was killed. */
export const isDraft = (name: string): boolean => /\.[0-9a-f]{8}\.partial$/.test(name);

/** Removes the drafts that killed writers left in `folder`. What cannot be removed stays. */
export async function removeDrafts(folder: string): Promise<void> {
  const remove = async (path: string): Promise<void> => {
    using file = await Deno.open(path, { write: true });
    if (await file.tryLock(true)) await Deno.remove(path);
  };
  const entries = await Array.fromAsync(Deno.readDir(folder)).catch(() => []);
  for (const { name, isFile } of entries) {
    if (isFile && isDraft(name)) await remove(join(folder, name)).catch(() => {});
  }
}

async function openDraft(draft: string): Promise<Deno.FsFile> {
  const file = await Deno.open(draft, { write: true, createNew: true });
  await file.lock(true).catch(() => {}); // Some clusters' file systems have no locks.
  if (await exists(draft)) return file;
  // Another writer removed it in the moment before it was locked.
  file.close();
  return await openDraft(draft);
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
    await removeDrafts(dirname(path));
    using file = await openDraft(draft);
    for await (const chunk of bytes instanceof Uint8Array ? [bytes] : bytes) await writeAll(file, chunk);
    await file.sync();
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
