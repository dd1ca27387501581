import type { Statement } from "../data/problem.ts";

/** Stands in a token sequence for each quantity. The model embeds it by rank, not from the vocabulary. */
export const QUANTITY = -1;

/** Cuts a problem into the tokens that an encoder reads. */
export interface Tokenizer {
  /** The id of a word that the vocabulary lacks. */
  readonly unknown: number;
  /** Token ids, special ones included, with one `QUANTITY` for each quantity. Never truncated. */
  encode(statement: Statement): number[];
  /** How a token reads. */
  piece(id: number): string;
  /** JSON from which the tokenizer can be restored with no other file. */
  save(): string;
}
