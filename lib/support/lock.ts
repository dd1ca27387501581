/** Locks between processes. The system releases them when their holder ends, however it ends. */
import { dirname } from "node:path";
import { messageOf, StorageError } from "./errors.ts";

async function openLockFile(path: string): Promise<Deno.FsFile> {
  try {
    await Deno.mkdir(dirname(path), { recursive: true });
    return await Deno.open(path, { create: true, write: true });
  } catch (error) {
    throw new StorageError(
      `Could not write in ${dirname(path)}: ${messageOf(error)}. Choose a folder that you can write to.`,
      { cause: error },
    );
  }
}

/** Takes the lock if it is free, and gives null if it is not. Hold it with `using`. */
export async function tryLock(path: string): Promise<Disposable | null> {
  const file = await openLockFile(path);
  if (await file.tryLock(true)) return file;
  file.close();
  return null;
}

/** Waits for the lock, calling `onWait` first if another process has it. Hold it with `using`. */
export async function lock(path: string, onWait?: () => void): Promise<Disposable> {
  const file = await openLockFile(path);
  if (!await file.tryLock(true)) {
    onWait?.();
    await file.lock(true);
  }
  return file;
}

/** Whether a process holds the lock. It creates nothing. */
export async function isLocked(path: string): Promise<boolean> {
  using file = await Deno.open(path).catch(() => null);
  return file !== null && !await file.tryLock(false);
}
