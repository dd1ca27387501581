/** A file of predictions as records with named cells, in any format that the kit reads. */
import { readBytes } from "../../../data/files/bytes.ts";
import { firstLines, linesBelow } from "../../../data/files/delimited.ts";
import { contentOf } from "../../../data/files/format.ts";
import { jsonValues } from "../../../data/files/json.ts";
import { fold } from "../../../data/files/names.ts";
import { checkWidths, HEADER_SEARCH_LINES, type Line } from "../../../data/files/table.ts";
import { checkRecordCount } from "../../../data/limits.ts";
import type { Callbacks } from "../../../data/problem.ts";
import { isObject } from "../../../data/records/cells.ts";
import { InputError } from "../../../support/errors.ts";
import { kindOf } from "./names.ts";

export interface Entry {
  /** Such as `line 12` or `record 3`. */
  readonly place: string;
  /** By column. A nested field's name is its path, such as `doc.question`. */
  readonly cells: ReadonlyMap<string, unknown>;
}

export interface Table {
  readonly file: string;
  readonly columns: readonly string[];
  readonly entries: readonly Entry[];
}

type Fields = Readonly<Record<string, unknown>>;

/** The column with this name, in any case. */
export function findColumn({ columns }: Table, name: string): string | undefined {
  return columns.includes(name) ? name : columns.find((column) => fold(column) === fold(name));
}

/** A list of one stands for its item, a chat for what each role said last, and a list of objects for lists of their fields. */
function* cellsOf(value: unknown, name: string): Generator<[string, unknown]> {
  const inner = (key: unknown): string => name === "" ? `${key}` : `${name}.${key}`;
  if (Array.isArray(value) && value.length > 0 && value.every((turn) => isObject(turn) && "role" in turn)) {
    for (const { role, content } of value) yield* cellsOf(content, inner(role));
  } else if (Array.isArray(value) && value.length <= 1) yield* cellsOf(value[0], name);
  else if (Array.isArray(value) && value.every(isObject)) {
    const fields = Map.groupBy(value.flatMap((item) => [...cellsOf(item, name)]), ([field]) => field);
    for (const [field, cells] of fields) yield [field, cells.map(([, cell]) => cell)];
  } else if (!isObject(value)) yield [name, value];
  else for (const [key, cell] of Object.entries(value)) yield* cellsOf(cell, inner(key));
}

const isList = (value: unknown): value is unknown[] => Array.isArray(value) && value.length > 0;
const isKnown = (name: string): boolean => kindOf(name) !== "unknown";

/** The records in a file's one JSON object: a list under some key, columns as pandas writes them, or records by id. */
function recordsIn(whole: Fields): unknown[] {
  const [names, values] = [Object.keys(whole), Object.values(whole)];
  if (
    !names.some(isKnown) && !values.some(isList) && new Set(values.map(isObject)).size === 1 &&
    names.length > 1
  ) {
    return names.map((id) => isObject(whole[id]) ? { key: id, ...whole[id] } : { id, prediction: whole[id] });
  }
  const lists = values.filter(isList).filter((list) => list.every(isObject)).sort((a, b) =>
    b.length - a.length
  );
  const isRecord = names.some((name) => ["id", "text"].includes(kindOf(name)));
  if (lists.length > 0 && (!isRecord || lists[0].length > 1)) return lists[0];
  const columns = values.filter((value) => isObject(value) || isList(value)) as Fields[];
  if (!isRecord || columns.length < values.length) {
    const inner = columns.filter(isObject).sort((a, b) => Object.keys(b).length - Object.keys(a).length);
    return !isRecord && inner.length > 0 ? recordsIn(inner[0]) : [whole];
  }
  return Object.keys(columns[0]).map((row) =>
    Object.fromEntries(names.map((name, i) => [name, columns[i][row]]))
  );
}

function objectEntries(values: readonly unknown[], file: string): Entry[] {
  const records = values.length === 1 && isObject(values[0]) ? recordsIn(values[0]) : values.flat();
  return records.map((record, i) => {
    const place = `record ${i + 1}`;
    if (isObject(record)) return { place, cells: new Map(cellsOf(record, "")) };
    throw new InputError(`${file}, ${place}: expected an object such as {"id": …, "prediction": …}.`);
  });
}

/** The first of the lines that name the most known columns. A title has one cell, and a record seldom lacks a number. */
function headerAmong<Found extends Line>(lines: readonly Found[]): Found | undefined {
  const scoreOf = ({ cells }: Line): number =>
    cells.filter(Boolean).length < 2 || cells.some((cell) => /^-?[\d.]+$/.test(cell))
      ? 0
      : 1 + cells.filter((cell) => cell.length < 60 && isKnown(cell)).length;
  const scores = lines.map(scoreOf);
  return lines[scores.indexOf(Math.max(...scores))];
}

function lineEntries(header: Line, lines: readonly Line[], file: string): Entry[] {
  // A repeated name is numbered, as pandas does it, and pandas leaves its index without one.
  const names = header.cells.map((name, i, all) =>
    name === "" ? `Unnamed: ${i}` : all.indexOf(name) < i ? `${name} ${i + 1}` : name
  );
  const below = lines.filter(({ number, cells }) =>
    number > header.number && header.cells.some((name, i) => cells[i] !== name)
  );
  checkWidths(header, below, file);
  return below.map(({ number, cells }) => ({
    place: `line ${number}`,
    cells: new Map(names.map((name, i) => [name, cells[i]])),
  }));
}

async function entriesIn(bytes: Uint8Array, file: string, callbacks: Callbacks): Promise<Entry[]> {
  const { format, text } = await contentOf(bytes, file, callbacks);
  if (format === "json" || /\.(?:jsonl|ndjson)$/i.test(file) && text.includes("{")) {
    return objectEntries([...jsonValues(text, file)], file);
  }
  if (format === "parquet") {
    const { parquetRecords } = await import("../../../data/files/parquet.ts");
    return objectEntries([await parquetRecords(bytes, file)], file);
  }
  if (format === "xml") {
    const { xmlRecords } = await import("../../../data/files/xml.ts");
    return objectEntries([xmlRecords(text, file, { columns: { text: "id" } })], file);
  }
  if (format === "workbook") {
    const { sheetsOf } = await import("../../../data/files/workbook.ts");
    return (await sheetsOf(bytes, file, callbacks)).flatMap(({ lines }) => {
      const header = headerAmong(lines.slice(0, HEADER_SEARCH_LINES))!;
      return header.cells.some(isKnown) ? lineEntries(header, lines, file) : [];
    });
  }
  const header = headerAmong(firstLines(text));
  return header ? lineEntries(header, linesBelow(text, header, file), file) : [];
}

export async function readTable(file: string, { onStatus, onWarning }: Callbacks = {}): Promise<Table> {
  const entries = await entriesIn(await readBytes(file), file, { onStatus, onWarning });
  checkRecordCount(file, entries.length);
  if (entries.length === 0) {
    throw new InputError(`${file} holds no predictions. Give it a header, and one record for each.`);
  }
  const columns = new Set(entries.values().flatMap(({ cells }) => cells.keys()));
  return { file, columns: [...columns], entries };
}
