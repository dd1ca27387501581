/** A problem as the model takes it. */
import type { Problem, Statement } from "../data/problem.ts";
import { OPERATORS } from "../expression/tree.ts";
import type { Tokenizer } from "./tokenizer.ts";

export type QuantityEmbedding = "rank" | "position" | "none";

/** For each decision of the decoder, the symbols that are right: several where the text repeats a value. */
export type Target = readonly (readonly number[])[];

export interface Example {
  readonly tokens: readonly number[];
  /** Each quantity's row in the quantity embedding. */
  readonly quantityRows: readonly number[];
  /** Each quantity's row in the form embedding, if the model has one. */
  readonly quantityForms?: readonly number[];
  /** What the model's parts have worked out for it, by their names. */
  readonly features?: Readonly<Record<string, unknown>>;
}

/** An expression as the decoder's symbols, and whether its value is the answer. */
export interface Judged {
  readonly symbols: readonly number[];
  readonly isRight: boolean;
}

export interface LabelledExample extends Example {
  readonly target: Target;
  /** What it was made from, with its expression as it is taught. */
  readonly problem?: Problem;
  /** How much its loss counts. By default 1. */
  readonly weight?: number;
  /** A teacher's probability of each symbol at each decision. It is there in training, if the decoder needs it. */
  readonly taught?: readonly (readonly number[])[];
  /** Expressions for a ranker to learn from. */
  readonly judged?: readonly Judged[];
}

/** Teacher forcing takes the first right symbol of each decision. */
export function taughtSymbols(target: Target): number[] {
  return target.map(([first]) => first);
}

/** For symbols that index [operators; constants; quantities]. */
export function isOperator(symbol: number): boolean {
  return symbol < OPERATORS.length;
}

/** The rows of the quantity embedding. Later ranks and positions share the last. */
export function quantityRowCount(embedding: QuantityEmbedding): number {
  return embedding === "none" ? 1 : 32;
}

export function exampleOf(statement: Statement, tokenizer: Tokenizer, embedding: QuantityEmbedding): Example {
  const values = statement.quantities.map(({ value }) => value);
  const ascending = [...new Set(values)].sort((a, b) => a - b);
  const last = quantityRowCount(embedding) - 1;
  return {
    tokens: tokenizer.encode(statement),
    quantityRows: values.map((value, i) =>
      Math.min(last, embedding === "rank" ? ascending.indexOf(value) : i)
    ),
  };
}
