/** What one prediction says: a number, an expression, or the answer of a worked solution. */
import { claimedFigure, comesTo, readStated } from "../../../data/labels/answer.ts";
import { asTyped, attempt, type Working } from "../../../data/labels/arithmetic.ts";
import { conclusionOf, leadingNumber, markedAnswer } from "../../../data/labels/marked.ts";
import { matched } from "../../../data/labels/match.ts";
import { readEquation } from "../../../data/labels/notations.ts";
import { hasSlots, withSlotsFilled } from "../../../data/labels/slots.ts";
import { spreadsheetFault } from "../../../data/labels/spreadsheet.ts";
import { withoutSymbols } from "../../../data/labels/symbols.ts";
import type { Problem, Statement } from "../../../data/problem.ts";
import { plainLatex } from "../../../data/reading/latex.ts";
import { typedQuantities } from "../../../data/reading/typed.ts";
import { evaluateExpression } from "../../../expression/evaluate.ts";
import { MAX_EXPRESSION_LENGTH } from "../../../expression/lexer.ts";
import type { Expression } from "../../../expression/tree.ts";
import { InputError } from "../../../support/errors.ts";

export interface Answer {
  /** What it may mean, likeliest first: `25%` is 0.25 or 25. Empty for an expression that has no value. */
  readonly values: readonly number[];
  readonly expression: Expression | null;
}

/** A problem with several answers or a remainder is `unsupported`. Its first number is scored, and so is a prediction's. */
type Asked = Statement & Pick<Problem, "unsupported">;

const HAS_OPERATOR = /[\w)\]%] ?[-+*×÷^/] ?[\w([-]|^[-+*/^] |^[a-z_]+\(/i;
const IS_PROSE = /\p{L}{2}[,.:]? +\p{L}{2}|\p{sc=Han}{5}|[#?？]/u;
const IS_HEDGED = /\d(?: \p{L}+)?,? or \p{Sc}?\d[\d.,]*(?: \p{L}+)?\W*$|\bbetween \d.* and \d/iu;
/** The number after an equals sign. */
const RESULT = /[=≈] ?\\?\p{Sc}?(-?\d[\d,]*(?:\.\d+)?)(?! ?[-+*×÷/\d])/gu;

/** A prediction that is all arithmetic, in any notation. A result that it states counts, even where the sum is wrong. */
function asExpression(written: string, problem: Statement): Answer | null {
  if (IS_PROSE.test(written.replace(/\b(?:number|temp_|num_?)\w+/gi, "0"))) return null;
  if (!HAS_OPERATOR.test(written) && !hasSlots(written)) return null;
  const working = withSlotsFilled(written, problem).values()
    .map((filled) => attempt(() => readEquation(filled, problem, asTyped(problem.quantities))))
    .find((read): read is Working => !(read instanceof InputError));
  if (!working) return null;
  const [expression, claim] = [matched(working.expression, problem.quantities), working.claims.at(-1)];
  const value = evaluateExpression(expression);
  if (value === null) return { values: [], expression };
  if (claim === undefined) return { values: [value], expression };
  return comesTo(value, claimedFigure(claim))
    ? { values: [value, claim], expression }
    : { values: [claim], expression: null };
}

/** The numbers that count what the problem asks for, as 8 does in `8 pens and 3 cups` after `How many pens`. */
function countsAskedFor(sentence: string, { text }: Statement): number[] {
  const [, more, noun] = [...text.matchAll(/how many (more |fewer )?([a-z]+)/gi)].at(-1) ?? [];
  const follows = new RegExp(`^ ${more ?? ""}${noun}\\b`, "i");
  return typedQuantities(sentence).quantities.filter(({ end }) => noun && follows.test(sentence.slice(end)))
    .map(({ value }) => value);
}

/** The number that a solution worked out last. */
function lastResultOf(solution: string): number {
  const results = [...plainLatex(solution.slice(-MAX_EXPRESSION_LENGTH)).matchAll(RESULT)];
  return Number(results.at(-1)?.[1].replaceAll(",", ""));
}

/**
 * What an answer of one sentence may mean. Of several numbers, it is the one that the problem does not give,
 * or that was asked for, or that was worked out last.
 */
function valuesIn(sentence: string, problem: Asked, solution: string): number[] {
  const result = sentence.split("=").at(-1)!.trim();
  // In `6 * 2 = 12 pens in 3 boxes`, the number after the sign is the answer. Brackets here are not accounting's.
  const written = (result === sentence ? result : leadingNumber(result)).replace(/^\(([\d.,]+)\)$/, "$1");
  const stated = attempt(() => readStated(withoutSymbols(written, problem), problem));
  if (stated instanceof InputError || stated.unsupported && !problem.unsupported || IS_HEDGED.test(written)) {
    return [];
  }
  const values = stated.figures.map(({ value }) => value);
  if (stated.value !== null) return /%|per ?cent/i.test(written) ? values.slice(0, 2) : [stated.value];
  const asked = countsAskedFor(written, problem).filter((value) => values.includes(value));
  const last = [lastResultOf(solution)].filter((value) => values.includes(value));
  return [values, asked, last].find((found) => new Set(found).size === 1)?.slice(0, 1) ?? [];
}

/** `4/4/16` is a division here, though a label that looks so is taken for a date. */
function isDateOrTime(written: string, problem: Statement): boolean {
  return !/^\d\d?([-/])\d\d?\1\d\d$/.test(written) &&
    (["equation", "answer"] as const).every((role) => spreadsheetFault(written, role, problem));
}

/** Null if the prediction gives no one answer. The gold answer plays no part in reading it. */
export function answerOf(prediction: string, problem: Asked): Answer | null {
  if (/^-?\d+(?:\.\d+)?(?:e[-+]?\d+)?$/i.test(prediction) && Number.isFinite(Number(prediction))) {
    return { values: [Number(prediction) + 0], expression: null };
  }
  function stated(sentence: string): Answer | null {
    const values = isDateOrTime(sentence, problem) ? [] : valuesIn(sentence, problem, prediction);
    return values.length > 0 ? { values, expression: null } : null;
  }
  const marked = markedAnswer(prediction, problem);
  if (marked !== null) return stated(marked);
  if (prediction.length > MAX_EXPRESSION_LENGTH || prediction.includes("\n")) {
    return stated(conclusionOf(prediction, problem));
  }
  const line = plainLatex(prediction).trim().replace(/^\*\*(.*)\*\*$/, "$1");
  if (isDateOrTime(line, problem)) return null;
  return asExpression(line, problem) ??
    stated(IS_PROSE.test(line) ? conclusionOf(prediction, problem) : line);
}
