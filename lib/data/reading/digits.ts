/** Quantities as people type them in digits. */
import { fractionValue, scaled } from "../../expression/lexer.ts";
import type { Quantity } from "../problem.ts";
import type { Groups } from "./numerals.ts";

const LOOKALIKES: Readonly<Record<string, string>> = {
  "⁄": "/",
  "∕": "/",
  "﹪": "%",
  "﹣": "-",
  "−": "-",
  "–": "-",
  "‑": "-",
};

/** The text with ASCII digits and signs. Every character keeps its place. */
export function foldSigns(text: string): string {
  return text
    .replace(/(?<=[０-９])，(?=[０-９]{3}(?![０-９]))/g, ",")
    .replace(/(?<=[\d０-９])．(?=[\d０-９])|(?<=^|[\s\p{Sc}（(－-])．(?=[０-９])/gu, ".")
    .replace(/[０-９％（）／－＋]/g, (sign) => String.fromCharCode(sign.charCodeAt(0) - 0xfee0))
    .replace(/[⁄∕﹪﹣−–‑]/g, (sign) => LOOKALIKES[sign]);
}

const GROUPED = String.raw`(?<!\d,)[1-9](?:\d{0,2}(?:,\d{3})+|\d?(?:,\d\d)+,\d{3})(?!,?\d)` +
  String.raw`|[1-9]\d{0,2}(?:(?:[\u00a0\u2009\u202f]\d{3})+| 0\d\d(?: \d{3})*|(?: \d{3})+ 0\d\d)(?![\d/])`;
const DECIMAL = String
  .raw`(?:(?:${GROUPED}|\d+)(?:\.\d+)?|(?<![\p{L}\d.)%])\.\d+)(?:[eE][-+]?\d{1,2}(?![\d\p{sc=Latin}]))?`;
const DENOMINATOR = String.raw`0*[1-9]\d*`;
const QUANTITY = new RegExp(
  [
    String.raw`(?:(?<whole>\d+)又?)?\((?<top>\d+)/(?<bottom>${DENOMINATOR})\)`,
    // Not part of a date, of a chain of divisions or of a division by a decimal.
    String
      .raw`(?:(?<bareWhole>\d+)(?<joint>[ \u00a0\u3000又-]| and ))?(?<!\d/)(?<bareTop>\d+)/(?<bareBottom>${DENOMINATOR})(?![./]?\d|,\d{3}|%)`,
    String.raw`(?:(?<glyphWhole>\d+) ?)?(?<glyph>[¼-¾⅐-⅞])`,
    String.raw`(?<prefix>百分之)?(?<digits>${DECIMAL})(?<unit>[^\S\n]?(?:[%‰]|per ?cent\b))?`,
  ].join("|"),
  "giu",
);

/** A number with its unit, as in `3米-5米`: what follows is a range or a subtraction. */
const AFTER_MEASURE =
  /\d(?:[^\S\n]*|[%)°℃℉]+[CF]?[^\S\n]*|\p{sc=Han}{0,2}(?![是为到至了比和与得于作加减乘以成])\p{sc=Han})$/u;

/** Where the minus sign of the number at `start` stands, or -1 if the number is not negative. */
export function signBefore(text: string, start: number): number {
  const at = /\p{Sc}/u.test(text[start - 1] ?? "") ? start - 2 : start - 1;
  if (text[at] === "负" && /[是为到至\s]|^$/.test(text[at - 1] ?? "")) return at;
  if (text[at] !== "-") return -1;
  const before = text.slice(Math.max(0, at - 8), at);
  return /(?:[\p{sc=Latin})\]¼-¾□△○…-]|多少)$/u.test(before) || AFTER_MEASURE.test(before) ? -1 : at;
}

/** Whether what looks like `3/4` or `2 1/2`, and comes before `after`, is one number. */
function isOneFraction({ bareWhole, joint, bareTop, bareBottom }: Groups, after: string): boolean {
  const [top, bottom] = [Number(bareTop), Number(bareBottom)];
  // `12/4` is a division, and so is anything called a quotient.
  if (bareWhole === undefined) return top % bottom !== 0 && !/^(?:所得)?的?商/.test(after);
  // `3 5/4` is two numbers, and `2-1/2` is one only before a unit, as in `2-1/2 inches`.
  return top < bottom &&
    (joint !== "-" || /^ (?!(?:of|and|or|is|to|equals|plus|minus|times)\b)[a-z]/i.test(after));
}

function valueOf(found: Groups): number {
  const { digits, unit, prefix, glyph } = found;
  if (digits) return scaled(digits.replace(/[,\s]/g, ""), unit?.endsWith("‰") ? -3 : unit || prefix ? -2 : 0);
  const [top, bottom] = glyph?.normalize("NFKC").split("⁄") ??
    [found.top ?? found.bareTop, found.bottom ?? found.bareBottom];
  return fractionValue(
    Number(found.whole ?? found.bareWhole ?? found.glyphWhole ?? 0),
    Number(top),
    Number(bottom),
  );
}

/** Finds `1,250`, `.5`, `-5`, `15 %`, `3/4`, `(3/4)`, `2 1/2`, `2½` and their full-width forms. */
export function digitQuantities(text: string): Quantity[] {
  const folded = foldSigns(text);
  const quantities: Quantity[] = [];
  QUANTITY.lastIndex = 0;
  for (let match; (match = QUANTITY.exec(folded));) {
    const found = match.groups!;
    let [value, end] = [valueOf(found), match.index + match[0].length];
    if (found.bareTop && !isOneFraction(found, folded.slice(end, end + 6))) {
      const first = found.bareWhole ?? found.bareTop;
      value = Number(first);
      end = QUANTITY.lastIndex = match.index + first.length;
    }
    const sign = signBefore(folded, match.index);
    const start = sign < 0 ? match.index : sign;
    quantities.push({ text: text.slice(start, end), value: sign < 0 ? value : 0 - value, start, end });
  }
  return quantities;
}
