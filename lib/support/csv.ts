/** CSV that a spreadsheet opens without running anything in it, and that reads back unchanged. */
import Papa from "papaparse";
import { FormatError } from "./errors.ts";

/** What a spreadsheet would take for a formula, behind any apostrophes of the text's own. */
const FORMULA = /^'*(?:[\t\r]|\s*[-=+@＝＋－＠])/;
/** Arithmetic on numbers can call nothing, so it is left as it is for other programs to read. */
const ARITHMETIC = /^[-+](?:[-+*/^() .\d]|(?<=\d)e(?=[-+]?\d))*$/;

function needsGuard(text: string): boolean {
  return FORMULA.test(text) && !ARITHMETIC.test(text);
}

function cellOf(value: unknown): string {
  const text = String(value ?? "");
  return needsGuard(text) ? `'${text}` : text;
}

/** A header and a line for each row. Null is an empty cell, and an apostrophe guards text that looks like a formula. */
export function toCsv<Row extends object>(
  rows: readonly Row[],
  columns: readonly (keyof Row & string)[],
): string {
  const lines = [columns.map(cellOf), ...rows.map((row) => columns.map((column) => cellOf(row[column])))];
  // Quoting keeps a row of one empty cell, and a cell whole where a spreadsheet splits on semicolons or tabs.
  const quotes = (cell: string): boolean => /[;\t]/.test(cell) || (columns.length === 1 && cell === "");
  return `${Papa.unparse(lines, { newline: "\n", quotes })}\n`;
}

/** The rows that `toCsv` wrote, with every cell as text. */
export function fromCsv(text: string): Record<string, string>[] {
  const newline = /^[^\n]*\r\n/.test(text) ? "\r\n" : "\n";
  const { data, errors } = Papa.parse<string[]>(text.replace(/\r?\n$/, ""), { delimiter: ",", newline });
  if (errors.length > 0) {
    throw new FormatError(`Row ${(errors[0].row ?? 0) + 1} of the CSV is damaged: ${errors[0].message}.`);
  }
  const unguard = (cell: string): string =>
    cell.startsWith("'") && needsGuard(cell.slice(1)) ? cell.slice(1) : cell;
  const [header = [], ...rows] = data.map((cells) => cells.map(unguard));
  return rows.map((cells, i) => {
    if (cells.length !== header.length) {
      throw new FormatError(
        `Row ${i + 2} of the CSV has ${cells.length} cells, but its header has ${header.length}.`,
      );
    }
    return Object.fromEntries(header.map((column, j) => [column, cells[j]]));
  });
}
