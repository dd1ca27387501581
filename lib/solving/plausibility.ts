/** Answers that cannot be what the question asks for, whatever the model's confidence. */
import { clausesOf } from "../data/clauses.ts";
import type { Statement } from "../data/problem.ts";
import { TOLERANCE } from "../expression/compare.ts";

const ENGLISH_MEASURE =
  "times|percent|(?:square|cubic|sq)|(?:kilo|centi|milli)?(?:met(?:er|re)s|lit(?:er|re)s|grams)|" +
  "k[gm]|[cm]m|ml|miles|yards|feet|inches|acres|hectares|pounds|ounces|tons|tonnes|kilos|gallons|quarts|pints|cups|" +
  "\\w*spoons|seconds|minutes|hours|days|weeks|months|years|degrees|dollars|cents|euros|yuan|rupees|units";
const ENGLISH_COUNT = new RegExp(
  `\\b(?:how many|the number of) (?!(?:(?:more|fewer|less|total|extra|additional) )*(?:${ENGLISH_MEASURE})\\b)`,
  "i",
);
const CHINESE_COUNT =
  /(?:多少|几)(?:个(?!小时|月|百分)|[人名位只本棵株辆张条台支枝朵件页头匹套双枚颗架艘间幅封户])/;
/** These make a fraction of a thing a fair answer. */
const SHARED_OUT = /\b(?:on average|average number|mean)\b|几分之几|百分之几/i;
/** With these, or with no words, an answer may be below zero. */
const SIGNED =
  /negative|below zero|temperature|degrees|°|℃|net change|balance|elevation|integer|the number\b|a number|温|负|零下|海拔|[这某个]数|[差和积商]是/i;

/** Why the answer is implausible, or null. */
export function implausibility(statement: Statement, answer: number | null): string | null {
  if (answer === null) return "The expression has no value, so it cannot be right.";
  const { text, quantities } = statement;
  const { question } = clausesOf(statement);
  const asked = text.slice(question?.start, question?.end);
  const isCount = ENGLISH_COUNT.test(asked) || CHINESE_COUNT.test(asked);
  const mayBeSigned = SIGNED.test(text) || quantities.some(({ value }) => value < 0) ||
    !/\p{L}{4}/u.test(text);
  const shown = Number(answer.toPrecision(6));
  if (answer < -TOLERANCE && (isCount || !mayBeSigned)) {
    return `The answer ${shown} is implausible: it is negative, and the question asks for ${
      isCount ? "a count" : "an amount"
    }.`;
  }
  if (isCount && !SHARED_OUT.test(asked) && Math.abs(answer - Math.round(answer)) >= TOLERANCE) {
    return `The answer ${shown} is implausible: it is fractional, and the question asks for a count. It is wrong, or wants rounding.`;
  }
  return null;
}
