/** A record's solution, in whatever notation, checked against its stated answer. */
import { sameAnswer } from "../../expression/compare.ts";
import { evaluateExpression } from "../../expression/evaluate.ts";
import { MAX_EXPRESSION_LENGTH } from "../../expression/lexer.ts";
import type { ParseOptions } from "../../expression/parse.ts";
import { InputError } from "../../support/errors.ts";
import type { Statement } from "../problem.ts";
import { asksToRound, claimedFigure, comesTo, readStated, type Stated } from "./answer.ts";
import { arithmeticLabel, attempt, checkedLabel, type Label, type Working } from "./arithmetic.ts";
import { matched } from "./match.ts";
import { readEquation } from "./notations.ts";
import { withSlotsFilled } from "./slots.ts";
import { spreadsheetFault } from "./spreadsheet.ts";
import { isAnnotated, workedExpression } from "./steps.ts";
import { REASONS, Unsupported } from "./unsupported.ts";

/** What a record says of its solution. Any of the texts may be empty. */
export interface Solution {
  readonly equation: string;
  readonly answer: string;
  /** A worked solution, for a record with no equation. */
  readonly working: string;
  /** Whether the answer is one of several options, and so perhaps only the nearest. */
  readonly isChoice: boolean;
  /** The numbers that the equation's slots point at, if the record lists them. */
  readonly numbers?: readonly number[];
}

export type WarnedLabel = Label & { readonly warning?: string };

interface Context {
  readonly statement: Statement;
  readonly options: ParseOptions;
  readonly stated: Stated | null;
  /** How far, as a share of itself, a whole answer may have been rounded. */
  readonly slack: number;
}

function unsolved(answer: number | null, fault: InputError): Label {
  return fault instanceof Unsupported
    ? { expression: null, answer, rejection: null, unsupported: fault.message }
    : { expression: null, answer, rejection: `The equation is malformed. ${fault.message}` };
}

function checked({ expression, claims }: Working, { statement, stated, slack }: Context): Label {
  const value = evaluateExpression(expression);
  const missed = claims.filter((claim) => value === null || !comesTo(value, claimedFigure(claim), slack));
  const agreeing = stated?.figures.find((figure) => value !== null && comesTo(value, figure, slack));
  if (stated && !agreeing) missed.unshift(stated.value ?? stated.figures[0].value);
  const label = checkedLabel(matched(expression, statement.quantities), missed);
  if (label.rejection !== null) return stated ? { ...label, answer: stated.value } : label;
  const written = agreeing?.value ?? claims.at(-1);
  return written === undefined || sameAnswer(written, value) ? label : { ...label, roundedAnswer: written };
}

function equationLabel({ equation, numbers }: Solution, context: Context): Label {
  const { statement, options, stated } = context;
  const labels = withSlotsFilled(equation, statement, numbers).map((filled) => {
    const working = attempt(() => readEquation(filled, statement, options));
    return working instanceof InputError
      ? unsolved(stated?.value ?? null, working)
      : checked(working, context);
  });
  const beyond = new InputError(`"${equation.slice(0, 60)}" points at a number that the text lacks.`);
  return labels.find(({ expression }) => expression !== null) ?? labels[0] ??
    unsolved(stated?.value ?? null, beyond);
}

function workedLabel(working: string, context: Context): Label {
  const { statement, options, stated } = context;
  const expression = stated && workedExpression(working, stated.figures, statement, options);
  const label = expression === null ? null : checked({ expression, claims: [] }, context);
  if (label?.rejection === null) return label;
  const answer = stated?.value ?? null;
  if (isAnnotated(working)) return unsolved(answer, new Unsupported(REASONS.steps));
  const rejection = stated && answer === null
    ? "The answer is malformed. It holds several numbers. Keep one."
    : null;
  return { expression: null, answer, rejection };
}

/** An option of `40 %` is 40, as the formulas of multiple-choice datasets have it. */
function statedOf(answer: string, isChoice: boolean, statement: Statement): Stated {
  const stated = readStated(answer, statement);
  const isPercentage = isChoice && answer.includes("%") && stated.figures.length === 2;
  return isPercentage ? { ...stated, value: stated.figures[1].value } : stated;
}

function writtenLabel(solution: Solution, statement: Statement, options: ParseOptions): WarnedLabel {
  const { equation, answer, working, isChoice } = solution;
  const stated = answer === "" ? null : attempt(() => statedOf(answer, isChoice, statement));
  if (stated instanceof InputError) {
    return { expression: null, answer: null, rejection: `The answer is malformed. ${stated.message}` };
  }
  const context = { statement, options, stated, slack: asksToRound(statement) ? 1 : isChoice ? 0.01 : 0 };
  if (stated?.unsupported) {
    const { unsupported } = equation === "" ? stated : equationLabel(solution, { ...context, stated: null });
    return unsolved(stated.value, new Unsupported(unsupported ?? stated.unsupported));
  }
  if (equation !== "") return equationLabel(solution, context);
  const label = workedLabel(working || (/=/.test(answer) ? answer : ""), context);
  return stated?.doubt && label.expression === null ? { ...label, warning: stated.doubt } : label;
}

/** Arithmetic with no letter but a leading `x=`, and no proportion, needs none of the other notations. */
const PLAIN = /^(?:x=)?[^a-z=;\n]+$/i;

/** What is wrong becomes the label's `rejection`, and what no expression can hold its `unsupported`. */
export function readLabel(solution: Solution, statement: Statement, options: ParseOptions): WarnedLabel {
  const { equation, answer } = solution;
  if (equation.length > MAX_EXPRESSION_LENGTH) return arithmeticLabel(equation, answer, options); // which rejects it
  const equationFault = spreadsheetFault(equation, "equation", statement);
  if (equationFault) {
    const label = readLabel({ ...solution, equation: "" }, statement, options);
    return { expression: null, answer: label.answer, rejection: equationFault, warning: equationFault };
  }
  const answerFault = spreadsheetFault(answer, "answer", statement);
  if (answerFault) {
    const label = readLabel({ ...solution, answer: "" }, statement, options);
    return {
      ...label,
      rejection: label.answer === null ? answerFault : label.rejection,
      warning: answerFault,
    };
  }
  const plain = PLAIN.test(equation) ? arithmeticLabel(equation, answer, options) : null;
  if (plain === null || plain.expression === null) return writtenLabel(solution, statement, options);
  const expression = matched(plain.expression, statement.quantities);
  return expression === plain.expression ? plain : checkedLabel(expression, []);
}
