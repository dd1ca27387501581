/** The recurrent encoder's tokenizer: a list of words, counted in the training problems. */
import type { Statement } from "../data/problem.ts";
import { QUANTITY, type Tokenizer } from "./tokenizer.ts";

const UNKNOWN = "<unknown>";
/** A run of Chinese characters, a word of another script, or any other single sign. */
const CHUNK = /(\p{sc=Han}+)|[^\P{L}\p{sc=Han}]+|\S/gu;
/** Finding words is slow, and this many problems show all the common ones. */
const SEGMENTED_PROBLEMS = 25_000;

/** The stretches of text before, between and after the quantities, in lower case and normal width. */
function stretches({ text, quantities }: Statement): string[] {
  return [0, ...quantities.map(({ end }) => end)]
    .map((start, i) => text.slice(start, quantities[i]?.start).normalize("NFKC").toLowerCase());
}

/** Cuts Chinese by longest match in its own words, so that a checkpoint reads alike on every runtime. */
export class Vocabulary implements Tokenizer {
  readonly unknown = 0;
  readonly #ids: ReadonlyMap<string, number>;
  /** Every proper beginning of a word, to end a match early. */
  readonly #beginnings = new Set<string>();

  /** `words[0]` stands for every unknown word. */
  constructor(readonly words: readonly string[]) {
    this.#ids = new Map(words.map((word, id) => [word, id]));
    for (const word of words) {
      for (let end = 1; end < word.length; end++) this.#beginnings.add(word.slice(0, end));
    }
  }

  /** The pieces of one stretch of text, known or not. */
  cut(stretch: string): string[] {
    const pieces: string[] = [];
    for (const [chunk, chinese] of stretch.matchAll(CHUNK)) {
      if (!chinese) pieces.push(chunk);
      else {for (let at = 0; at < chunk.length; at += pieces.at(-1)!.length) {
          pieces.push(this.#longest(chunk, at));
        }}
    }
    return pieces;
  }

  #longest(chunk: string, at: number): string {
    let word = String.fromCodePoint(chunk.codePointAt(at)!);
    for (let tried = word; this.#beginnings.has(tried) && at + tried.length < chunk.length;) {
      tried = chunk.slice(at, at + tried.length + 1);
      if (this.#ids.has(tried)) word = tried;
    }
    return word;
  }

  encode(statement: Statement): number[] {
    const ids: number[] = [];
    stretches(statement).forEach((stretch, i) => {
      if (i > 0) ids.push(QUANTITY);
      for (const piece of this.cut(stretch)) ids.push(this.#ids.get(piece) ?? this.unknown);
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

/** The vocabulary of the pieces that `cut` gives at least `minCount` times, commonest first. */
function frequent(
  statements: readonly Statement[],
  cut: (text: string) => string[],
  minCount: number,
): Vocabulary {
  const counts = new Map<string, number>();
  for (const statement of statements) {
    for (const stretch of stretches(statement)) {
      for (const piece of cut(stretch)) counts.set(piece, (counts.get(piece) ?? 0) + 1);
    }
  }
  const kept = [...counts].filter(([, count]) => count >= minCount).sort(([, a], [, b]) => b - a);
  return new Vocabulary([UNKNOWN, ...kept.map(([piece]) => piece)]);
}

/** The runtime's segmenter only proposes Chinese words. They are counted as longest match finds them. */
export function buildVocabulary(
  statements: readonly Statement[],
  { tokens, minCount }: { tokens: "words" | "characters"; minCount: number },
): Vocabulary {
  const segmenter = new Intl.Segmenter("zh", { granularity: "word" });
  const segment = (text: string): string[] =>
    (text.match(/\p{sc=Han}{2,}/gu) ?? []).flatMap((run) =>
      Array.from(segmenter.segment(run), (s) => s.segment)
    );
  const every = Math.ceil(statements.length / SEGMENTED_PROBLEMS);
  const proposed = frequent(
    tokens === "words" ? statements.filter((_, i) => i % every === 0) : [],
    segment,
    minCount,
  );
  // A word that turns out rare falls apart into shorter ones, so count again without it.
  const found = frequent(statements, (text) => proposed.cut(text), minCount);
  return tokens === "words" ? frequent(statements, (text) => found.cut(text), minCount) : found;
}
