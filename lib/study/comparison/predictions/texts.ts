/** Finds the problem that a text states, however it is spaced, cased or wrapped in a prompt. */
import { publishedFormOf } from "../../../data/named/svamp.ts";
import { problemFingerprint } from "../../../data/overlap.ts";
import type { Problem } from "../../../data/problem.ts";
import { plainLatex } from "../../../data/reading/latex.ts";

/** A prompt is searched for this many of each problem's first letters and digits. */
const OPENING = 12;
/** The end of a prompt, where its own question stands. */
const PROMPT_END = 4000;

export function fingerprintOf(text: string): string {
  return problemFingerprint({ text: plainLatex(text.slice(-PROMPT_END)) });
}

function squashed(text: string): string {
  return text.slice(-PROMPT_END).normalize("NFKC").toLowerCase().replace(/(?<=\d)\.0+\b|[^\p{L}\p{N}]/gu, "");
}

/** The share of their runs of three characters that two texts have in common. */
export function likeness(first: string, second: string): number {
  const [a, b] = [first, second].map(squashed).map((text) =>
    new Set(Array.from(text, (_, i) => text.slice(i, i + 3)))
  );
  return a.intersection(b).size / Math.max(1, Math.min(a.size, b.size));
}

const numbersOf = (text: string): string => String(squashed(text).match(/\d+/g));

export class TextIndex {
  readonly #byFingerprint: Map<string, Problem[]>;
  readonly #byOpening: Map<string, { problem: Problem; text: string }[]>;
  readonly #byNumbers: Map<string, Problem[]>;

  constructor(problems: readonly Problem[]) {
    this.#byFingerprint = Map.groupBy(problems, ({ text }) => fingerprintOf(text));
    for (const problem of problems) {
      const { revised } = publishedFormOf(problem) ?? {};
      if (revised) this.#byFingerprint.set(revised.fingerprint, [problem]);
    }
    const texts = problems.map((problem) => ({ problem, text: squashed(problem.text) }));
    this.#byOpening = Map.groupBy(texts, ({ text }) => text.slice(0, OPENING));
    this.#byNumbers = Map.groupBy(problems, ({ text }) => numbersOf(text));
  }

  /** The problems with this text: several, where a dataset repeats one. */
  same(text: string): readonly Problem[] {
    return this.#byFingerprint.get(fingerprintOf(text)) ?? [];
  }

  /** The problems with the last text that a prompt holds. Those before it are examples. */
  within(prompt: string): readonly Problem[] {
    const whole = squashed(prompt);
    let found = { end: 0, text: "" };
    for (let at = 0; at + OPENING <= whole.length; at++) {
      for (const { problem, text } of this.#byOpening.get(whole.slice(at, at + OPENING)) ?? []) {
        const end = at + text.length;
        if (end > found.end && whole.startsWith(text, at)) found = { end, text: problem.text };
      }
    }
    return found.end > 0 ? this.same(found.text) : [];
  }

  /** The problems with the same numbers and nearly the same words, as another edition of a dataset has them. */
  near(text: string): readonly Problem[] {
    const rivals = this.#byNumbers.get(numbersOf(text)) ?? [];
    return rivals.length > 50 ? [] : rivals.filter((problem) => likeness(text, problem.text) >= 0.9);
  }
}
