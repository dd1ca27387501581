/** Quantities as Math23k and Ape210k write them. There `，` and `．` are punctuation, and `-` and a bare `/` are operators. */
import { fractionValue, scaled } from "../../expression/lexer.ts";
import { matchesOf } from "../../expression/matches.ts";
import type { Quantity } from "../problem.ts";

const QUANTITY = /(\d*)\((\d+)\/(0*[1-9]\d*)\)|(\d+(?:\.\d+)?)(%?)/g;

/** Finds `12`, `1.5`, `20%`, `(3/5)` and `1(5/6)`. */
export function benchmarkQuantities(text: string): Quantity[] {
  return matchesOf(text, QUANTITY).map((match) => {
    const [written, whole, numerator, denominator, digits, percent] = match;
    const value = digits === undefined
      ? fractionValue(Number(whole), Number(numerator), Number(denominator))
      : percent
      ? scaled(digits, -2)
      : Number(digits);
    return { text: written, value, start: match.index, end: match.index + written.length };
  });
}
