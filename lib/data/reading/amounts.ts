/** Amounts of several words or signs that are one quantity: `3 and a half`, `2.5万`, `八折`, `( 1 / 3 )`. */
import { fractionValue, scaled } from "../../expression/lexer.ts";
import { matchesOf } from "../../expression/matches.ts";
import type { Quantity } from "../problem.ts";
import { CHINESE_CARDINAL, chineseValue } from "./chinese.ts";
import { signBefore } from "./digits.ts";
import { ENGLISH_CARDINAL, englishValue, PART, partsInOne } from "./english.ts";
import { type Groups, overlaps } from "./numerals.ts";

/** A pattern, and the value of a match in `text`, or null where it is no amount after all. */
type Rule = readonly [pattern: RegExp, value: (found: Groups, text: string) => number | null];

const DIGITS = String.raw`(?<![\d.]|\d[,/])(?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?`;
const POWERS: Readonly<Record<string, number>> = {
  hundred: 2,
  thousand: 3,
  k: 3,
  million: 6,
  billion: 9,
  百: 2,
  千: 3,
  万: 4,
  萬: 4,
  亿: 8,
  億: 8,
};

function rule(pattern: string, value: Rule[1]): Rule {
  return [new RegExp(pattern, "gi"), value];
}

/** The value of a number in digits, English words or Chinese characters. */
function countOf(written = ""): number {
  if (/^\d/.test(written)) return Number(written.replaceAll(",", ""));
  return /^[a-z]/i.test(written) ? englishValue(written) : chineseValue(written);
}

function timesTen(value: number, power: number): number {
  return scaled(String(value), power);
}

const FRACTIONS: readonly Rule[] = [
  rule(
    String.raw`(?:(?<![\d.])(?<whole>\d+) ?)?\((?=[\d/]* ) *(?<top>\d+) */ *(?<bottom>[1-9]\d*) *\)`,
    ({ whole = 0, top, bottom }) => fractionValue(Number(whole), Number(top), Number(bottom)),
  ),
  // Without brackets it is a division, unless it is a share of something.
  rule(
    String.raw`(?:(?<![\d.])(?<whole>\d+) )?(?<![\d.]|/ ?)(?<top>\d+) / (?<bottom>[1-9]\d*)(?= of\b)`,
    ({ whole = 0, top, bottom }) =>
      Number(top) < Number(bottom) ? fractionValue(Number(whole), Number(top), Number(bottom)) : null,
  ),
];

const ENGLISH_COUNT = String.raw`${DIGITS}|\b${ENGLISH_CARDINAL}`;
const MEASURE = "(?:second|minute|hour|day|week|month|year|mile|met(?:re|er)|lit(?:re|er)|pound|cup)s?";

/** `2 million` stays 2 in a problem that asks for millions. */
function inEnglishScale(count: number, scale: string, text: string): number | null {
  if (new RegExp(String.raw`\b(?:how many|in) ${scale}`, "i").test(text)) return null;
  return /dozen/i.test(scale) ? count * 12 : timesTen(count, POWERS[scale.toLowerCase()]);
}

const ENGLISH: readonly Rule[] = [
  rule(
    String.raw`(?<count>${DIGITS})(?<half> and a half)?[- ]?(?<scale>hundred|thousand|[mb]illion|dozens?)\b`,
    ({ count, half, scale }, text) => inEnglishScale(countOf(count) + (half ? 0.5 : 0), scale!, text),
  ),
  rule(String.raw`(?<=[$£€])(?<count>${DIGITS})k\b`, ({ count }) => timesTen(countOf(count), 3)),
  rule(
    String.raw`\bhalf an? (?<scale>hundred|thousand|[mb]illion)\b`,
    ({ scale }, text) => inEnglishScale(0.5, scale!, text),
  ),
  rule(
    String.raw`(?<count>${ENGLISH_COUNT})[- ]and[- ](?<top>a|one|two|three)[- ](?<part>${PART})` +
      // `3 and two quarters` may be coins, and `3 and a third of the rest` is two amounts.
      String
        .raw`(?! of (?:the|them|it|his|her|their)\b| grade|(?<=quarters?)(?! [a-z]+s\b))(?<percent> per ?cent\b| ?%)?`,
    ({ count, top, part, percent }) =>
      timesTen(fractionValue(countOf(count), countOf(top), partsInOne(part!)), percent ? -2 : 0),
  ),
  rule(
    String.raw`(?:(?<count>${ENGLISH_COUNT})|\ban?) ${MEASURE} and a half\b`,
    ({ count = "1" }) => countOf(count) + 0.5,
  ),
  rule(
    String
      .raw`(?<!\b(?:first|second|other|last|each|in|one|a)[- ])\bhalf\b(?![- ](?:a )?dozen|[- ]?(?:time|way)| past)` +
      String.raw`|(?<=\bin )half(?= an? (?!dozen))|\ba half\b(?![- ]dozen)|\bone half\b`,
    (_, text) => /\band a half (?:dozen|hundred|thousand|[mb]illion)/i.test(text) ? null : 0.5,
  ),
];

