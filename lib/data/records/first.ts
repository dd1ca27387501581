/** Records as version 1 of the reading takes them. The named datasets and stored runs depend on its staying as it is. */
import { printExpression } from "../../expression/print.ts";
import type { Row } from "../files/columns.ts";
import { arithmeticLabel, asTyped, asWritten, type Label } from "../labels/arithmetic.ts";
import { parsePrefix } from "../labels/prefix.ts";
import { checkStatement } from "../limits.ts";
import type { Problem, Statement } from "../problem.ts";
import { benchmarkQuantities } from "../reading/benchmark.ts";
import { plainQuantities } from "../reading/typed.ts";
import { BENCHMARK_READING, FIRST_TYPED_READING, LISTED_READING } from "../statement.ts";
import { arithmeticText, cellText, textCells } from "./cells.ts";
import { fillPlaceholders, hasPlaceholders, locateQuantities } from "./listed.ts";

/** A record as some rules read it, with their name. */
export interface Reading {
  readonly statement: Statement & Pick<Problem, "warnings">;
  readonly label: Label;
  readonly reading: string;
}

/** A record of the kit's own export, or null if the row is not one. */
export function exportedReading(row: Row, text: string): Reading | null {
  const statement = locateQuantities(text, row.quantities);
  if (!statement) return null;
  const equation = arithmeticText(row.equation);
  const label = arithmeticLabel(equation, arithmeticText(row.answer), {});
  const [rejection, unsupported] = [row.rejection, row.unsupported].map((cell) =>
    equation === "" && cellText(cell)
  );
  return {
    statement,
    label: {
      ...label,
      ...typeof row.roundedAnswer === "number" && { roundedAnswer: row.roundedAnswer },
      rejection: rejection || label.rejection,
      ...unsupported && { unsupported },
    },
    reading: LISTED_READING,
  };
}

export function firstReading(row: Row): Reading {
  const [body, question] = textCells(row);
  // SVAMP.json keeps the question apart.
  const text = question.includes(body) || hasPlaceholders(question) ? question : `${body} ${question}`;
  const [equation, answer] = [arithmeticText(row.equation), arithmeticText(row.answer)];
  if (row.segmented !== undefined) {
    const quantities = benchmarkQuantities(text);
    const label = arithmeticLabel(equation, answer, asWritten(quantities));
    return { statement: { text, quantities }, label, reading: BENCHMARK_READING };
  }
  if (row.numbers !== undefined && hasPlaceholders(text)) {
    const numbers = cellText(row.numbers).split(/\s+/).map(parseFloat);
    const prefix = parsePrefix(equation, numbers);
    const infix = prefix === null
      ? equation.replace(/number(\d+)/g, (_, i) => `(${numbers[i]})`)
      : printExpression(prefix);
    const label = arithmeticLabel(infix, answer, {});
    return { statement: fillPlaceholders(text, numbers), label, reading: LISTED_READING };
  }
  const exported = exportedReading(row, text);
  if (exported) return exported;
  checkStatement({ text, quantities: [] });
  const statement = { text, ...plainQuantities(text) };
  checkStatement(statement);
  const label = arithmeticLabel(equation, answer, asTyped(statement.quantities));
  return { statement, label, reading: FIRST_TYPED_READING };
}
