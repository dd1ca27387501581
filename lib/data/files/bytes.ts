import { InputError, messageOf } from "../../support/errors.ts";
import { checkLimit, MAX_FILE_BYTES } from "../limits.ts";

/** Reads a file or a pipe, and stops as soon as it is known to be past the limit. */
async function readWithinLimit(path: string): Promise<Uint8Array> {
  const check = (size: number): void =>
    checkLimit(path, size, "bytes", MAX_FILE_BYTES, "Split it into smaller files.");
  const { size, isFile, isDirectory } = await Deno.stat(path);
  if (isDirectory) throw new InputError(`${path} is a folder. Name the file in it that holds the problems.`);
  check(size);
  if (isFile) return await Deno.readFile(path);
  const chunks: Uint8Array<ArrayBuffer>[] = [];
  let total = 0;
  for await (const chunk of (await Deno.open(path)).readable) {
    check(total += chunk.length);
    chunks.push(chunk);
  }
  return await new Blob(chunks).bytes();
}

export async function readBytes(path: string): Promise<Uint8Array> {
  try {
    return await readWithinLimit(path);
  } catch (error) {
    if (error instanceof InputError) throw error;
    throw new InputError(`Could not read ${path}: ${messageOf(error)}. Check its path and permissions.`, {
      cause: error,
    });
  }
}