const CHINESE_COUNT = `${DIGITS}|(?<![第一二两三四五六七八九十百千])${CHINESE_CARDINAL}`;
const DIGIT = "[一二三四五六七八九]";
/** The `千` of `千克` belongs to the unit, and the `百` of `百分点` to the percentage. */
const SCALE = "(?:[百千] ?)?[万萬亿億]|千(?! ?[克米瓦帕卡焦伏赫牛欧升分a-z])|百(?! ?[分货合])";
const SCALED_PART = new RegExp(`(${DIGITS}) ?(${SCALE})?`, "g");

/** The value of `2.5万`, `3千万` or `1万2千`. A last lone digit counts in the next unit down: `1万5` is 15,000. */
function scaledValue(written: string): number {
  let [total, last] = [0, Infinity];
  for (const [, digits, scale] of matchesOf(written, SCALED_PART)) {
    const bare = digits.length === 1 ? last - 1 : 0;
    const power = scale ? [...scale.replace(" ", "")].reduce((sum, sign) => sum + POWERS[sign], 0) : bare;
    total = (power > last ? timesTen(total, power) : total) + timesTen(countOf(digits), power);
    last = power;
  }
  return total;
}

/** The share that `八`, `八五`, `85` or `8.5` tenths stand for. */
function tenths(written: string): number {
  return Number(`0.${[...written.replace(/[.点成 ]/g, "")].map((digit) => countOf(digit)).join("")}`);
}

const CHINESE: readonly Rule[] = [
  rule(
    String.raw`(?<amount>(?:${DIGITS} ?(?:${SCALE})){1,4}(?:\d{1,4}(?![\d./%]))?)`,
    // `3万` stays 3 in a problem that asks for `万`.
    ({ amount }, text) => /(?:多少|[几幾]|[（(] *[)）]) ?[万萬亿億]/.test(text) ? null : scaledValue(amount!),
  ),
  rule(
    `(?<count>${CHINESE_COUNT}) ?(?:[个個] ?半(?= ?(?:小[时時]|钟头|月|星期))|(?:小[时時]|[天年岁斤米吨倍]) ?半(?![径圆球价成]))`,
    ({ count }) => countOf(count) + 0.5,
  ),
  rule(
    String.raw`(?<![\d.])(?<whole>\d+)块(?<dimes>\d)(?:[毛角](?!\d)|(?=[，。,；钱一]))`,
    ({ whole, dimes }) => Number(`${whole}.${dimes}`),
  ),
  rule(
    String.raw`(?<![\d.])(?<bottom>[1-9]\d*)分之(?<top>\d+)(?![\d.])`,
    ({ top, bottom }) => Number(top) / Number(bottom),
  ),
  rule(
    // A rope's `三折` is a fold.
    String
      .raw`(?<![\d.第十成绳]|绳子|${DIGIT})(?<share>${DIGIT}点?${DIGIT}?|[1-9](?:\.?\d)?) ?折(?![叠线断成痕])`,
    ({ share }, text) => text.includes("绳") && !/[价元]/.test(text) ? null : tenths(share!),
  ),
  rule(
    String
      .raw`(?<![\d.第十]|${DIGIT})(?<share>(?:${DIGIT}|两|[1-9]) ?成(?:${DIGIT}(?=[，。．,； ]|$))?)(?![人年本绩员品为立交活功熟群套])`,
    ({ share }, text) => /[增减涨降加少占了]/.test(text) ? tenths(share!) : null,
  ),
  rule(
    "(?<![另前后这那])一 ?半(?![径圆])|(?<=打 ?)对折|(?<![上下前后个個点點])半(?= ?(?:个? ?小[时時]|[天年价斤]|个 ?月))",
    () => 0.5,
  ),
];

/** The amounts in `text`, whose signs are ASCII. Where two overlap, the earlier rule's is kept. */
export function amountsIn(text: string): Quantity[] {
  const rules = [
    .../ \/|\/ |\( | \)/.test(text) ? FRACTIONS : [],
    ...text.match(/half|third|quarter|th\b|ths\b|dozen|hundred|thousand|illion|\dk\b/i) ? ENGLISH : [],
    ...text.match(/\d ?(?:[百万萬亿億]|千[^米克]|块\d|分之)|[半折]|[\d一二两三四五六七八九] ?成/)
      ? CHINESE
      : [],
  ];
  const amounts: Quantity[] = [];
  for (const [pattern, valueOf] of rules) {
    for (const { 0: written, index, groups = {} } of matchesOf(text, pattern)) {
      const value = valueOf(groups, text);
      if (value === null) continue;
      const sign = /^[\d(]/.test(written) ? signBefore(text, index) : -1;
      const [start, end] = [sign < 0 ? index : sign, index + written.length];
      const amount = { text: text.slice(start, end), value: sign < 0 ? value : 0 - value, start, end };
      if (!amounts.some((other) => overlaps(other, amount))) amounts.push(amount);
    }
  }
  return amounts;
}
