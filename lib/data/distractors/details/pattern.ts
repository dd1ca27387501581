/**
 * Sentences for a story that matches `when` and not `unless`, with `|` between them. `@` is one of its people,
 * `&` one of its things, `~` the unit of one of its counts, `^` the words that `when` matched, and `(a/b)` one of
 * a and b.
 */
export interface Details {
  readonly when?: RegExp;
  readonly unless?: RegExp;
  readonly sentences: string;
}
