/** Turns one row into a problem, by the conventions that the row's layout calls for. */
import { printExpression } from "../../expression/print.ts";
import { InputError } from "../../support/errors.ts";
import { asTyped, asWritten, type Label, readLabel } from "../equation.ts";
import { checkStatement } from "../limits.ts";
import type { Problem, Statement } from "../problem.ts";
import { benchmarkQuantities } from "../reading/benchmark.ts";
import { BENCHMARK_READING, LISTED_READING, readStatement, TYPED_READING } from "../statement.ts";
import type { Row } from "./columns.ts";
import { fillPlaceholders, hasPlaceholders, locateQuantities, parsePrefix } from "./listed.ts";
import { isObject } from "./rows.ts";

/** A cell as text. A list of one, as in `"lSolutions": [7]`, stands for its item. */
function cellText(cell: unknown): string {
  if (Array.isArray(cell) && cell.length === 1) return cellText(cell[0]);
  return (typeof cell === "object" && cell !== null ? JSON.stringify(cell) : String(cell ?? "")).trim();
}

/** An equation or answer, without a spreadsheet's guarding apostrophe. The marks of a missing value are empty. */
function arithmeticText(cell: unknown): string {
  const text = cellText(cell);
  return /^(n\/?a|#n\/a|nan|null|none|-)$/i.test(text) ? "" : text.replace(/^'/, "");
}

function textOf(row: Row): string {
  if (typeof row.text === "object" && row.text !== null) {
    throw new InputError(
      "Its text is a list or an object. Give one record for each problem, with the text as a string.",
    );
  }
  const [body, text] = [cellText(row.body), cellText(row.text)];
  checkStatement({ text: text.length > body.length ? text : body, quantities: [] }); // before any work on it
  return text.includes(body) || hasPlaceholders(text) ? text : `${body} ${text}`; // SVAMP.json keeps the question apart
}

function read(row: Row): { statement: Statement & Pick<Problem, "warnings">; label: Label; reading: string } {
  const [text, equation, answer] = [textOf(row), arithmeticText(row.equation), arithmeticText(row.answer)];
  if (row.segmented !== undefined) {
    const quantities = benchmarkQuantities(text);
    const label = readLabel(equation, answer, asWritten(quantities));
    return { statement: { text, quantities }, label, reading: BENCHMARK_READING };
  }
  if (row.numbers !== undefined && hasPlaceholders(text)) {
    const numbers = cellText(row.numbers).split(/\s+/).map(parseFloat);
    const prefix = parsePrefix(equation, numbers);
    const infix = prefix === null
      ? equation.replace(/number(\d+)/g, (_, i) => `(${numbers[i]})`)
      : printExpression(prefix);
    return {
      statement: fillPlaceholders(text, numbers),
      label: readLabel(infix, answer, {}),
      reading: LISTED_READING,
    };
  }
  const listed = locateQuantities(text, row.quantities);
  if (listed) {
    const label = readLabel(equation, answer, {});
    const rejection = (equation === "" && cellText(row.rejection)) || label.rejection;
    return { statement: listed, label: { ...label, rejection }, reading: LISTED_READING };
  }
  const statement = readStatement(text);
  return {
    statement,
    label: readLabel(equation, answer, asTyped(statement.quantities)),
    reading: TYPED_READING,
  };
}

function tagsOf(row: Row): Problem["tags"] {
  const tags = Object.entries(isObject(row.tags) ? row.tags : {}).map((
    [name, value],
  ) => [name, cellText(value)]);
  if (cellText(row.split) !== "") tags.push(["split", cellText(row.split)]);
  return tags.length > 0 ? Object.fromEntries(tags) : undefined;
}

/** The row's problem, with the name of the rules that read it. `defaultId` serves if the row has no id. */
export function problemOf(row: Row, defaultId: string): { problem: Problem; reading: string } {
  const { statement: { text, quantities, warnings }, label, reading } = read(row);
  const tags = tagsOf(row);
  const problem: Problem = {
    id: cellText(row.id) || defaultId,
    text,
    quantities,
    expression: text === "" ? null : label.expression,
    answer: label.answer,
    rejection: text === "" ? "The record has no text." : label.rejection,
    ...tags && { tags },
    ...warnings?.length && { warnings },
  };
  return { problem, reading };
}
