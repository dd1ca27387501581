/** Cells that are never computed: the dates and times that a spreadsheet makes of `3/4` and `3:4`, and its errors. */
import type { Statement } from "../problem.ts";

const MONTH = "(?:jan|feb|m[aä]r|apr|ma[yi]|jun|jul|aug|sep|o[ck]t|nov|de[cz])[a-z]*\\.?";
const DAY = "(?:0?[1-9]|[12]\\d|3[01])";
const YEAR = "(?:19|20)\\d\\d";
const CLOCK = "\\d\\d?:[0-5]\\d(?::[0-5]\\d(?:\\.\\d+)?)?(?: ?[ap]\\.?m\\.?)?";
const DATE = new RegExp(
  "^(?:" + [
    `${YEAR}([-/.])(?:0?[1-9]|1[0-2])\\1${DAY}`,
    `${DAY}([-/.])${DAY}\\2(?:${YEAR}|\\d\\d)`,
    `${DAY}\\.?[-/ ]?${MONTH}(?:[-/ ]\\d{2,4})?`,
    `${MONTH}[-/ ]\\d{1,4}(?:, ${YEAR})?`,
    `(?:${YEAR}年)?\\d\\d?月\\d\\d?日|${YEAR}年\\d\\d?月`,
  ].join("|") + `)(?:[T ]${CLOCK}Z?)?$`,
  "i",
);
const TIME = new RegExp(`^(?:[上下]午 ?)?${CLOCK}$`, "i");
const ASKS_FOR_RATIO = /\bratio|\bodds\b|proportion|之比|的比|比[是为值例]|整数比/i;

/** Why the `role`'s cell cannot be computed, or null if it can. */
export function spreadsheetFault(
  cell: string,
  role: "equation" | "answer",
  statement: Statement,
): string | null {
  if (/^#[A-Z/0]+[!?]$/.test(cell)) return `The ${role} "${cell}" is a spreadsheet's error. Mend the cell.`;
  const isDate = DATE.test(cell);
  if (!isDate && !TIME.test(cell)) return null;
  const { text, quantities } = statement;
  const isPlain = /^[1-9]\d*(?:[-/:][1-9]\d*)+$/.test(cell);
  // `2000-5-3` and `36:12` are arithmetic where they are made of the text's numbers.
  const isArithmetic = role === "equation" && !text.includes(cell) &&
    cell.split(/\D/).filter((part) => quantities.some(({ value }) => value === Number(part))).length >= 2 &&
    (!isDate || text.replaceAll(",", "").includes(cell.match(/\d{4}/)?.[0] ?? ""));
  const isRatio = !isDate && cell.split(":").length === 2 && ASKS_FOR_RATIO.test(text);
  if (isPlain && (isArithmetic || isRatio)) return null;
  return isDate
    ? `The ${role} "${cell}" is a date, perhaps a fraction that a spreadsheet changed. Format the column as text and type it again.`
    : `The ${role} "${cell}" is a time, and is not computed. Give hours or minutes as a number, or write a division with /.`;
}
