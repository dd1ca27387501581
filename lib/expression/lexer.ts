/** Cuts written arithmetic into numbers and signs. */
import { InputError } from "../support/errors.ts";
import { matchesOf } from "./matches.ts";

/** The most characters in one expression. */
export const MAX_EXPRESSION_LENGTH = 4000;

export interface Token {
  /** `number`, `end`, or a sign: one of `+ - * / ÷ ^ % ( ) [ ] { }`. */
  readonly kind: string;
  /** A number's digits, or the sign. */
  readonly text: string;
  /** Whether a space comes before it. */
  readonly spaced: boolean;
}

const TOKEN = /(\s*)(?:((?:\d+(?:\.\d+)?|\.\d+)(?:[eE][-+]?\d+)?)|(\*\*|[-+*/÷^%()[\]{}:xX])|(\S))/gu;
const SYNONYMS: Readonly<Record<string, string>> = { "**": "^", ":": "÷", "x": "*", "X": "*" };

/** Rewrites what keyboards and word processors produce in ASCII, but for `÷`, which binds looser than a fraction's bar. */
export function plainArithmetic(text: string): string {
  if (!/[^ -~]|[$,]/.test(text)) return text;
  return text
    .replace(/(?<=[\d０-９])(?=[¼-¾⅐-⅞])|又/g, " ")
    .replace(/[⁰¹²³⁴-⁹]+/g, "^$&")
    .normalize("NFKC")
    .replace(/[×✕✖·⋅∗]/g, "*")
    .replace(/[−‐-—]/g, "-")
    .replace(/[⁄∕]/g, "/")
    .replace(/∶/g, ":")
    .replace(/[【〔]/g, "[")
    .replace(/[】〕]/g, "]")
    .replace(/[\p{Sc}\p{Cf}]/gu, "")
    .replace(/(?<![\d.,])[1-9]\d{0,2}(?:,\d{3})+(?![\d,])/g, (digits) => digits.replaceAll(",", ""));
}

/** The tokens of `text`, closed by one of kind `end`. */
export function tokensOf(text: string): Token[] {
  if (text.length > MAX_EXPRESSION_LENGTH) {
    throw new InputError(`it has ${text.length} characters, and the limit is ${MAX_EXPRESSION_LENGTH}`);
  }
  const tokens: Token[] = [];
  for (const [, space, digits, sign, other] of matchesOf(plainArithmetic(text).trim(), TOKEN)) {
    if (other) throw new InputError(`expected numbers, + - * / ^ and brackets, but found "${other}"`);
    tokens.push({
      kind: digits ? "number" : SYNONYMS[sign] ?? sign,
      text: digits ?? sign,
      spaced: space !== "",
    });
  }
  tokens.push({ kind: "end", text: "", spaced: false });
  return tokens;
}

/** `digits` × 10^`power`, rounded once, so that `1.1%` is exactly `0.011`. */
export function scaled(digits: string, power: number): number {
  const [mantissa, exponent = "0"] = digits.split(/e/i);
  return Number(`${mantissa}e${Number(exponent) + power}`);
}

/** `whole` + `numerator`/`denominator`, rounded once, so that `1 1/5` is exactly `1.2`. */
export function fractionValue(whole: number, numerator: number, denominator: number): number {
  return (whole * denominator + numerator) / denominator;
}
