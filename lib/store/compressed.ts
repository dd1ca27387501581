/** A finished run's large text files may be stored gzipped, as `NAME.gz`. Checksums are those of the text. */
import { gunzipSync, gzipSync } from "node:zlib";
import { FormatError } from "../support/errors.ts";
import { exists, writeAtomically } from "../support/files.ts";

/** Whether the file is there, plain or compressed. */
export const isStored = async (path: string): Promise<boolean> =>
  await exists(path) || await exists(`${path}.gz`);

/** The file's text. Where both forms are there, the plain one counts. */
export async function readText(path: string): Promise<string> {
  if (await exists(path) || !await exists(`${path}.gz`)) return await Deno.readTextFile(path);
  const bytes = await Deno.readFile(`${path}.gz`);
  try {
    return new TextDecoder().decode(gunzipSync(bytes));
  } catch (cause) {
    throw new FormatError(`${path}.gz is damaged. It was left as it is. Restore it from a copy.`, { cause });
  }
}

/** Replaces the plain file, if there is one, with its compressed form. */
export async function compress(path: string): Promise<void> {
  if (!await exists(path)) return;
  await writeAtomically(`${path}.gz`, gzipSync(await Deno.readFile(path), { level: 9 }));
  await Deno.remove(path);
}
