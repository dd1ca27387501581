/** Checksums of a run's files, and JSON files that carry their own. */
import { createHash } from "node:crypto";
import { createReadStream } from "node:fs";
import { FormatError } from "../support/errors.ts";
import { readText } from "./compressed.ts";

const DIGITS = 16;
const BLANK = "-".repeat(DIGITS);

/** The start of a text's SHA-256. Git on Windows changes line ends, which is no damage. */
export function checksumOfText(text: string): string {
  return createHash("sha256").update(text.replaceAll("\r\n", "\n")).digest("hex").slice(0, DIGITS);
}

export async function checksumOfFile(path: string): Promise<string> {
  if (!path.endsWith(".safetensors")) return checksumOfText(await readText(path));
  const hash = createHash("sha256");
  for await (const chunk of createReadStream(path, { highWaterMark: 2 ** 20 })) hash.update(chunk);
  return hash.digest("hex").slice(0, DIGITS);
}

function replaceLast(text: string, old: string, replacement: string): string {
  const at = text.lastIndexOf(old);
  return text.slice(0, at) + replacement + text.slice(at + old.length);
}

/** The object as JSON, with a last key `checksum`: that of the whole text, with dashes in its own place. */
export function sealed(json: object, indent?: number): string {
  const text = `${JSON.stringify({ ...json, checksum: BLANK }, null, indent)}\n`;
  return replaceLast(text, BLANK, checksumOfText(text));
}

/** Throws unless `text`, parsed as `json`, is as `sealed` wrote it. Version 1 of a format had no checksum. */
export function checkSeal(path: string, text: string, { version, checksum }: Record<string, unknown>): void {
  if (version === 1 && checksum === undefined) return;
  if (typeof checksum === "string" && checksumOfText(replaceLast(text, checksum, BLANK)) === checksum) return;
  throw new FormatError(
    `${path} is damaged, or was edited: it does not match its checksum. It was left as it is.`,
  );
}
