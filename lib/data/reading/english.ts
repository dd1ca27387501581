/** Numbers in English words. */
import { fractionValue, scaled } from "../../expression/lexer.ts";
import { matchesOf } from "../../expression/matches.ts";
import { type Groups, type Numeral, numeralAt, unreadWords } from "./numerals.ts";

const SMALL =
  ("zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen " +
    "seventeen eighteen nineteen").split(" ");
const TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split(" ");
const SCALES: Readonly<Record<string, number>> = { thousand: 1e3, million: 1e6, billion: 1e9 };
/** The names of parts, from halves to tenths. */
const PARTS = [
  "hal(?:f|ves)",
  "thirds?",
  "(?:quarter|fourth)s?",
  "fifths?",
  "sixths?",
  "sevenths?",
  "eighths?",
  "ninths?",
  "tenths?",
];

const DIGIT = `(?:${SMALL.slice(1, 10).join("|")})\\b`;
export const PART = `(?:${PARTS.join("|")})\\b`;
const BELOW_100 = `(?:(?:${TENS.join("|")})\\b(?:[- ]${DIGIT})?|(?:${SMALL.join("|")})\\b)`;
const BELOW_1000 = `(?:(?:${BELOW_100}|a)[- ]hundred\\b(?: (?:and )?${BELOW_100})?|${BELOW_100})`;
const SCALED = `(?:${BELOW_1000}|a) (?:${Object.keys(SCALES).join("|")})\\b`;
export const ENGLISH_CARDINAL = `(?:${SCALED}(?:,? ${SCALED})*(?:,? (?:and )?${BELOW_1000})?|${BELOW_1000})`;
const NUMERAL = new RegExp(
  // `three quarters` is a fraction before `of`. Elsewhere it may be coins, as `two third graders` are children.
  `\\b(?:(?<top>${DIGIT}|a)(?:-(?<part>${PART})| (?<partOf>${PART})(?= of\\b))|(?<half>half a dozen\\b)|` +
    `(?<sign>negative )?(?<cardinal>${ENGLISH_CARDINAL}|a(?= dozen\\b))` +
    `(?: point(?<decimals>(?: (?:zero\\b|${DIGIT}))+)|(?<andHalf> and a half\\b))?(?<unit> dozen\\b| ?%| per ?cent\\b)?)`,
  "gi",
);
const UNREAD = new RegExp(
  `\\b(?:half|halves|halved|twice|thrice|(?:doubl|tripl|quadrupl)(?:e[sd]?|ing)|dozens?|a (?:couple|pair)|squared|cubed|` +
    `(?:a|${DIGIT}) (?:quarter|third|fourth|fifth|sixth|eighth|tenth)s?(?! grade)(?= (?:as|off|more|less)\\b|[.,]))\\b|` +
    // `2 million` is read as 2, which is right only if the answer is in millions.
    `(?<=\\d[- ]?)(?:hundred|thousand|[mb]illion)\\b(?<!how many.*)(?!.*(?:how many|in) (?:hundred|thousand|[mb]illion))`,
  "gi",
);

export function englishValue(words: string): number {
  let [total, group] = [0, 0];
  for (const word of words.toLowerCase().split(/[-, ]+/)) {
    if (word in SCALES) [total, group] = [total + group * SCALES[word], 0];
    else if (word === "hundred") group *= 100;
    else if (TENS.includes(word)) group += 20 + 10 * TENS.indexOf(word);
    else if (word !== "and") group += word === "a" ? 1 : SMALL.indexOf(word);
  }
  return total + group;
}

/** 2 for `half`, 3 for `thirds`, and so on. */
export function partsInOne(part: string): number {
  return 2 + PARTS.findIndex((name) => new RegExp(name, "i").test(part));
}

function valueOf(found: Groups): number {
  const { top, part = found.partOf, half, sign, cardinal = "", decimals, andHalf, unit } = found;
  if (half) return 6;
  if (top) return fractionValue(0, englishValue(top), partsInOne(part!));
  const places = andHalf ? "5" : decimals?.trim().split(" ").map(englishValue).join("") ?? "0";
  const isDozen = /dozen/i.test(unit ?? "");
  const value = scaled(`${englishValue(cardinal)}.${places}`, unit && !isDozen ? -2 : 0) *
    (isDozen ? 12 : 1);
  return sign ? 0 - value : value;
}

/** `one` is mostly a pronoun or names a unit, and `the two` mostly points back at what was named. */
function needOf(word: string, before: string, after: string): Numeral["need"] | null {
  if (/^two$/i.test(word) && /\b(the|these|those) $/i.test(before)) {
    return /^ \w+ (share|split|divide)/i.test(after) ? "likely" : "possible";
  }
  if (!/^one$/i.test(word)) return "sure";
  if (/\b(each|every|no|any|which|this|that|the|other|\w+est|(?!gi?a?ve)\w+ (?:the|a) \w+) $/i.test(before)) {
    return null;
  }
  if (/^ (more|less|fewer|extra)\b/i.test(after)) return "likely";
  const clause = before.split(/[.,;?!] |\band\b|\bbut\b/).at(-1)! +
    after.split(/[.,;!](?!\d)|\band\b|\bbut\b/)[0];
  return /[\d?]/.test(clause) || /^ (day|morning|evening|night),/i.test(after) ? "possible" : "likely";
}

export function englishNumerals(text: string): Numeral[] {
  const numerals = matchesOf(text, NUMERAL).flatMap(({ 0: word, index, groups }) => {
    const end = index + word.length;
    const need = needOf(word, text.slice(Math.max(0, index - 80), index), text.slice(end, end + 80));
    return need ? [numeralAt(text, index, word.length, valueOf(groups!), need)] : [];
  });
  return [...numerals, ...unreadWords(text, UNREAD)];
}
