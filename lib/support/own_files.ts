/** Writing into a folder that may hold the user's own files. A list there tells which files the kit wrote. */
import { Buffer } from "node:buffer";
import { createHash } from "node:crypto";
import { dirname, join } from "node:path";
import { InputError } from "./errors.ts";
import { exists, removeDrafts, statOrNull, writeAtomically } from "./files.ts";

/** A line for each version of each file that the kit has written in the folder: its checksum, then its name. */
const LIST = ".scr-written";

/** Contents by name. A name's folders are parted by `/`. */
export type Files = Readonly<Record<string, string | Uint8Array>>;

/** Git on Windows changes line ends, which is no edit. */
function lineOf(name: string, content: string | Uint8Array): string {
  const text = Buffer.from(content).toString("latin1").replaceAll("\r\n", "\n");
  return `${createHash("sha256").update(text, "latin1").digest("hex").slice(0, 16)} ${name}`;
}

/**
 * Writes the files into `folder`, and gives their paths. It writes none if that would replace a file that the kit
 * did not write, or that was edited since. `isEarlier` tells the kit's files from before it kept a list.
 */
export async function writeOwnFiles(
  folder: string,
  files: Files,
  isEarlier?: (name: string) => Promise<boolean>,
): Promise<string[]> {
  const list = join(folder, LIST);
  const listed = new Set(await exists(list) ? (await Deno.readTextFile(list)).match(/.+/g) : []);
  const listedNames = new Set([...listed].map((line) => line.slice(line.indexOf(" ") + 1)));
  const lines = new Set<string>(), foreign: string[] = [];
  for (const [name, content] of Object.entries(files)) {
    const path = join(folder, name), found = await statOrNull(path), line = lineOf(name, content);
    lines.add(line);
    if (!found) continue;
    const present = found.isFile && lineOf(name, await Deno.readFile(path));
    if (present && (present === line || listed.has(present))) continue;
    if (present && !listedNames.has(name) && await isEarlier?.(name)) lines.add(present);
    else foreign.push(path);
  }
  if (foreign.length > 0) {
    throw new InputError(
      `The kit did not write ${foreign.join(", ")}, or it was edited since, so it is not replaced. ` +
        `Move it away, or write into another folder.`,
    );
  }

  // The list goes first, and keeps its old lines, so that it is true whenever the writing is cut short.
  const added = [...lines].filter((line) => !listed.has(line)).map((line) => `${line}\n`).join("");
  if (listed.size === 0) await writeAtomically(list, added);
  else await Deno.writeTextFile(list, added, { append: true });
  for (const inner of new Set([...listedNames].map(dirname))) await removeDrafts(join(folder, inner));
  for (const [name, content] of Object.entries(files)) await writeAtomically(join(folder, name), content);
  return Object.keys(files).map((name) => join(folder, name));
}
