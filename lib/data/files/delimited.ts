/** CSV and its relatives, as spreadsheets and scripts save them. */
import Papa from "papaparse";
import { InputError } from "../../support/errors.ts";
import { MAX_RECORDS } from "../limits.ts";
import type { FileOptions, Row } from "./columns.ts";
import { guessNotice, inferHeader } from "./headerless.ts";
import { findHeader, HEADER_SEARCH_LINES, type Line, tableRows } from "./table.ts";

/** Never in a text, so it keeps each line whole. */
const NO_DELIMITER = "\0";

interface Header extends Line {
  readonly delimiter: string;
  /** Where the next line starts. */
  readonly end: number;
}

function delimiterOf(text: string): string {
  const delimitersToGuess = ["\t", ";", "|", ",", "，"];
  const { meta, errors } = Papa.parse(text, {
    delimitersToGuess,
    newline: "\n",
    skipEmptyLines: "greedy",
    preview: 1,
  });
  return errors.some(({ type }) => type === "Delimiter") ? NO_DELIMITER : meta.delimiter;
}

/** Each of the first lines, cut at its own delimiter: a title need not have the table's. */
export function firstLines(text: string): Header[] {
  let end = 0;
  return text.split("\n", HEADER_SEARCH_LINES).flatMap((content, i) => {
    end += content.length + 1;
    if (content.trim() === "" || content.length > 100_000) return [];
    const delimiter = delimiterOf(content);
    const [cells = []] = Papa.parse<string[]>(content, { delimiter }).data;
    return [{ number: i + 1, end, delimiter, cells: cells.map((cell) => cell.trim()) }];
  });
}

export function findDelimitedHeader(text: string, options: FileOptions): Header | null {
  return findHeader(firstLines(text), options);
}

/** The lines that are not blank, up to the `broken` one, whose quotation mark is not closed. */
function parseLines(
  text: string,
  delimiter: string,
  first: number,
  quoteChar = '"',
): { lines: Line[]; broken?: number } {
  const lines: Line[] = [];
  let number = first;
  let broken: number | undefined;
  Papa.parse<string[]>(text, {
    delimiter,
    quoteChar,
    newline: "\n",
    step: ({ data, errors }, parser) => {
      const cells = data.map((cell) => cell.trim());
      if (errors.length > 0) broken = number;
      else if (cells.some((cell) => cell !== "")) lines.push({ number, cells });
      if (broken || lines.length > MAX_RECORDS) parser.abort();
      number += data.reduce((sum, cell) => sum + cell.split("\n").length - 1, 1);
    },
  });
  // Tab-separated files are often written with no quoting at all.
  return broken && delimiter === "\t" ? parseLines(text, delimiter, first, "\0") : { lines, broken };
}

function wholeLines(text: string, delimiter: string, first: number, file: string): Line[] {
  const { lines, broken } = parseLines(text, delimiter, first);
  if (!broken) return lines;
  throw new InputError(
    `${file}, line ${broken}: a quotation mark is not closed. Put the cell in double quotes, and double each quote inside it.`,
  );
}

/** For a file that was typed with a space after each delimiter, which would hide the quotes. */
function withoutSpaces(text: string, delimiter: string): string {
  return text.replace(
    /"[^"]*"| +(?=")/g,
    (found, at) => found[0] === " " && text[at - 1] === delimiter ? "" : found,
  );
}

function headerlessRows(text: string, file: string, options: FileOptions): Row[] | null {
  const isTable = /\.[ct]sv$/i.test(file) || options.columns?.text !== undefined;
  const start = text.slice(0, 100_000);
  const delimiter = delimiterOf(start);
  // In a file that does not call itself a table, commas are prose.
  const mayGuess = options.version !== 1 && (isTable || /[\t;|]/.test(delimiter));
  const header = mayGuess ? inferHeader(parseLines(start, delimiter, 1).lines) : null;
  if (header) {
    options.onStatus?.(guessNotice(header, file));
    return tableRows(header, wholeLines(text, delimiter, 1, file), file, options);
  }
  const [first = { number: 1, cells: [] }] = firstLines(text);
  return isTable ? tableRows(first, [], file, options) : null; // which says what the first line lacks
}

/** The lines under a header that are not blank. */
export function linesBelow(text: string, { delimiter, end, number }: Header, file: string): Line[] {
  const body = text.slice(end);
  const isSpaced = text.slice(0, end).includes(`${delimiter} `);
  return wholeLines(isSpaced ? withoutSpaces(body, delimiter) : body, delimiter, number + 1, file);
}

/** The rows of a table, or null if the text has no header and is no table. */
export function delimitedRows(
  text: string,
  header: Header | null,
  file: string,
  options: FileOptions,
): Row[] | null {
  if (header === null) return headerlessRows(text, file, options);
  const { delimiter, end, number } = header;
  const above = parseLines(text.slice(0, end), delimiter, 1).lines.filter((line) => line.number < number);
  return tableRows(header, above.concat(linesBelow(text, header, file)), file, options);
}
