/** What must be known of a problem to add to its story without changing its answer. */
import { clausesOf } from "../clauses.ts";
import type { Language, Problem, Quantity } from "../problem.ts";
import { ENGLISH_THINGS, FAMILIES, type Family, widened } from "./families.ts";
import { MEASURE, topicOf } from "./topic.ts";

/** A quantity that counts or measures something. */
export interface Amount extends Quantity {
  /** Its measure word in Chinese, and in English the word after it. It is empty if there is none. */
  readonly unit: string;
}

/** A clause, or in English a sentence. */
export interface Passage {
  readonly start: number;
  readonly text: string;
  readonly amounts: readonly Amount[];
}

export interface Story {
  readonly language: Language;
  readonly text: string;
  /** Up to the question, which is the last. */
  readonly passages: readonly Passage[];
  /** From the word that asks in English, where a condition often stands in the same sentence. */
  readonly question: string;
  readonly people: readonly string[];
  /** The families of which the text has a member. */
  readonly families: readonly Family[];
}

/** Words to insert, in which `#` stands for a number. */
export interface Addition {
  readonly at: number;
  readonly words: string;
  /** The number takes the form and about the size of this one. */
  readonly like?: Quantity;
  /** Whether the words go inside a sentence. Otherwise they are one. */
  readonly isInline?: boolean;
}

/** English words after a number that are no things to count. */
export const ENGLISH_MEASURE =
  /^(?:dollars|cents|seconds|minutes|hours|days|weeks|months|years|times|miles|(?:kilo|centi)?meters|feet|inches|yards|pounds|ounces|(?:kilo)?grams|tons|gallons|liters|cups|points|degrees|pieces|pairs|is|was|has|his|less|as|plus)$/;

const UNIT = {
  zh: new RegExp(`^(?:${MEASURE}|岁|层|页|道|颗|片|枝|盆|桶|杯|份|次|分|秒|周|字)`),
  en: /(?<=^ )[a-z]+/,
};

/** A pronoun, or a missing subject, that points back at the passage before. */
const LEANS_BACK = {
  zh: /^(?:比|是|占|正好|恰好|刚好|相当|约|其|它|这|照|按|即|也|而|且|就|那么|则|与|”)/,
  en: /^(?:it|this|that|these|those|of these|the rest|but|and)\b|\b(?:of them|of these|of those|the rest)\b/i,
};

/** A passage that starts by naming what it is about. */
export const HAS_SUBJECT =
  /^(?:[一某][个条根块辆本批台堆桶袋件项]|学校|商店|果园|工厂|食堂|图书|There (?:are|were)\b|An? )/i;

const OPENING = /^(?:已知|如果|其中|而|又|则|(?:if|and|but|then|so|now)\b[ ,]*)/i;

/** A passage with one number, as a sentence of its own with `#` for the number. */
export function blanked({ start, text, amounts: [amount] }: Passage): string {
  return `${text.slice(0, amount.start - start)}#${text.slice(amount.end - start)}`
    .replace(OPENING, "").replace(/[\s,.;!?，。．；！？]+$/, "");
}

export const membersIn = (text: string, { pattern }: Family): string[] => text.match(pattern) ?? [];

/** The members of the family that the story does not have. */
export function strangersOf({ text }: Story, { words }: Family): string[] {
  return words.filter((word) => !text.toLowerCase().includes(word.toLowerCase()));
}

/** The passages before which a sentence can stand, where it takes no other's place as what is talked about. */
export function openPassages({ passages, language }: Story): Passage[] {
  return passages.filter(({ start, text }) => start === 0 || !LEANS_BACK[language].test(text));
}

/** An English problem's own names, and its plural nouns, join the families. */
function englishFamilies(people: readonly string[], amounts: readonly Amount[], text: string): Family[] {
  const [names, ...others] = FAMILIES.en;
  const unknown = amounts.map(({ unit }) => unit).filter((word) =>
    word.endsWith("s") && !ENGLISH_MEASURE.test(word) && others.every(({ words }) => !words.includes(word))
  );
  const any = ENGLISH_THINGS[text.length % ENGLISH_THINGS.length];
  return [widened(names, people), ...others, ...[...new Set(unknown)].map((word) => widened(any, [word]))];
}

export function storyOf(problem: Problem): Story {
  const { text, quantities } = problem;
  const { language, people: guessed } = topicOf(problem);
  const { clauses, question } = clausesOf(problem);
  const isStart = (at: number): boolean =>
    language === "zh" || /(?<!\b(?:mrs?|ms|dr))[.?!]\s+$/i.test(text.slice(0, at));
  const starts = [
    0,
    ...clauses.map(({ start }) => start).filter((at) => at > 0 && at <= question!.start && isStart(at)),
  ];
  const amounts = quantities.map((quantity) => ({
    ...quantity,
    unit: text.slice(quantity.end).match(UNIT[language])?.[0] ?? "",
  }));
  const passages = starts.map((start, i) => {
    const end = starts[i + 1] ?? text.length;
    return {
      start,
      text: text.slice(start, end),
      amounts: amounts.filter((q) => q.start >= start && q.start < end),
    };
  });
  const named = guessed.filter((name) => text.includes(name));
  const families = (language === "zh" ? FAMILIES.zh : englishFamilies(named, amounts, text))
    .filter((family) => membersIn(text, family).length > 0);
  const people = families.filter(({ kind }) => kind === "person").flatMap((family) => membersIn(text, family))
    .filter((name) => name.length > 1);
  const asked = passages.at(-1)!.text;
  return {
    language,
    text,
    passages,
    question: asked.match(/\b(?:how|what)\b.*/is)?.[0] ?? asked,
    people,
    families,
  };
}
