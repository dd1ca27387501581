/** An equation and an answer that are plain arithmetic, read and checked against each other. */
import { sameAnswer } from "../../expression/compare.ts";
import { evaluateExpression } from "../../expression/evaluate.ts";
import { MAX_EXPRESSION_LENGTH, plainArithmetic } from "../../expression/lexer.ts";
import { type Compound, parseExpression, type ParseOptions } from "../../expression/parse.ts";
import type { Expression } from "../../expression/tree.ts";
import { InputError } from "../../support/errors.ts";
import type { Problem, Quantity } from "../problem.ts";

/** What a record says of its problem's solution. */
export type Label = Pick<Problem, "expression" | "answer" | "roundedAnswer" | "rejection" | "unsupported">;

/** In Math23k and Ape210k, `(3/5)` or `1(5/6)` is one number only where the text holds that same fraction. */
export function asWritten(quantities: readonly Quantity[]): ParseOptions {
  return { isNumber: ({ text }) => quantities.some((quantity) => quantity.text === text) };
}

/** In users' files, `-5`, `3/4` or `15/100` is one number where the text holds it as one, however it is spelt there. */
export function asTyped(quantities: readonly Quantity[]): ParseOptions {
  const holds = (value: number): boolean => quantities.some((quantity) => quantity.value === value);
  const isNumber = ({ value, parts }: Compound): boolean =>
    quantities.some((quantity) =>
      quantity.value === value && !/^[\d.,]+$/.test(quantity.text.normalize("NFKC"))
    ) &&
    (parts.length === 1 || !parts.every(holds) ||
      quantities.some(({ text }) => text.includes(parts.slice(-2).join("/"))));
  return { isNumber };
}

const UNKNOWN = /^(?:[a-z]\w*|\?|答案?)$/i;
/** A unit after the last number, such as ` apples`, `(个)` or `千米/小时`. A word that multiplies the number is not one. */
const UNIT =
  /(?<=[\d)\]%]) ?\(?(?!(?:hundred|thousand|[mb]illion|dozen|percent|per cent|squared|cubed|pi|[xk])\b|[万亿])(?:[a-z°]|\p{sc=Han})(?:[a-z/. ]|\p{sc=Han})*(?:(?<=m)\^[23])?\)?$/iu;

/** A number that makes sense only with a decimal comma, or with spaces between its thousands. */
const CONTINENTAL =
  /^-?(?:\d+,(?:\d\d?|\d{4,})|(?:0|\d{4,}|\d{1,3}(?:\.\d{3})+),\d+|\d{1,3}(?:\s\d{3})+(?:,\d+)?)$/;

/** The sides of `x = 3 + 4 = 7 apples` that are arithmetic, without their units. */
export function sidesOf(written: string): string[] {
  if (written.length > MAX_EXPRESSION_LENGTH) return [written]; // for the parser to refuse
  const sides = plainArithmetic(written).replace(/[.。]\s*$/, "").split("=").map((side) => side.trim());
  const arithmetic = sides.filter((side) => side !== "" && !UNKNOWN.test(side));
  return arithmetic.length === 0 ? [written] : arithmetic.map((side) => side.replace(UNIT, ""));
}

/** The value of `1.250,5` or `1 250,5`, as much of Europe writes it. */
function withDecimalComma(written: string): number {
  return Number(written.replace(/[.\s]/g, "").replace(",", "."));
}

/** The value of `12`, `4,5`, `$4.50`, `25%`, `7((2)/(3))` or `12 apples`. */
export function readAnswer(written: string): number {
  if (/^-?\d{1,15}(?:\.\d+)?$/.test(written)) return Number(written) + 0;
  if (CONTINENTAL.test(written)) return withDecimalComma(written);
  const side = sidesOf(written).at(-1)!.replace(/\(\((\d+)\)\/\((\d+)\)\)/, "($1/$2)");
  const value = evaluateExpression(parseExpression(side));
  if (value === null) throw new InputError(`"${written}" has no value.`);
  return value;
}

/** An expression, and the values that its equation says it has. */
export interface Working {
  readonly expression: Expression;
  readonly claims: readonly number[];
}

/** Reads `3*4`, `x = 3*4`, `3*4 = 12 pens` or `12 = 3*4`. */
export function readArithmetic(equation: string, options: ParseOptions): Working {
  const sides = sidesOf(equation);
  if (sides.length > 1 && /^-?[\d.]+$/.test(sides[0])) sides.reverse();
  const claims = sides.slice(1).map(readAnswer);
  return { expression: parseExpression(sides[0], options), claims };
}

/** What `read` gives, or the error with which it refuses its input. */
export function attempt<T>(read: () => T): T | InputError {
  try {
    return read();
  } catch (error) {
    if (error instanceof InputError) return error;
    throw error;
  }
}

/** The label of a record whose expression should come to each of `claims`. */
export function checkedLabel(expression: Expression, claims: readonly number[]): Label {
  const value = evaluateExpression(expression);
  const missed = claims.find((claim) => !sameAnswer(value, claim));
  if (value !== null && missed === undefined) return { expression, answer: value, rejection: null };
  const rejection = value === null
    ? "The equation has no value: it divides by zero or overflows."
    : `The equation gives ${Number(value.toPrecision(12))}, but the stated answer is ${
      Number(missed!.toPrecision(12))
    }.`;
  return { expression: null, answer: claims[0] ?? null, rejection };
}

/** Reads a record's equation and answer, either of which may be empty. What is wrong becomes the label's `rejection`. */
export function arithmeticLabel(equation: string, answer: string, options: ParseOptions): Label {
  const stated = answer === "" ? null : attempt(() => readAnswer(answer));
  if (stated instanceof InputError) {
    return { expression: null, answer: null, rejection: `The answer is malformed. ${stated.message}` };
  }
  if (equation === "") return { expression: null, answer: stated, rejection: null };
  const label = attempt(() => {
    const { expression, claims } = readArithmetic(equation, options);
    // An answer of `1,250` or `1.250` can be read in two ways. The equation tells which.
    const isContinental = /^-?[1-9]\d{0,2}[.,]\d{3}$/.test(answer) &&
      sameAnswer(evaluateExpression(expression), withDecimalComma(answer));
    return checkedLabel(expression, stated === null || isContinental ? claims : [stated, ...claims]);
  });
  if (!(label instanceof InputError)) return label;
  return { expression: null, answer: stated, rejection: `The equation is malformed. ${label.message}` };
}
