/** What kind of answer a question asks for. */
import { clausesOf } from "./clauses.ts";
import type { Statement } from "./problem.ts";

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
const SHARE =
  /\bwhat (?:fraction|percent(?:age)?|part|portion|share)\b|\bprobability\b|几分之几|百分之[几多]|多少\s*[%％]|率[是为]|几[折成]/i;

export type QuestionKind = "count" | "share" | "other";

export function questionOf(statement: Statement): string {
  const { question } = clausesOf(statement);
  return statement.text.slice(question?.start, question?.end);
}

export function kindOfQuestion(question: string): QuestionKind {
  if (SHARE.test(question)) return "share";
  return ENGLISH_COUNT.test(question) || CHINESE_COUNT.test(question) ? "count" : "other";
}
