import type { Statement } from "../../data/problem.ts";

/** A clause with the marks that end it. */
const CLAUSE = /[^,.;?!，。．；？！]+[,.;?!，。．；？！\s]*/g;

/**
 * The statement less its question: the last clause that ends in a question mark, else the last clause.
 * Null if that would take a quantity with it, or leave nothing.
 */
export function withoutQuestion<T extends Statement>(statement: T): T | null {
  const { text, quantities } = statement;
  // A quantity's own points and commas end no clause.
  const masked = quantities.reduce(
    (all, { start, end }) => all.slice(0, start) + "0".repeat(end - start) + all.slice(end),
    text,
  );
  const clauses = [...masked.matchAll(CLAUSE)].filter(([clause]) => /[\p{L}\p{N}]/u.test(clause));
  if (clauses.length < 2) return null;

  const question = clauses.findLast(([clause]) => /[?？]/.test(clause)) ?? clauses.at(-1)!;
  const [from, length] = [question.index, question[0].length];
  if (quantities.some(({ start }) => start >= from && start < from + length)) return null;
  return {
    ...statement,
    text: (text.slice(0, from) + text.slice(from + length)).trimEnd(),
    quantities: quantities.map((q) =>
      q.start < from ? q : { ...q, start: q.start - length, end: q.end - length }
    ),
  };
}
