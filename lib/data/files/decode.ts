/** Text files in the encodings that editors and spreadsheets save. */
import { InputError, messageOf } from "../../support/errors.ts";
import { checkLimit, MAX_FILE_BYTES } from "../limits.ts";
import type { Callbacks } from "../problem.ts";

const NOT_TEXT: readonly (readonly [signature: string, kind: string])[] = [
  ["PK\x03\x04", "an Excel workbook or a zip archive"],
  ["\xd0\xcf\x11\xe0", "an Excel workbook"],
  ["\x1f\x8b", "compressed with gzip"],
  ["PAR1", "a Parquet file"],
  ["%PDF", "a PDF"],
  ["{\\rtf", "rich text"],
];
const REMEDY = "Save it as CSV or JSON, in UTF-8.";

function decodeOrNull(bytes: Uint8Array, encoding: string): string | null {
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    return null;
  }
}

/** UTF-16 shows in its byte-order mark, or else in the zero half of each ASCII character. */
function utf16Order(bytes: Uint8Array): string | null {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return "utf-16le";
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return "utf-16be";
  const zeros = [0, 0];
  bytes.subarray(0, 4096).forEach((byte, i) => zeros[i % 2] += Number(byte === 0));
  if (zeros[0] + zeros[1] <= Math.min(bytes.length, 4096) / 100) return null;
  return zeros[1] > zeros[0] ? "utf-16le" : "utf-16be";
}

/** Decodes what is neither UTF-8 nor UTF-16. Chinese comes as runs of high bytes, Western accents as single ones. */
function decodeLegacy(bytes: Uint8Array, file: string, { onWarning }: Callbacks): string {
  const lenient = new TextDecoder().decode(bytes);
  let [sound, broken, high, paired] = [0, 0, 0, 0];
  for (let i = 0; i < lenient.length; i++) {
    if (lenient[i] === "\ufffd") broken++;
    else if (lenient.charCodeAt(i) > 0x7f) sound++;
  }
  if (sound > 2 * broken || (bytes[0] === 0xef && bytes[1] === 0xbb)) {
    const line = lenient.slice(0, lenient.indexOf("\ufffd")).split("\n").length;
    throw new InputError(
      `${file}, line ${line}: these bytes are not UTF-8, as the rest of the file is. Retype the line.`,
    );
  }
  for (let i = 0; i < bytes.length; i++) {
    if (bytes[i] < 0x80) continue;
    high++;
    if (bytes[i - 1] >= 0x80 || bytes[i + 1] >= 0x80 || bytes[i + 2] >= 0x80) paired++;
  }
  if (paired <= high / 2) {
    onWarning?.(
      `${file} is not in UTF-8, so it was read as Windows-1252. If its accents or signs look wrong, save it in UTF-8.`,
    );
    return new TextDecoder("windows-1252").decode(bytes);
  }
  // Big5 and Shift JIS decode as GB18030 too, but into rare characters.
  const text = decodeOrNull(bytes, "gb18030");
  if (text !== null && (!/\p{sc=Han}{4}/u.test(text) || /[，。？的少几一个是有共]/.test(text))) {
    return text.replace(/^\ufeff/, "");
  }
  throw new InputError(`${file} is not in UTF-8, UTF-16, GB18030 or Windows-1252. ${REMEDY}`);
}

/** The text in `bytes`, with `\n` ending each line. `file` names it in messages. */
export function decodeText(bytes: Uint8Array, file: string, callbacks: Callbacks = {}): string {
  const head = String.fromCharCode(...bytes.subarray(0, 8));
  const [, kind] = NOT_TEXT.find(([signature]) => head.startsWith(signature)) ?? [];
  if (kind) throw new InputError(`${file} is ${kind}, not plain text. ${REMEDY}`);
  const order = utf16Order(bytes);
  const text = order
    ? decodeOrNull(bytes, order)
    : decodeOrNull(bytes, "utf-8") ?? decodeLegacy(bytes, file, callbacks);
  if (text === null || text.includes("\0")) {
    throw new InputError(`${file} is not text, or is damaged. ${REMEDY}`);
  }
  const whole = text.endsWith("\x1a") ? text.slice(0, -1) : text; // DOS's end-of-file mark
  return whole.includes("\r") ? whole.replace(/\r\r\n|\r\n?/g, "\n") : whole;
}

/** Reads a file or a pipe, and stops as soon as it is known to be past the limit. */
async function readBytes(path: string): Promise<Uint8Array> {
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

/** The text of the file at `path`. */
export async function readText(path: string, callbacks: Callbacks = {}): Promise<string> {
  const bytes = await readBytes(path).catch((error) => {
    if (error instanceof InputError) throw error;
    throw new InputError(`Could not read ${path}: ${messageOf(error)}. Check its path and permissions.`, {
      cause: error,
    });
  });
  return decodeText(bytes, path, callbacks);
}
