/** Answers that are not the number that their digits spell: `7!`, `3000π`, `2√3`, `480/n`, `520, 380`. */
import { evaluateExpression } from "../../expression/evaluate.ts";
import { plainArithmetic } from "../../expression/lexer.ts";
import { matchesOf } from "../../expression/matches.ts";
import { parseExpression } from "../../expression/parse.ts";
import { InputError } from "../../support/errors.ts";
import type { Statement } from "../problem.ts";
import { sidesOf } from "./arithmetic.ts";

const SYMBOL = /[π√]|(?<![a-z])(?:pi|sqrt)(?![a-z])|^[^\p{L}]*\d ?![^\p{L}]*$/iu;
/** A command of LaTeX, a function or a bound. */
const NO_NUMBER =
  /\\[a-z]|[<>≤≥≠±∞∛]|\b(?:log|ln|exp|sin|cos|tan)(?![a-z])|\d ?(?:squared|cubed|factorial)\b/i;
/** A letter that is an operand, or that ends a product. An `x` between two numbers is neither. */
const LETTER =
  /(?<=[\d)] ?[-+*/^] ?\(*)[a-z](?![a-z])|(?<![a-z/'’]|\d ?)[a-z](?=\)* ?[-+*/^] ?\(*\d)|(?<=\d ?)[a-z](?=\)*(?:\.?$| ?[-+*^]| ?\/ ?\(*\d))/gi;
const UNIT_LETTERS = "cdfghklmopstvw";

const MEASURE =
  "(?:h|hours?|hrs?|min(?:ute)?s?|sec(?:ond)?s?|days?|weeks?|months?|years?|f(?:ee|oo)?t|in(?! \\d)(?:ch(?:es)?)?|" +
  "[kc]?m|k?g|lbs?|pounds?|oz|ounces?|dollars?|cents?|小?时|分钟?|秒|千?[米克]|厘米)";
const TWO_MEASURES = new RegExp(String.raw`\d ?${MEASURE},? ?(?:and )?\d+ ?${MEASURE}(?![a-z])`, "i");
const ITEM = String.raw`(?:[a-z] ?= ?)?-?\d+(?:\.\d+)?(?:/\d+)?%?`;
const JOINT = String.raw` ?, | ?[;、和或] ?|,? or |,? and (?!\d+/)`;
const LIST = new RegExp(String.raw`^[({[]?(${ITEM}(?:(?:${JOINT})${ITEM})+)[)}\]]?(?: or .*|[a-z. ]*)$`, "i");

function factorial(n: number): number {
  return n > 170 ? Infinity : n < 2 ? 1 : n * factorial(n - 1);
}

function symbolicValue(written: string): number | null {
  const arithmetic = written.replace(/(?<![a-z])pi(?![a-z])/gi, "π").replace(/sqrt/gi, "√")
    .replace(/(?<=[\d)π!]) ?(?=[π√])|(?<=π) ?(?=[\d(])/g, "*")
    .replaceAll("π", `(${Math.PI})`)
    .replace(/(?<![\d.])(\d+) ?!/g, (_, n) => `(${factorial(Number(n))})`)
    .replace(/√ ?([\d.]+|\((?:[^()]|\([^()]*\))*\))/g, "($1^0.5)");
  return evaluateExpression(parseExpression(sidesOf(arithmetic)[0]));
}

/** A letter that could be a unit, as in `5m` and `$12/h`, is an unknown only where the problem uses it as one. */
function hasUnknown(written: string, { text }: Statement): boolean {
  const standsAlone = (letter: string): boolean =>
    new RegExp(String.raw`(?<![\p{L}/'’°.]|(?:\d|many|\bin|per)[ -]?)${letter}(?![\p{L}/.])`, "u").test(text);
  return matchesOf(written.replace(/(?<=\d)e[-+]?(?=\d)/gi, ""), LETTER).some(({ 0: letter, index }) =>
    !UNIT_LETTERS.includes(letter.toLowerCase()) || index === 0 ||
    !/\d $/.test(written.slice(0, index)) && standsAlone(letter)
  );
}

/**
 * The answer in a form that `readStated` reads rightly: symbols give way to their value, and several answers are
 * parted by semicolons. Throws if it is no number.
 */
export function withoutSymbols(answer: string, problem: Statement): string {
  if (/^[-+]?[\d.]+e[-+]?\d+$/i.test(answer) && Number.isFinite(Number(answer))) {
    return String(Number(answer));
  }
  // Nothing but a group of thousands starts with a 0.
  const grouped = answer.replace(/(?<=\d) ?, (?=0\d\d(?!\d))|(?<=\d)\u2009(?=\d{3}(?!\d))/g, ",");
  const written = plainArithmetic(grouped).replace(/ +/g, " ").trim();
  const list = written.match(LIST)?.[1];
  if (list) return list.split(new RegExp(JOINT)).join("; ");
  const result = written.split(/[=≈]/).at(-1)!.trim();
  const fault = new InputError(`Expected a number, but found "${answer.slice(0, 60)}".`);
  if (NO_NUMBER.test(result) || hasUnknown(result, problem)) throw fault;
  if (TWO_MEASURES.test(result)) throw new InputError("It holds several numbers. Give it in one unit.");
  if (/^[\d.]+k$/i.test(result)) return `${result.slice(0, -1)} thousand`;
  if (!SYMBOL.test(result)) return written.includes("≈") ? result : grouped;
  const value = symbolicValue(result);
  if (value === null) throw fault;
  return String(value);
}
