/** A quantity's form and size, which its rank alone does not tell: 40% is not 40. This is our addition to the paper. */
import type { Quantity, Statement } from "../data/problem.ts";

/** The rows of the form embedding. Stored models depend on this order. */
// deno-fmt-ignore
export const FORMS = [
  "percent-below-1", "percent", "fraction-below-1", "fraction", "decimal-below-1", "decimal-below-10", "decimal", "pi",
  "0", "1", "2", "3", "4", "100", "1000", "digits-1", "digits-2", "digits-3", "digits-4", "digits-5", "year", "negative",
] as const;
export type Form = typeof FORMS[number];

const PERCENT = /[%％‰成折]|per ?cent|百分/i;
const DECIMAL = /\p{Nd}[.,．]\p{Nd}|^[.．]\p{Nd}|点|\bpoint\b/iu;

function isYear(text: string, { value, start, end }: Quantity): boolean {
  if (value < 1800 || value > 2099) return false;
  if (/^\s*年/.test(text.slice(end))) return true;
  // "In 1990 boxes" counts boxes, so a plural must not follow.
  return /\b(?:in|since|year)\s*$/i.test(text.slice(0, start)) && !/^\s*\p{L}{3,}s\b/u.test(text.slice(end));
}

export function formOf({ text }: Statement, quantity: Quantity): Form {
  const { value, text: written } = quantity;
  if (value < 0) return "negative";
  if (PERCENT.test(written)) return value < 1 ? "percent-below-1" : "percent";
  if (!Number.isInteger(value)) {
    if (value >= 3.14 && value < 3.142) return "pi";
    if (!DECIMAL.test(written)) return value < 1 ? "fraction-below-1" : "fraction";
    return value < 1 ? "decimal-below-1" : value < 10 ? "decimal-below-10" : "decimal";
  }
  if (isYear(text, quantity)) return "year";
  if (value <= 4 || value === 100 || value === 1000) return String(value) as Form;
  return `digits-${String(Math.min(value, 10_000)).length}` as Form;
}

/** Each quantity's row in the form embedding. */
export function formRows(statement: Statement): number[] {
  return statement.quantities.map((quantity) => FORMS.indexOf(formOf(statement, quantity)));
}
