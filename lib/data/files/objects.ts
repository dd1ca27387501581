/** Records that name their own fields, as those of JSON, XML and Parquet do. */
import { InputError } from "../../support/errors.ts";
import { isObject } from "../records/cells.ts";
import { type FileOptions, hasTextColumn, requireColumns, type Row, rowMaker } from "./columns.ts";

/** The records in a top-level value: itself, an array's items, or those of `{"data": […]}` or `{"train": […], "test": […]}`. */
function* recordsIn(
  value: unknown,
  file: string,
  options: FileOptions,
): Generator<[record: unknown, split?: string]> {
  if (Array.isArray(value)) {
    for (const record of value) yield [record];
    return;
  }
  const isWrapper = isObject(value) && Object.values(value).some(Array.isArray) &&
    !hasTextColumn(Object.keys(value), { ...options, version: 1 });
  const lists = Object.entries(isWrapper ? value : {})
    .filter((entry): entry is [string, unknown[]] => Array.isArray(entry[1]))
    .filter(([, list]) => list.some((item) => isObject(item) && hasTextColumn(Object.keys(item), options)));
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

/** The rows of `values`, each of which is a record or holds records. */
export function* objectRows(values: Iterable<unknown>, file: string, options: FileOptions): Generator<Row> {
  const makers = new Map<string, ReturnType<typeof rowMaker>>(); // by a record's keys
  const seen = new Set<string>();
  let count = 0;
  for (const value of values) {
    for (const [record, split] of recordsIn(value, file, options)) {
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
        makers.set(layout, rowMaker(keys, options, file));
        for (const key of keys) seen.add(key);
      }
      const row = makers.get(layout)!(Object.values(record), place);
      yield split === undefined ? row : { split, ...row };
    }
  }
  if (makers.size > 0) requireColumns([...seen], options, file);
}
