/** A row's cells as text. */
import { InputError } from "../../support/errors.ts";
import type { Row } from "../files/columns.ts";
import { checkStatement } from "../limits.ts";

export function isObject(value: unknown): value is Readonly<Record<string, unknown>> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** A cell as text. A list of one, as in `"lSolutions": [7]`, stands for its item. */
export function cellText(cell: unknown): string {
  if (Array.isArray(cell) && cell.length === 1) return cellText(cell[0]);
  return (typeof cell === "object" && cell !== null ? JSON.stringify(cell) : String(cell ?? "")).trim();
}

/** An equation or answer, without a spreadsheet's guarding apostrophe. The marks of a missing value are empty. */
export function arithmeticText(cell: unknown): string {
  const text = cellText(cell);
  return /^(n\/?a|#n\/a|nan|null|none|-)$/i.test(text) ? "" : text.replace(/^'/, "");
}

/** The row's body and text, either of which may be empty. Throws if one is no string, or is past the limit. */
export function textCells(row: Row): [body: string, text: string] {
  if (typeof row.text === "object" && row.text !== null) {
    throw new InputError(
      "Its text is a list or an object. Give one record for each problem, with the text as a string.",
    );
  }
  const [body, text] = [cellText(row.body), cellText(row.text)];
  checkStatement({ text: text.length > body.length ? text : body, quantities: [] });
  return [body, text];
}

/** Whether `whole` holds `part`, apart from case, spacing and punctuation. */
export function contains(whole: string, part: string): boolean {
  const squashed = (text: string): string =>
    text.normalize("NFKC").toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
  return whole.includes(part) || squashed(whole).includes(squashed(part));
}
