/** A stated answer: a number, perhaps rounded, in a sentence, or at the end of a worked solution. */
import { sameAnswer } from "../../expression/compare.ts";
import { MAX_EXPRESSION_LENGTH, plainArithmetic, scaled } from "../../expression/lexer.ts";
import { InputError } from "../../support/errors.ts";
import type { Statement } from "../problem.ts";
import { chineseValue } from "../reading/chinese.ts";
import { plainQuantities, typedQuantities } from "../reading/typed.ts";
import { attempt, readAnswer } from "./arithmetic.ts";
import { REASONS } from "./unsupported.ts";

/** A value as it was written. `step` is the worth of its last digit, or 0 if it cannot have been rounded. */
export interface Figure {
  readonly value: number;
  readonly step: number;
}

export interface Stated {
  /** What it means with no equation to go by, or null if that is in doubt. */
  readonly value: number | null;
  /** All that it may mean. An equation has to come to one of these. */
  readonly figures: readonly Figure[];
  /** Why no expression can give it. */
  readonly unsupported?: string;
  /** A warning for when no equation confirms `value`. */
  readonly doubt?: string;
}

const FINAL = /.*(?:####|\banswer(?: is:?|:)|答案?[:：是为]|\\boxed)\s*(.+)/is;
const ACCOUNTING = /^(?:\( ?([\d.,]+ ?%?) ?\)|([\d.,]+)-)$/;
const REMAINDER =
  /^\D*(\d+)[^\d;=]{0,24}?(?:(?<![a-z])(?:r|rem|remainder(?: of| is)?)[.:]?|\.{3,}|[·⋯]{2,}|[余餘]数?) ?\d/i;
const LEFT_OVER = /left|over|remain|[剩余餘]/i;
/** Words by which a problem asks for a whole number near its exact answer. */
const ASKS_TO_ROUND =
  /\b(?:round(?:ed)?|nearest|approximate(?:ly)?|estimate|about how)\b|约|整数|近似|四舍五入/i;

export function hasRemainder(written: string): boolean {
  return REMAINDER.test(written);
}

function figureOf(value: number, written: string): Figure {
  const match = written.match(/^\D*\d[\d,]*?(?:[.,](\d+))? ?(%)?\D*$/);
  if (!match) return { value, step: 0 };
  const [, decimals = "", percent] = match;
  const places = Number.isInteger(value) && written.includes(",") ? 0 : decimals.length;
  return { value, step: 10 ** -(places + (percent ? 2 : 0)) };
}

/** `25%` is 0.25, or 25 where the equation multiplies by 100. */
function figuresOf(value: number, written: string): Figure[] {
  const figure = figureOf(value, written);
  return /%|per ?cent/i.test(written)
    ? [figure, { value: scaled(String(value), 2), step: figure.step * 100 }]
    : [figure];
}

/** The one number of a sentence that is news. `7万` may also be 7, for an equation that counts in `万`. */
function inWords(written: string, problem: Statement): Stated {
  const bare = /^[零一二两三四五六七八九十]$/.test(written);
  const found = bare
    ? [{ value: chineseValue(written), text: written }]
    : typedQuantities(written).quantities;
  if (found.length === 0 || /\d-?[a-z](?![a-z])\W*[-+=]|[√π∛^]|sqrt|\bpi\b/i.test(written)) {
    throw new InputError(`Expected a number, but found "${written.slice(0, 60)}".`);
  }
  const given = problem.quantities.map(({ value }) => value);
  if (found.length === 2 && LEFT_OVER.test(written)) { // `4 bags, with 3 left over`
    const [quotient, rest] = found.map(({ value }) => value);
    const divides = given.some((divisor) => rest < divisor && given.includes(quotient * divisor + rest));
    if (divides && !given.includes(quotient)) {
      return { value: quotient, figures: [], unsupported: REASONS.remainder };
    }
  }
  const news = found.filter(({ value }) => !given.includes(value));
  const likely = found.length === 1 || news.length === 0 ? found : news;
  const meant = [...likely, ...plainQuantities(written).quantities.filter(() => found.length === 1)];
  return {
    value: likely.length === 1 ? likely[0].value : null,
    figures: meant.flatMap(({ value, text }) => figuresOf(value, text)),
  };
}

/** Reads `12`, `(5)`, `4 R 3`, `There are 18 mugs.`, `14; 24` or `… #### 33`. Throws if it holds no number. */
export function readStated(cell: string, problem: Statement): Stated {
  const tail = cell.slice(-MAX_EXPRESSION_LENGTH);
  const final = tail.match(/####|answer|答|boxed/i) &&
    tail.match(FINAL)?.[1].replace(/\\d?frac\{(\d+)\}\{(\d+)\}/, "$1/$2");
  const written = plainArithmetic(final?.split("\n")[0] ?? tail).trim().replace(/(?<=m) ?\^ ?[23]\b/, "");
  const loss = written.match(ACCOUNTING)?.slice(1).join("");
  if (loss) {
    const { value, step } = figureOf(readAnswer(loss), loss);
    const doubt = `The answer "${written}" was read as a negative number, as in accounting.`;
    return { value: 0 - value, figures: [{ value: 0 - value, step }, { value, step }], doubt };
  }
  const quotient = written.match(REMAINDER)?.[1];
  if (quotient) return { value: Number(quotient), figures: [], unsupported: REASONS.remainder };
  const [first, ...others] = written.split(/;|(?<=^[-\d./]+|=\s?[-\d./]+), (?=(?:[a-z] ?= ?)?-?\d)/).filter((
    part,
  ) => /\d/.test(part));
  if (others.length > 0) return { ...readStated(first, problem), unsupported: REASONS.several };
  const value = attempt(() => readAnswer(written));
  return typeof value === "number"
    ? { value, figures: figuresOf(value, written) }
    : inWords(written, problem);
}

/** Whether `exact` is the figure, or gives it when rounded or cut off. A whole number may be off by `slack` of itself. */
export function comesTo(exact: number, { value, step }: Figure, slack = 0): boolean {
  if (sameAnswer(exact, value)) return true;
  const gap = Math.abs(exact - value);
  if (value === 0 || (step >= 1 && gap > slack * Math.abs(value))) return false;
  const isCutOff = step <= 0.01 && Math.abs(exact) > Math.abs(value);
  return gap <= step * (isCutOff ? 0.999 : 0.5000001);
}

export function asksToRound({ text }: Statement): boolean {
  return ASKS_TO_ROUND.test(text);
}

export function claimedFigure(value: number): Figure {
  return figureOf(value, String(value));
}
