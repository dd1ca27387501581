/**
 * Things that are built once and kept in the cache.
 *
 * Each attempt gets a folder of its own, and the file `ready` names the one that finished. So a killed
 * build is never taken for a whole one, even if its compiler outlives it, and nothing has to be moved
 * after it is built, which a conda environment would not survive.
 */
import { createHash } from "node:crypto";
import { join } from "node:path";
import { messageOf, StorageError } from "../../support/errors.ts";
import { cachePath, exists, writeAtomically } from "../../support/files.ts";
import { lock } from "../../support/lock.ts";
import type { Reporter } from "./reporter.ts";

/** A name such as `binding-3f9a1c0b7d2e`, which changes with any of `inputs`. */
export function keyOf(kind: string, ...inputs: readonly unknown[]): string {
  const identity = JSON.stringify([Deno.build.target, inputs]);
  return `${kind}-${createHash("sha256").update(identity).digest("hex").slice(0, 12)}`;
}

/** The folder of the finished build called `key`, or null if there is none. */
export async function findBuilt(key: string): Promise<string | null> {
  const attempt = await Deno.readTextFile(cachePath("native", key, "ready")).catch(() => "");
  const folder = cachePath("native", key, attempt);
  return attempt && await exists(folder) ? folder : null;
}

async function discard(path: string): Promise<void> {
  await Deno.remove(path, { recursive: true }).catch(() => {});
}

/** The folder of the build called `key`. If there is none, one process runs `build` while others wait. */
export async function buildOnce(
  key: string,
  build: (folder: string) => Promise<void>,
  { onStatus }: Reporter = {},
): Promise<string> {
  const earlier = await findBuilt(key);
  if (earlier) return earlier;

  const home = cachePath("native", key);
  using _ = await lock(join(home, "lock"), () => onStatus?.("Waiting for another process to finish set-up"));
  const meanwhile = await findBuilt(key);
  if (meanwhile) return meanwhile;

  for await (const { name } of Deno.readDir(home)) if (name !== "lock") await discard(join(home, name));
  const attempt = crypto.randomUUID().slice(0, 8);
  const folder = join(home, attempt);
  try {
    await Deno.mkdir(folder);
    await build(folder);
    await writeAtomically(join(home, "ready"), attempt);
    return folder;
  } catch (error) {
    await discard(folder);
    const isFromSystem = error instanceof Error && "code" in error;
    if (!isFromSystem) throw error;
    throw new StorageError(
      `Could not build in ${home}: ${messageOf(error)}. Free some space, or set SCR_CACHE to another folder.`,
      { cause: error },
    );
  }
}
