/** Turns one row into a problem, by the conventions that the row's layout calls for. */
import { stripVTControlCharacters } from "node:util";
import type { Row } from "../files/columns.ts";
import { asTyped, asWritten } from "../labels/arithmetic.ts";
import type { WarnedLabel } from "../labels/label.ts";
import { hasSlots } from "../labels/slots.ts";
import { languageOf } from "../language.ts";
import { checkStatement } from "../limits.ts";
import type { Problem } from "../problem.ts";
import { benchmarkQuantities } from "../reading/benchmark.ts";
import { BENCHMARK_READING, LISTED_READING, TYPED_READING } from "../statement.ts";
import { cellText, contains, isObject, textCells } from "./cells.ts";
import { type Conventions, labelReaderOf, USUAL } from "./conventions.ts";
import { exportedReading, firstReading, type Reading } from "./first.ts";
import {
  fillPlaceholders,
  hasMasks,
  hasPlaceholders,
  locateNumbers,
  numbersIn,
  withPlaceholders,
} from "./listed.ts";
import { solutionOf } from "./solution.ts";
import { typedRecord } from "./typed.ts";

function textOf(row: Row): string {
  const [body, question] = textCells({
    ...row,
    body: row.body ?? (/\d/.test(cellText(row.context)) ? row.context : ""),
  });
  // The English benchmarks' questions hold their bodies, but not always to the letter.
  if (contains(question, body) || hasPlaceholders(question)) return question;
  const text = question !== "" && contains(body, question) ? body : `${body} ${question}`.trim();
  checkStatement({ text, quantities: [] });
  return text;
}

function hasBenchmarkLayout({ segmented }: Row, text: string): boolean {
  if (segmented === undefined || (text === segmented && text.includes(" "))) return false;
  return /\p{sc=Han}/u.test(text) || (languageOf(text) !== "en" && !/[a-z]{3} [a-z]{2}/i.test(text));
}

function readingOf(row: Row, conventions: Conventions): Reading & { label: WarnedLabel } {
  const { version } = conventions;
  const readLabel = labelReaderOf(version);
  const written = textOf(row);
  const exported = exportedReading(row, written);
  if (exported) return exported;
  // A terminal's colour codes hold digits.
  const text = written.includes("\x1b") ? stripVTControlCharacters(written) : written;
  // A record of a named dataset is the same problem when its file is given by path.
  const isBenchmark = hasBenchmarkLayout(row, text);
  const isNamed = isBenchmark ||
    (typeof row.numbers === "string" && !row.numbers.startsWith("[") && hasPlaceholders(text));
  const first = isNamed ? firstReading(row) : null;
  if (first && first.label.expression !== null) return first;
  const listed = row.numbers === undefined ? null : numbersIn(row.numbers);
  const numbers = listed?.map(({ value }) => value);
  const solution = { ...solutionOf(row, version), numbers };
  if (
    row.numbers !== undefined && (hasPlaceholders(text) || (listed && hasMasks(text) && !/\b\d/.test(text)))
  ) {
    const statement = fillPlaceholders(withPlaceholders(text), numbers ?? []);
    return { statement, label: readLabel(solution, statement, {}), reading: LISTED_READING };
  }
  if (isBenchmark) {
    const statement = { text, quantities: benchmarkQuantities(text) };
    const label = readLabel(solution, statement, asWritten(statement.quantities));
    return { statement, label, reading: BENCHMARK_READING };
  }
  const statement = listed && hasSlots(solution.equation) && locateNumbers(text, listed);
  if (statement) {
    return {
      statement,
      label: readLabel(solution, statement, asTyped(statement.quantities)),
      reading: LISTED_READING,
    };
  }
  // A number of JSON's has a decimal point, whatever the rest of the file has.
  const isNumber = version > 2 && typeof row.answer === "number";
  return { ...typedRecord(text, solution, conventions, isNumber), reading: TYPED_READING };
}

function tagsOf(row: Row): Problem["tags"] {
  const others = (row.others ?? []).filter(([, cell]) => typeof cell !== "object" && cellText(cell) !== "");
  const listed = isObject(row.tags)
    ? Object.entries(row.tags)
    : cellText(row.tags)
    ? [["tags", row.tags]]
    : [];
  const tags = [...others, ...listed].map(([name, cell]) => [name, cellText(cell)]);
  if (cellText(row.split) !== "") tags.push(["split", cellText(row.split)]);
  return tags.length > 0 ? Object.fromEntries(tags) : undefined;
}

/** The row's problem, with the name of the rules that read it. `defaultId` serves if the row has no id. */
export function problemOf(
  row: Row,
  defaultId: string,
  conventions: Conventions = USUAL,
): { problem: Problem; reading: string } {
  const found: Reading & { label: WarnedLabel } = conventions.version === 1
    ? firstReading(row)
    : readingOf(row, conventions);
  const { statement: { text, quantities, warnings: doubts = [] }, label, reading } = found;
  const tags = tagsOf(row);
  const warnings = label.warning ? [...doubts, label.warning] : doubts;
  const problem: Problem = {
    id: cellText(row.id) || defaultId,
    text,
    quantities,
    expression: text === "" ? null : label.expression,
    answer: label.answer,
    ...label.roundedAnswer !== undefined && { roundedAnswer: label.roundedAnswer },
    rejection: text === "" ? "The record has no text." : label.rejection,
    ...label.unsupported && text !== "" && { unsupported: label.unsupported },
    ...tags && { tags },
    ...warnings.length > 0 && { warnings },
  };
  return { problem, reading };
}
