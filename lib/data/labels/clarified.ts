/** What version 3 of the reading adds: it puts a solution into the forms that `readLabel` has always read rightly. */
import { sameAnswer } from "../../expression/compare.ts";
import { MAX_EXPRESSION_LENGTH } from "../../expression/lexer.ts";
import type { ParseOptions } from "../../expression/parse.ts";
import { printExpression } from "../../expression/print.ts";
import { InputError } from "../../support/errors.ts";
import type { Statement } from "../problem.ts";
import { plainLatex } from "../reading/latex.ts";
import { comesTo, readStated } from "./answer.ts";
import { attempt } from "./arithmetic.ts";
import { isFormula } from "./formula.ts";
import { readLabel, type Solution, type WarnedLabel } from "./label.ts";
import { markedAnswer } from "./marked.ts";
import { readEquation } from "./notations.ts";
import { withoutSymbols } from "./symbols.ts";
import { unknownsIn } from "./unknown.ts";

function withTimes(algebra: string): string {
  return algebra.replace(/(?<=[\d)])(?=[a-z(])/gi, "*");
}

/** Dolphin's `unkn: 2*k+2; equ: 4*k+2=62`, as steps that end in what is asked for. */
function withoutLabels(list: string, statement: Statement, options: ParseOptions): string {
  const [, unknowns = "", labelled] = list.match(/^(?:unkn:([^;\n]*)[;\n]\s*)?equ:(.*)$/is) ?? [];
  if (labelled === undefined) return list;
  const equations = withTimes(labelled.replace(/\bequ:/gi, "").trim());
  const [names, [asked]] = [unknownsIn(equations), unknowns.trim().split(",")];
  if (isFormula(asked)) return asked;
  if (names.length !== 1 || asked === "" || asked === names[0]) return equations;
  const solved = attempt(() => readEquation(equations, statement, options));
  if (solved instanceof InputError) return equations;
  return withTimes(asked).replace(
    new RegExp(String.raw`\b${RegExp.escape(names[0])}\b`, "g"),
    `(${printExpression(solved.expression)})`,
  );
}

/** The answer in a cell, ready for `readStated`, and then its other forms, as in `40/3 | 13.333`. Throws if it is no number. */
export function formsOf(cell: string, statement: Statement): string[] {
  const answer = markedAnswer(cell, statement) ?? plainLatex(cell.slice(-MAX_EXPRESSION_LENGTH));
  const [first, ...others] = /^[^|\n]+(?:\|[^|\n]+)+$/.test(answer) ? answer.split("|") : [answer];
  return [withoutSymbols(first.trim(), statement), ...others.map((form) => form.trim())];
}

/** The label with the first of `forms` that is a rounding of its answer. */
function withRounding(label: WarnedLabel, forms: readonly string[], statement: Statement): WarnedLabel {
  const { answer } = label;
  const rounded = forms.map((form) => attempt(() => readStated(form, statement)))
    .flatMap((stated) => stated instanceof InputError ? [] : stated.figures)
    .find((figure) => answer !== null && !sameAnswer(answer, figure.value) && comesTo(answer, figure));
  return rounded ? { ...label, roundedAnswer: rounded.value } : label;
}

/** As `readLabel`, for cells that may hold LaTeX, symbols, a marked answer or Dolphin's lists. */
export function readClarified(solution: Solution, statement: Statement, options: ParseOptions): WarnedLabel {
  if (solution.equation.length > MAX_EXPRESSION_LENGTH) return readLabel(solution, statement, options);
  const forms = attempt(() => formsOf(solution.answer, statement));
  if (forms instanceof InputError) {
    return { expression: null, answer: null, rejection: `The answer is malformed. ${forms.message}` };
  }
  const equation = withoutLabels(plainLatex(solution.equation).trim(), statement, options);
  const worked = solution.working || (solution.answer.includes("=") ? solution.answer : "");
  const working = plainLatex(worked.slice(0, MAX_EXPRESSION_LENGTH));
  const read = (answer: string): WarnedLabel =>
    readLabel({ ...solution, equation, working, answer }, statement, options);
  // `12, 500` is two numbers, unless the equation comes to 12,500.
  const joined = /^\d{1,3}(?:; \d{3})+(?:\.\d+)?$/.test(forms[0])
    ? read(forms[0].replaceAll("; ", ""))
    : null;
  if (joined && joined.expression !== null) return joined;
  return withRounding(read(forms[0]), forms.slice(1), statement);
}
