/** A file's records, whichever of the supported formats it is in. */
import type { FileOptions, Row } from "./columns.ts";
import { delimitedRows, findDelimitedHeader } from "./delimited.ts";
import { contentOf } from "./format.ts";
import { jsonValues } from "./json.ts";
import { objectRows } from "./objects.ts";

function* plainRows(text: string): Generator<Row> {
  let line = 1;
  for (let start = 0; start < text.length; line++) {
    const end = text.indexOf("\n", start) + 1 || text.length;
    const content = text.slice(start, end).trim();
    if (content !== "") yield { place: `line ${line}`, text: content };
    start = end;
  }
}

/** The rows of a workbook, Parquet, XML, JSON, a table or plain lines. The content decides, then the extension. */
export async function rowsOf(bytes: Uint8Array, file: string, options: FileOptions): Promise<Iterable<Row>> {
  const { format, text } = await contentOf(bytes, file, options);
  if (format === "workbook") return (await import("./workbook.ts")).workbookRows(bytes, file, options);
  if (format === "parquet") {
    return objectRows([await (await import("./parquet.ts")).parquetRecords(bytes, file)], file, options);
  }
  if (format === "json") return objectRows(jsonValues(text, file), file, options);
  if (format === "xml") {
    return objectRows([(await import("./xml.ts")).xmlRecords(text, file, options)], file, options);
  }
  if (text.trim() === "") return [];
  const header = findDelimitedHeader(text, options);
  if (!header && /\.(jsonl?|ndjson)$/i.test(file)) return objectRows(jsonValues(text, file), file, options);
  return delimitedRows(text, header, file, options) ?? plainRows(text);
}
