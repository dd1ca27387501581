/** Digits that could be read in two ways. Each gets the likelier reading and a warning. */
import { matchesOf } from "../../expression/matches.ts";
import type { Quantity } from "../problem.ts";

const DOUBTS: readonly (readonly [pattern: RegExp, advice: string])[] = [
  [
    /(?<![\d,.])(?:\d+,\d{1,2}|0,\d+|\d{1,3}(?:\.\d{3})+,\d+)(?![,.]?\d)/g,
    "If it is a decimal, write it with a point.",
  ],
  [/(?<![\d.])\d+(?:\.\d+){2,}/g, "If it is one number, write it with one point at most."],
  [/(?<![\d,])\d{3},\d{3},(?!000)\d{3}(?![,\d])/g, "If it is a list, put a space after each comma."],
  [
    /(?<![\d，.]|\d )[1-9]\d{0,2}(?:[， '’]\d{3})+(?![\d/]|，\d)/g,
    "If it is one number, write its digits together.",
  ],
  [/(?<![\d.])\d+．\d+/g, "If a sentence ends there, put a space after it."],
  [/(?<=\p{sc=Han})\.\d+/gu, "If it is a decimal, write a 0 before the point."],
  [/(?<!\d)\d+ \d+\/\d+(?=-[a-z])/gi, "If it is a count and then a size, put a word between them."],
  [
    /(?<![\d:])(?:[01]?\d|2[0-3]):[0-5]\d(?= ?[ap]\.?m\b)|(?<=(?:\bat |[上中下]午|[早晚]上))\d\d?[:：][0-5]\d/gi,
    "If it is a time of day, give the hours or minutes that pass instead.",
  ],
  [/(?<!\d)\d+[⁰¹²³⁴-⁹]+|√\d+|(?<![\d.])\d+(?:\.\d+)?k\b/g, "Write its value in plain digits."],
  [
    /(?<=(?:between|sum of|product of|add) )\d+ and \d+\/\d+/gi,
    "If it is two numbers, put the fraction in brackets.",
  ],
  [/(?<![\d.])[\d.]+ -\d+/g, "If the second number is negative, put a word or a comma before it."],
  [/[^\P{Nd}0-9０-９]+/gu, "Write it in the digits 0 to 9."],
];

/** A warning for each doubtful stretch of `text`, which says how it was read. */
export function doubtsAbout(text: string, quantities: readonly Quantity[]): string[] {
  return DOUBTS.flatMap(([pattern, advice]) =>
    matchesOf(text, pattern).flatMap(({ 0: written, index }) => {
      const read = quantities.filter(({ start, end }) => start < index + written.length && index < end);
      if (read.length === 1 && advice.startsWith("If it is one number")) return [];
      const values = read.map(({ value }) => value).join(" and ");
      return [`"${written}" was ${values === "" ? "not read" : `read as ${values}`}. ${advice}`];
    })
  );
}
