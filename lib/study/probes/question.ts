import { clausesOf } from "../../data/clauses.ts";
import type { Statement } from "../../data/problem.ts";

/**
 * The statement less its question. Null if that would take a quantity with it, or leave nothing.
 */
export function withoutQuestion<T extends Statement>(statement: T): T | null {
  const { text, quantities } = statement;
  const { clauses, question } = clausesOf(statement);
  if (clauses.length < 2) return null;

  const from = question!.start;
  const length = question!.end - from;
  if (quantities.some(({ start }) => start >= from && start < from + length)) return null;
  return {
    ...statement,
    text: (text.slice(0, from) + text.slice(from + length)).trimEnd(),
    quantities: quantities.map((q) =>
      q.start < from ? q : { ...q, start: q.start - length, end: q.end - length }
    ),
  };
}
