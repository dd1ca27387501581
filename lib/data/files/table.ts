/** Rows of cells, from a sheet or from delimited text, as records. */
import { InputError } from "../../support/errors.ts";
import { checkRecordCount, MAX_TEXT_LENGTH } from "../limits.ts";
import { typedQuantities } from "../reading/typed.ts";
import { cellText } from "../records/cells.ts";
import {
  type FileOptions,
  hasTextColumn,
  headerScore,
  requireColumns,
  type Row,
  rowMaker,
} from "./columns.ts";

/** A title, notes and blank rows may take this many lines above the header. */
export const HEADER_SEARCH_LINES = 50;

export interface Line {
  /** From 1. */
  readonly number: number;
  readonly cells: readonly string[];
}

/** The first of the lines that name the most columns, unless none names the text or two others. */
export function findHeader<Found extends Line>(lines: readonly Found[], options: FileOptions): Found | null {
  const scores = lines.map(({ cells }) => headerScore(cells, options));
  const most = Math.max(...scores);
  const isHeader = ({ cells }: Line, i: number): boolean =>
    scores[i] === most && (most > 1 || (most === 1 && hasTextColumn(cells, options)));
  return lines.find(isHeader) ?? null;
}

/** Whether a text is a problem, and not a title or a name. One that asks nothing needs a solution beside it. */
export function isProblem(text: string, isSolved: boolean): boolean {
  if (text.length > MAX_TEXT_LENGTH || !/\p{L}{2}/u.test(text)) return false;
  const count = typedQuantities(text).quantities.length;
  return /[?？]|多少|几/.test(text) ? count > 0 : isSolved && count > 1;
}

function isRecord({ body, text, equation, answer }: Row): boolean {
  return isProblem(`${cellText(body)} ${cellText(text)}`, /\d/.test(cellText(equation) + cellText(answer)));
}

const TOTAL = /^(?:(?:grand )?totals?|sum|合计|总计)[:：]?$/i;

/** Without a row of units under the header and a row of totals at the end. */
function withoutMargins(
  rows: Row[],
  lines: readonly Line[],
  file: string,
  { onWarning }: FileOptions,
): Row[] {
  if (rows.length < 2) return rows;
  const [first, last] = [rows[0], rows.at(-1)!];
  const hasUnits = cellText(first.text) === "" &&
    !/\d/.test(lines[0].cells.join("").replace(/m\^?[23]/g, ""));
  const hasTotals = lines.at(-1)!.cells.some((cell) => TOTAL.test(cell)) &&
    (cellText(last.text) === "" || TOTAL.test(cellText(last.text)));
  if (hasUnits) onWarning?.(`${file}, ${first.place}: the row looks like units, so it was passed over.`);
  if (hasTotals) onWarning?.(`${file}, ${last.place}: the row looks like totals, so it was passed over.`);
  return rows.slice(hasUnits ? 1 : 0, hasTotals ? -1 : undefined);
}

/** Throws if a line has a cell past the header's last. */
export function checkWidths({ cells: names }: Line, lines: readonly Line[], file: string): void {
  const long = lines.find(({ cells }) => cells.slice(names.length).some((cell) => cell !== ""));
  if (long) {
    throw new InputError(
      `${file}, line ${long.number}: the row has ${long.cells.length} cells, but the header has ${names.length}. ` +
        `Put double quotes around each cell that holds the delimiter.`,
    );
  }
}

/** The records among `lines`, which may stand above the header too. Repeats of the header are passed over. */
export function tableRows(header: Line, lines: readonly Line[], file: string, options: FileOptions): Row[] {
  const names = header.cells;
  requireColumns(names, options, `${file}, line ${header.number}`);
  checkRecordCount(file, lines.length);
  const makeRow = rowMaker(names, options, file);
  const rowOf = ({ cells, number }: Line): Row => makeRow(cells, `line ${number}`);
  const above = options.version === 1 ? [] : lines.filter(({ number }) => number < header.number);
  const first = above.find((line) => isRecord(rowOf(line)))?.number ?? header.number;
  if (first < header.number) {
    options.onWarning?.(
      `${file}, line ${first}: rows above the header in line ${header.number} were read as records.`,
    );
  }
  const records = lines.filter(({ number, cells }) =>
    number >= first && names.some((name, i) => cells[i] !== name)
  );

  const width = names.findLastIndex((name) => name !== "") + 1;
  checkWidths(header, records, file);
  const short = records.filter(({ cells }) => cells.length < width);
  if (short.length > 0) {
    const [{ number, cells }] = short;
    options.onWarning?.(
      `${file}, line ${number}: the row has ${cells.length} of the header's ${width} cells, so the rest were taken as empty.` +
        (short.length > 1 ? ` ${short.length} rows are short.` : ""),
    );
  }
  const rows = records.map(rowOf);
  return options.version === 1 ? rows : withoutMargins(rows, records, file, options);
}
