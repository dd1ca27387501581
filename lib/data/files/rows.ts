/** A file's records, whichever of the supported formats it is in. */
import { InputError } from "../../support/errors.ts";
import type { FileOptions, Row } from "./columns.ts";
import { decodeText, SAVE_AS_TEXT } from "./decode.ts";
import { delimitedRows, findDelimitedHeader } from "./delimited.ts";
import { jsonValues } from "./json.ts";
import { objectRows } from "./objects.ts";

const UNREADABLE: readonly (readonly [signature: string, kind: string])[] = [
  ["\xd0\xcf\x11\xe0", "an Excel workbook in the old format, or one with a password"],
  ["\x1f\x8b", "compressed with gzip"],
  ["%PDF", "a PDF"],
  ["{\\rtf", "rich text"],
  ["ARROW1", "an Arrow file"],
  ["version https://git-lfs", "a Git LFS pointer to a file that has not been fetched"],
];

function* plainRows(text: string): Generator<Row> {
  let line = 1;
  for (let start = 0; start < text.length; line++) {
    const end = text.indexOf("\n", start) + 1 || text.length;
    const content = text.slice(start, end).trim();
    if (content !== "") yield { place: `line ${line}`, text: content };
    start = end;
  }
}

/** Text that was copied with its code fence. Lines keep their numbers. */
function unfenced(text: string): string {
  return text.startsWith("```") ? text.replace(/^```\w*$/gm, "") : text;
}

/** The rows of a workbook, Parquet, XML, JSON, a table or plain lines. The content decides, then the extension. */
export async function rowsOf(bytes: Uint8Array, file: string, options: FileOptions): Promise<Iterable<Row>> {
  const head = String.fromCharCode(...bytes.subarray(0, 32));
  if (head.startsWith("PK\x03\x04")) {
    return (await import("./workbook.ts")).workbookRows(bytes, file, options);
  }
  if (head.startsWith("PAR1")) {
    return objectRows([await (await import("./parquet.ts")).parquetRecords(bytes, file)], file, options);
  }
  const [, kind] = UNREADABLE.find(([signature]) => head.startsWith(signature)) ?? [];
  if (kind) throw new InputError(`${file} is ${kind}, not plain text. ${SAVE_AS_TEXT}`);

  const text = unfenced(await decodeText(bytes, file, options));
  if (text.trim() === "") return [];
  if (/^\s*(\[\s*[{"\]]|\{\s*["}])/.test(text)) return objectRows(jsonValues(text, file), file, options);
  if (
    /^\s*<[?!\p{L}_]/u.test(text) &&
    (/\.xml$/i.test(file) || /^\s*<[?!]/.test(text) || text.trimEnd().endsWith(">"))
  ) {
    return objectRows([(await import("./xml.ts")).xmlRecords(text, file, options)], file, options);
  }
  const header = findDelimitedHeader(text, options);
  if (!header && /\.(jsonl?|ndjson)$/i.test(file)) return objectRows(jsonValues(text, file), file, options);
  return delimitedRows(text, header, file, options) ?? plainRows(text);
}
