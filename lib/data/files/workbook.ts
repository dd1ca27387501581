/** Excel's `.xlsx`. A formula is never run: its cell has the value that was saved with it. */
import { unzipSync } from "fflate";
import readSheets from "read-excel-file/universal";
import { InputError, messageOf } from "../../support/errors.ts";
import { checkLimit, checkNesting, checkRecordCount, checkUnpackedSize, MAX_CELLS } from "../limits.ts";
import type { FileOptions, Row } from "./columns.ts";
import { SAVE_AS_TEXT } from "./decode.ts";
import { guessNotice, inferHeader } from "./headerless.ts";
import { findHeader, HEADER_SEARCH_LINES, type Line, tableRows } from "./table.ts";

const TAG = /<(\/?)(?:\w+:)?(\w+)([^<>]*)>/g;
/** Excel's last row. */
const MAX_ROWS = 2 ** 20;

/** Throws if one XML part is nested too deep or spans too many cells. Gives its count of formulas. */
function checkPart(xml: string, file: string): number {
  let [depth, rows, columns, formulas] = [0, 0, 0, 0];
  for (const [, closes, name, rest] of xml.matchAll(TAG)) {
    if (name === "f" && !closes) formulas++;
    const [, letters = "", row = "0"] =
      (name === "c" || name === "row") && rest.match(/\br=["']([A-Z]*)(\d+)/) || [];
    checkLimit(file, Number(row), "rows", MAX_ROWS, SAVE_AS_TEXT);
    if (rest.endsWith("/")) continue;
    checkNesting(file, depth += closes ? -1 : 1);
    if (letters === "") continue;
    rows = Math.max(rows, Number(row));
    columns = Math.max(columns, [...letters].reduce((sum, letter) => 26 * sum + parseInt(letter, 36) - 9, 0));
  }
  checkRecordCount(file, rows - 1);
  checkLimit(file, rows * columns, "cells in one sheet", MAX_CELLS, "Delete what lies outside the table.");
  return formulas;
}

/** Applies the limits before the sheets are built. */
function checkArchive(bytes: Uint8Array, file: string, { onWarning }: FileOptions): void {
  let size = 0;
  const parts = unzipSync(bytes, {
    filter({ name, originalSize }): boolean {
      const isXml = /\.(xml|rels)$/i.test(name);
      if (isXml) checkUnpackedSize(file, size += originalSize);
      return isXml;
    },
  });
  if (!("xl/workbook.xml" in parts)) {
    throw new InputError(
      `${file} is a zip archive, but not an .xlsx workbook. Unpack it, or save it as .xlsx or CSV.`,
    );
  }
  const formulas = Object.values(parts).reduce(
    (sum, part) => sum + checkPart(new TextDecoder().decode(part), file),
    0,
  );
  if (formulas === 0) return;
  onWarning?.(
    `${file} has formulas (${formulas} in all). They are not run: each cell was read as the value saved with it, if any. ` +
      `To keep an equation as text, leave out its leading =.`,
  );
}

/** A date or time is written so that it is known for one. Excel puts a bare time on a day before 1901. */
function textOf(cell: unknown): string {
  if (!(cell instanceof Date)) return String(cell ?? "").replace(/\r\n?/g, "\n").trim();
  const [day, time] = cell.toISOString().slice(0, 19).split("T");
  return cell.getUTCFullYear() <= 1900 ? time : `${day} ${time}`;
}

/** The sheets that are not empty, each without its blank rows. */
export async function sheetsOf(
  bytes: Uint8Array,
  file: string,
  options: FileOptions,
): Promise<{ name: string; lines: Line[] }[]> {
  try {
    checkArchive(bytes, file, options);
    return (await readSheets(new Uint8Array(bytes).buffer)).map(({ sheet, data }) => ({
      name: sheet,
      lines: data.map((cells, i) => ({ number: i + 1, cells: cells.map(textOf) }))
        .filter(({ cells }) => cells.some((cell) => cell !== "")),
    })).filter(({ lines }) => lines.length > 0);
  } catch (error) {
    if (error instanceof InputError) throw error;
    throw new InputError(
      `${file} could not be read as an Excel workbook (${messageOf(error)}). ${SAVE_AS_TEXT}`,
      {
        cause: error,
      },
    );
  }
}

/** The rows of every sheet that holds problems. Of several, each is a split if it is named as one, and else a tag. */
export async function workbookRows(bytes: Uint8Array, file: string, options: FileOptions): Promise<Row[]> {
  const sheets = await sheetsOf(bytes, file, options);
  const tables = sheets.flatMap(({ name, lines }) => {
    const header = findHeader(lines.slice(0, HEADER_SEARCH_LINES), options) ?? inferHeader(lines);
    return header ? [{ name, lines, header }] : [];
  });
  // With no table, the message says what the first line lacks.
  if (tables.length === 0) return sheets.flatMap(({ lines }) => tableRows(lines[0], [], file, options));
  for (const { name } of sheets.filter(({ name }) => !tables.some((table) => table.name === name))) {
    options.onWarning?.(`${file}: the sheet "${name}" has no column of problems, so it was passed over.`);
  }
  const areSplits = tables.every(({ name }) => /^(train(ing)?|val(id(ation)?)?|dev|test(ing)?)$/i.test(name));
  return tables.flatMap(({ name, lines, header }) => {
    const where = tables.length > 1 ? `${file}, sheet ${name}` : file;
    if (header.number === 0) options.onStatus?.(guessNotice(header, where));
    const rows = tableRows(header, lines, where, options);
    if (tables.length === 1) return rows;
    return rows.map((row): Row => ({
      ...areSplits && { split: name },
      ...row,
      place: `sheet ${name}, ${row.place}`,
      others: [["sheet", name], ...row.others ?? []],
    }));
  });
}
