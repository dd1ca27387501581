/** Decimal commas and points between thousands, as much of Europe writes them: `2,5` and `3.600`. */

const CONTINENTAL = /(?<![\d.]|\d,)(?:[1-9]\d{0,2}(?:\.\d{3})+(?:,\d+)?|\d+,\d+)(?![.,]?\d)/g;
/** `2,125` and `3.600` are numbers in both conventions. */
const TWO_WAYS = /^[1-9]\d{0,2}[.,]\d{3}$/;
const UNIT = new RegExp(
  String
    .raw`^\s?(?:[%‰°℃\p{Sc}]|(?:[kcdm]?[mgl]|t|h|s|min|mi|ha|lbs?|oz|ft|kwh?|mph|kph|eur|usd|per ?cent|times|` +
    String.raw`(?:kilo|centi|milli)?(?:met(?:re|er)|gram(?:me)?|lit(?:re|er))s?|` +
    String.raw`(?:kilo|ton(?:ne)?|mile|yard|pound|ounce|gallon|cup|hectare|acre|degree|euro|dollar|cent|` +
    String
      .raw`second|minute|hour|day|week|month|year|million|billion)s?|inch(?:es)?|feet|square|cubic)(?![a-z])|` +
    String.raw`[千厘分毫]?[米克升]|公[里斤顷]|[吨元]|小时)`,
  "iu",
);

function swapped(number: string): string {
  return number.replace(/[.,]/g, (mark) => mark === "." ? "," : ".");
}

/** The text with each continental number rewritten with a decimal point. Every character keeps its place. */
export function withDecimalPoints(text: string): string {
  return text.replace(CONTINENTAL, swapped);
}

/** As `withDecimalPoints`, but only where there is no other reading: `2,5 kg`, `€3,20`, `12,5 %`. */
export function withSureDecimalPoints(text: string): string {
  return text.replace(CONTINENTAL, (number, at: number) => {
    const end = at + number.length;
    const isPrice = /\p{Sc}\s?$/u.test(text.slice(Math.max(0, at - 2), at));
    const isSure = !TWO_WAYS.test(number) && !/^(?:19|20)\d\d,/.test(number) &&
      (isPrice || UNIT.test(text.slice(end, end + 16)));
    return isSure ? swapped(number) : number;
  });
}

/** The numbers in `text` whose value depends on the convention. */
export function twoWayNumbers(text: string): string[] {
  return (text.match(CONTINENTAL) ?? []).filter((number) => TWO_WAYS.test(number));
}

/** How many texts or cells could only have been written with decimal commas, and how many only with points. */
export interface Evidence {
  readonly commas: number;
  readonly points: number;
}

const hasPoint = (cell: string): boolean =>
  /(?<![\d.])(?:\d+\.\d\d?|0\.\d+|\d+,\d{3},\d{3})(?!\.?\d)/.test(cell);

export function evidenceInTexts(texts: readonly string[]): Evidence {
  const commas = texts.filter((text) => withSureDecimalPoints(text) !== text).length;
  return { commas, points: texts.filter(hasPoint).length };
}

export function evidenceInArithmetic(cells: readonly string[]): Evidence {
  const hasComma = (cell: string): boolean =>
    !/[a-z]\w*\(|\[/i.test(cell) && (cell.match(CONTINENTAL) ?? []).some((number) => !TWO_WAYS.test(number));
  return { commas: cells.filter(hasComma).length, points: cells.filter(hasPoint).length };
}
