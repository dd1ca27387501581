/** A statement's clauses, and which of them is its question. */
import type { Statement } from "./problem.ts";

/** A clause with the marks that end it. */
const CLAUSE = /[^,.;?!，。．；？！]+[,.;?!，。．；？！\s]*/g;

export interface Clause {
  readonly start: number;
  readonly end: number;
}

/** The question is the last clause that ends in a question mark, else the last clause. */
export function clausesOf(
  { text, quantities }: Statement,
): { clauses: Clause[]; question: Clause | undefined } {
  // A quantity's own points and commas end no clause.
  const masked = quantities.reduce(
    (all, { start, end }) => all.slice(0, start) + "0".repeat(end - start) + all.slice(end),
    text,
  );
  const clauses = [...masked.matchAll(CLAUSE)].filter(([clause]) => /[\p{L}\p{N}]/u.test(clause))
    .map(({ 0: clause, index }) => ({ start: index, end: index + clause.length }));
  const question = clauses.findLast(({ start, end }) => /[?？]/.test(masked.slice(start, end))) ??
    clauses.at(-1);
  return { clauses, question };
}
