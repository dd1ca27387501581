/** The recurrent encoder's tokenizer: a list of words, counted in the training problems. */
import type { Statement } from "../data/problem.ts";
import { QUANTITY, type Tokenizer } from "./tokenizer.ts";

const UNKNOWN = "<unknown>";
/** A run of Chinese characters, a word of another script, or any other single sign. */
const CHUNK = /\p{sc=Han}+|[^\P{L}\p{sc=Han}]+|\S/gu;
const CHINESE = /^\p{sc=Han}/u;
/** Finding words is slow, and this many problems show all the common ones. */
const SEGMENTED_PROBLEMS = 25_000;

/** The chunks before, between and after the quantities, in lower case and normal width. */
function chunksOf({ text, quantities }: Statement): string[][] {
  return [0, ...quantities.map(({ end }) => end)].map((start, i) =>
    text.slice(start, quantities[i]?.start).normalize("NFKC").toLowerCase().match(CHUNK) ?? []
  );
}

/** The words that begin alike, by their next UTF-16 unit. */
interface Trie {
  word?: string;
  next?: Map<number, Trie>;
}

/** Cuts Chinese by longest match in its own words, so that a checkpoint reads alike on every runtime. */
export class Vocabulary implements Tokenizer {
  readonly unknown = 0;
  readonly #ids: ReadonlyMap<string, number>;
  readonly #trie: Trie = {};

  /** `words[0]` stands for every unknown word. */
  constructor(readonly words: readonly string[]) {
    this.#ids = new Map(words.map((word, id) => [word, id]));
    for (const word of words) {
      let node = this.#trie;
      for (let i = 0; i < word.length; i++) {
        const next = node.next ??= new Map(), unit = word.charCodeAt(i);
        node = next.get(unit) ?? next.set(unit, {}).get(unit);
      }
      node.word = word;
    }
  }

  /** The pieces of one chunk, known or not. */
  cut(chunk: string): string[] {
    if (chunk.length === 1 || !CHINESE.test(chunk)) return [chunk];
    const pieces: string[] = [];
    for (let at = 0; at < chunk.length; at += pieces[pieces.length - 1].length) {
      let longest: string | undefined;
      for (let node: Trie | undefined = this.#trie, end = at; node; end++) {
        longest = node.word ?? longest;
        node = end < chunk.length ? node.next?.get(chunk.charCodeAt(end)) : undefined;
      }
      pieces.push(longest ?? String.fromCodePoint(chunk.codePointAt(at)!));
    }
    return pieces;
  }

  encode(statement: Statement): number[] {
    const ids: number[] = [];
    chunksOf(statement).forEach((chunks, i) => {
      if (i > 0) ids.push(QUANTITY);
      for (const chunk of chunks) {
        for (const piece of this.cut(chunk)) ids.push(this.#ids.get(piece) ?? this.unknown);
      }
    });
    return ids.length > 0 ? ids : [this.unknown];
  }

  piece(id: number): string {
    return this.words[id];
  }

  save(): string {
    return JSON.stringify(this.words);
  }
}

type Counts = Map<string, number>;

function countChunks(statements: readonly Statement[]): Counts {
  const counts: Counts = new Map();
  for (const statement of statements) {
    for (const chunks of chunksOf(statement)) {
      for (const chunk of chunks) counts.set(chunk, (counts.get(chunk) ?? 0) + 1);
    }
  }
  return counts;
}

/** The vocabulary of the pieces that `cut` gives at least `minCount` times, commonest first. */
function frequent(chunks: Counts, cut: (chunk: string) => string[], minCount: number): Vocabulary {
  const counts: Counts = new Map();
  for (const [chunk, times] of chunks) {
    for (const piece of cut(chunk)) counts.set(piece, (counts.get(piece) ?? 0) + times);
  }
  const kept = [...counts].filter(([, count]) => count >= minCount).sort(([, a], [, b]) => b - a);
  return new Vocabulary([UNKNOWN, ...kept.map(([piece]) => piece)]);
}

/** The runtime's segmenter only proposes Chinese words. They are counted as longest match finds them. */
export function buildVocabulary(
  statements: readonly Statement[],
  { tokens, minCount }: { tokens: "words" | "characters"; minCount: number },
): Vocabulary {
  const chunks = countChunks(statements);
  const foundBy = (words: Vocabulary): Vocabulary => frequent(chunks, (chunk) => words.cut(chunk), minCount);
  if (tokens === "characters") return foundBy(new Vocabulary([UNKNOWN]));

  const segmenter = new Intl.Segmenter("zh", { granularity: "word" });
  const segment = (chunk: string): string[] =>
    chunk.length > 1 && CHINESE.test(chunk)
      ? Array.from(segmenter.segment(chunk), (word) => word.segment)
      : [];
  const every = Math.ceil(statements.length / SEGMENTED_PROBLEMS);
  const sample = every > 1 ? countChunks(statements.filter((_, i) => i % every === 0)) : chunks;
  // A word that turns out rare falls apart into shorter ones, so count again without it.
  return foundBy(foundBy(frequent(sample, segment, minCount)));
}

/** `known`, and then the pieces that it lacks. No new word is made of known ones, so known text is cut as before. */
export function extendVocabulary(
  known: Vocabulary,
  statements: readonly Statement[],
  minCount: number,
): Vocabulary {
  const found = frequent(countChunks(statements), (chunk) => known.cut(chunk), minCount);
  return new Vocabulary([...new Set([...known.words, ...found.words])]);
}
