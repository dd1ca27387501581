/** Parts of speech, from the taggers of jieba for Chinese and of compromise for English. */
import { clausesOf } from "../../data/clauses.ts";
import { languageOf } from "../../data/language.ts";
import type { Reading as ReadingWith } from "../part.ts";
import { QUANTITY } from "../tokenizer.ts";

/** The rows of a tag embedding. Stored models depend on this order. */
// deno-fmt-ignore
export const TAGS = [
  "other", "quantity", "noun", "name", "verb", "adjective", "adverb", "numeral", "measure", "pronoun", "preposition",
  "conjunction", "particle", "time", "punctuation",
] as const;
export type Tag = typeof TAGS[number];

/** By the start of jieba's tag. The longest match wins. */
// deno-fmt-ignore
const CHINESE: Readonly<Record<string, Tag>> = {
  nr: "name", n: "noun", v: "verb", a: "adjective", d: "adverb", m: "numeral", q: "measure", r: "pronoun",
  p: "preposition", c: "conjunction", u: "particle", y: "particle", t: "time",
};

/** By compromise's tags. A word has several, and the first here wins. */
// deno-fmt-ignore
const ENGLISH: Readonly<Record<string, Tag>> = {
  Pronoun: "pronoun", QuestionWord: "pronoun", ProperNoun: "name", Unit: "measure", Value: "numeral", Date: "time",
  Noun: "noun", Verb: "verb", Adjective: "adjective", Adverb: "adverb", Preposition: "preposition",
  Conjunction: "conjunction", Determiner: "particle",
};

type Reading = Omit<ReadingWith, "data">;

interface Tagged {
  readonly start: number;
  readonly word: string;
  readonly tag: Tag;
}

let taggers: Record<"zh" | "en", (text: string) => Tagged[]> | undefined;

/** The taggers take a second to load, so only the parts that need them do. */
export async function loadTaggers(): Promise<void> {
  const [jieba, { default: nlp }] = await Promise.all([import("jieba-wasm"), import("compromise/two")]);
  taggers ??= {
    zh(text) {
      let end = 0;
      return jieba.tag(text, true).map(({ word, tag }: { word: string; tag: string }) => {
        end += word.length;
        return {
          start: end - word.length,
          word,
          tag: CHINESE[tag.slice(0, 2)] ?? CHINESE[tag[0]] ?? "other",
        };
      });
    },
    en(text) {
      const sentences: { terms: { text: string; tags: string[]; offset: { start: number } }[] }[] = nlp(text)
        .json({ offset: true });
      return sentences.flatMap(({ terms }) => terms).map(({ text: word, tags, offset: { start } }) => (
        { start, word, tag: Object.entries(ENGLISH).find(([name]) => tags.includes(name))?.[1] ?? "other" }
      ));
    },
  };
}

/** As tokenizers see a text: in lower case, at normal width and without accents. One sign may become several, as … does. */
const folded = (text: string): string => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

/** Where each token starts in the text, or -1 for one that is not there, such as `[CLS]`. */
function offsetsOf({ statement: { text, quantities }, tokens, tokenizer }: Reading): number[] {
  const signs = [...text.matchAll(/./gsu)].map(({ 0: sign, index }) => ({ plain: folded(sign), index }));
  const plain = signs.map(({ plain }) => plain).join("");
  const inText = signs.flatMap(({ plain, index }) => Array<number>(plain.length).fill(index));
  const inPlain = (offset = text.length): number => inText.findLastIndex((index) => index < offset) + 1;
  let at = 0, seen = 0;
  return tokens.map((id) => {
    if (id === QUANTITY) {
      at = inPlain(quantities[seen].end);
      return quantities[seen++].start;
    }
    const rest = plain.slice(at, inPlain(quantities[seen]?.start));
    // A pretrained tokenizer marks where a piece stands in its word.
    const piece = id === tokenizer.unknown
      ? rest.match(/[^\P{L}\p{sc=Han}]+|\S/u)?.[0]
      : folded(tokenizer.piece(id).replace(/^(##|[Ġ▁ ])/, ""));
    const found = piece ? rest.indexOf(piece) : -1;
    if (found < 0) return -1;
    const start = at + found;
    at = start + piece!.length;
    return inText[start];
  });
}

export interface Word {
  /** The tagger's word that the token starts in, in lower case. */
  readonly text: string;
  readonly tag: Tag;
  /** The number of its clause, or -1. */
  readonly clause: number;
}

/** What the tagger says of each token. */
export function wordsOf(reading: Reading): Word[] {
  const { statement, tokens } = reading;
  const tagged = taggers![languageOf(statement.text) ?? "en"](statement.text);
  const { clauses } = clausesOf(statement);
  return offsetsOf(reading).map((offset, i): Word => {
    const clause = clauses.findIndex(({ start, end }) => start <= offset && offset < end);
    if (tokens[i] === QUANTITY) return { text: "", tag: "quantity", clause };
    if (/\p{P}/u.test(statement.text[offset] ?? "")) return { text: "", tag: "punctuation", clause };
    const own = tagged.find(({ start, word }) => start <= offset && offset < start + word.length);
    return { text: own?.word.toLowerCase() ?? "", tag: own?.tag ?? "other", clause };
  });
}

/** Each word's row in a tag embedding. */
export const tagRows = (words: readonly Word[]): number[] => words.map(({ tag }) => TAGS.indexOf(tag));
