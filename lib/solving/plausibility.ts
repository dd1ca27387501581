/** Answers that cannot be what the question asks for, whatever the model's confidence. */
import type { Statement } from "../data/problem.ts";
import { kindOfQuestion, questionOf } from "../data/question.ts";
import { TOLERANCE } from "../expression/compare.ts";

/** These make a fraction of a thing a fair answer. */
const SHARED_OUT = /\b(?:on average|average number|mean)\b/i;
/** With these, or with no words, an answer may be below zero. */
const SIGNED =
  /negative|below zero|temperature|degrees|°|℃|net change|balance|elevation|integer|the number\b|a number|温|负|零下|海拔|[这某个]数|[差和积商]是/i;

/** Why the answer is implausible, or null. */
export function implausibility(statement: Statement, answer: number | null): string | null {
  if (answer === null) return "The expression has no value, so it cannot be right.";
  const { text, quantities } = statement;
  const asked = questionOf(statement);
  const isCount = kindOfQuestion(asked) === "count";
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
