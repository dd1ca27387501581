/** A file's records, whichever of the supported formats it is in. */
import { InputError } from "../../support/errors.ts";
import type { Callbacks } from "../problem.ts";
import { type Columns, hasTextColumn, requireColumns, type Row, rowMaker } from "./columns.ts";
import { jsonValues } from "./json.ts";
import { findHeader, tableRows } from "./table.ts";

export interface FileOptions extends Callbacks {
  readonly columns?: Columns;
}

export function isObject(value: unknown): value is Readonly<Record<string, unknown>> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** The records in a top-level value: itself, an array's items, or those of `{"data": […]}` or `{"train": […], "test": […]}`. */
function* recordsIn(
  value: unknown,
  file: string,
  columns: Columns,
): Generator<[record: unknown, split?: string]> {
  if (Array.isArray(value)) {
    for (const record of value) yield [record];
    return;
  }
  const isWrapper = isObject(value) && Object.values(value).some(Array.isArray) &&
    !hasTextColumn(Object.keys(value), columns);
  const lists = Object.entries(isWrapper ? value : {})
    .filter((entry): entry is [string, unknown[]] => Array.isArray(entry[1]))
    .filter(([, list]) => list.some((item) => isObject(item) && hasTextColumn(Object.keys(item), columns)));
  if (lists.length === 0) yield [value];
  if (lists.length > 1 && !lists.every(([key]) => /^(train|val|dev|test)/i.test(key))) {
    throw new InputError(
      `${file} holds several lists of problems: ${
        lists.map(([key]) => key).join(", ")
      }. Keep one, or call them train, validation and test.`,
    );
  }
  for (const [key, list] of lists) {
    for (const record of list) yield [record, lists.length > 1 ? key : undefined];
  }
}

function* jsonRows(text: string, file: string, columns: Columns): Generator<Row> {
  const makers = new Map<string, ReturnType<typeof rowMaker>>(); // by a record's keys
  const seen = new Set<string>();
  let count = 0;
  for (const value of jsonValues(text, file)) {
    for (const [record, split] of recordsIn(value, file, columns)) {
      const place = `record ${++count}`;
      if (typeof record === "string") {
        yield { place, text: record };
        continue;
      }
      if (!isObject(record)) {
        throw new InputError(
          `${file}, ${place}: expected an object such as {"text": …, "equation": …}, but found ${
            JSON.stringify(record).slice(0, 40)
          }.`,
        );
      }
      const keys = Object.keys(record);
      const layout = keys.join("\0");
      if (!makers.has(layout)) {
        makers.set(layout, rowMaker(keys, columns, `${file}, ${place}`));
        for (const key of keys) seen.add(key);
      }
      const row = makers.get(layout)!(Object.values(record), place);
      yield split === undefined ? row : { split, ...row };
    }
  }
  if (makers.size > 0) requireColumns([...seen], columns, file);
}

function* plainRows(text: string): Generator<Row> {
  let line = 1;
  for (let start = 0; start < text.length; line++) {
    const end = text.indexOf("\n", start) + 1 || text.length;
    const content = text.slice(start, end).trim();
    if (content !== "") yield { place: `line ${line}`, text: content };
    start = end;
  }
}

/** The rows of JSON, JSON Lines, a table with a header, or plain lines. The content decides, then the extension. */
export function rowsOf(text: string, file: string, options: FileOptions): Iterable<Row> {
  const { columns = {} } = options;
  if (text.trim() === "") return [];
  if (/^\s*(\[\s*[{"\]]|\{\s*["}])/.test(text)) return jsonRows(text, file, columns);
  const header = findHeader(text, columns);
  const hasHeader = header.score > 1 || hasTextColumn(header.names, columns);
  if (!hasHeader && /\.(jsonl?|ndjson)$/i.test(file)) return jsonRows(text, file, columns);
  const isTable = hasHeader || /\.[ct]sv$/i.test(file) || columns.text !== undefined;
  return isTable ? tableRows(text, header, file, { ...options, columns }) : plainRows(text);
}
