/** CSV and its relatives, as spreadsheets and scripts save them. */
import Papa from "papaparse";
import { InputError } from "../../support/errors.ts";
import type { Callbacks } from "../problem.ts";
import { checkLimit, MAX_RECORDS } from "../limits.ts";
import { type Columns, headerScore, requireColumns, type Row, rowMaker } from "./columns.ts";

const DELIMITERS = [",", "\t", ";", "|", "，"];
/** A title, notes and blank rows may take this many lines above the header. */
const HEADER_SEARCH_LINES = 50;
/** Never in a text, so it keeps each line whole. */
const NO_DELIMITER = "\0";

export interface Header {
  /** From 0. */
  readonly line: number;
  /** Where the next line starts. */
  readonly end: number;
  readonly delimiter: string;
  readonly names: readonly string[];
  /** How many of the names are known. */
  readonly score: number;
}

/** The line and delimiter that give the most known column names, or, if none does, the most columns. */
export function findHeader(text: string, columns: Columns): Header {
  let best: Header = { line: 0, end: 0, delimiter: NO_DELIMITER, names: [], score: -1 };
  let end = 0;
  text.split("\n", HEADER_SEARCH_LINES).forEach((content, line) => {
    end += content.length + 1;
    if (content.trim() === "" || content.length > 100_000) return;
    for (const delimiter of [NO_DELIMITER, ...DELIMITERS]) {
      if (delimiter !== NO_DELIMITER && !content.includes(delimiter)) continue;
      const names = (Papa.parse<string[]>(content, { delimiter }).data[0] ?? []).map((name) => name.trim());
      // Prose can hold a column's name between two commas. A header has no sentence for a name.
      const score = names.some((name) => name.length > 60) ? 0 : headerScore(names, columns);
      const isWider = score === best.score && line === best.line && names.length > best.names.length;
      if (score > best.score || isWider) best = { line, end, delimiter, names, score };
    }
  });
  return best;
}

interface Line {
  readonly number: number;
  readonly cells: readonly string[];
  readonly hasBadQuotes: boolean;
}

function linesOf(body: string, { delimiter, line }: Header, quoteChar: string): Line[] {
  const lines: Line[] = [];
  let number = line + 2;
  Papa.parse<string[]>(body, {
    delimiter,
    quoteChar,
    newline: "\n",
    step: ({ data, errors }, parser) => {
      const cells = data.map((cell) => cell.trim());
      if (errors.length > 0 || cells.some((cell) => cell !== "")) {
        lines.push({ number, cells, hasBadQuotes: errors.length > 0 });
      }
      if (errors.length > 0 || lines.length > MAX_RECORDS) parser.abort();
      number += data.reduce((sum, cell) => sum + cell.split("\n").length - 1, 1);
    },
  });
  return lines;
}

/** The rows under `header`. Blank rows and repeats of the header are passed over. */
export function tableRows(
  text: string,
  header: Header,
  file: string,
  options: Callbacks & { columns: Columns },
): Row[] {
  const { names, delimiter } = header;
  requireColumns(names, options.columns, `${file}, line ${header.line + 1}`);
  const makeRow = rowMaker(names, options.columns, file);
  let body = text.slice(header.end);
  if (text.slice(0, header.end).includes(`${delimiter} `)) { // typed with a space after each delimiter
    body = body.replace(
      /"[^"]*"| +(?=")/g,
      (found, at) => found[0] === " " && body[at - 1] === delimiter ? "" : found,
    );
  }
  let lines = linesOf(body, header, '"');
  // Tab-separated files are often written with no quoting at all.
  if (lines.at(-1)?.hasBadQuotes && delimiter === "\t") lines = linesOf(body, header, "\0");

  checkLimit(file, lines.length, "records or more", MAX_RECORDS, "Split it into smaller files.");
  const width = names.findLastIndex((name) => name !== "") + 1;
  const isHeader = ({ cells }: Line): boolean => names.every((name, i) => cells[i] === name);
  const records = lines.filter((line) => !isHeader(line));
  for (const { number, cells, hasBadQuotes } of records) {
    const where = `${file}, line ${number}`;
    if (hasBadQuotes) {
      throw new InputError(
        `${where}: a quotation mark is not closed. Put the cell in double quotes, and double each quote inside it.`,
      );
    }
    if (cells.slice(names.length).some((cell) => cell !== "")) {
      throw new InputError(
        `${where}: the row has ${cells.length} cells, but the header has ${width}. Put double quotes around each cell that holds ${
          JSON.stringify(delimiter)
        }.`,
      );
    }
  }
  const short = records.filter(({ cells }) => cells.length < width);
  if (short.length > 0) {
    options.onWarning?.(
      `${file}, line ${short[0].number}: the row has ${
        short[0].cells.length
      } of the header's ${width} cells, so the rest were taken as empty.` +
        (short.length > 1 ? ` ${short.length} rows are short.` : ""),
    );
  }
  return records.map(({ number, cells }) => makeRow(cells, `line ${number}`));
}
