/**
 * The form of the bundled problems' templates, all of which are model-written.
 *
 * In a template, `{a}`, `{b}` and `{c}` are numbers, and `{$a}` is a sum of dollars.
 * `{P}` and `{Q}` are people, and `{he}`, `{him}` and `{his}`
 * refer to `{P}`. Any other `{name}` is one of the topic's words. `[x|y]` is a free choice, and `<has/had>`
 * follows the problem's tense.
 */

/** The lowest and highest whole number to draw, and `%` for a percentage, which is a multiple of five. */
export type Range = readonly [low: number, high: number, unit?: "%"];

/** Any of the facts may be followed by any of the questions. */
export interface Wording {
  /** One of these is kept for validation and another for testing. */
  readonly facts: readonly string[];
  readonly questions: readonly string[];
}

/** One kind of problem, in both languages. */
export interface Story {
  /** In terms of `a`, `b` and `c`. Numbers are drawn until they differ and every sum or quotient is positive and whole. */
  readonly expression: string;
  readonly numbers: Readonly<Record<string, Range>>;
  readonly en: Wording;
  readonly zh: Wording;
}

/** Words that go together, by the name of their slot. */
export type Words = Readonly<Record<string, string>>;

/** Stories that share a vocabulary and a count of numbers, but not an expression shape. */
export interface Topic {
  readonly name: string;
  readonly words: { readonly en: readonly Words[]; readonly zh: readonly Words[] };
  /** The story that the topic's words come to suggest. */
  readonly usual: Story;
  readonly others: readonly Story[];
}
