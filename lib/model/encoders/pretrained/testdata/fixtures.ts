import { join } from "node:path";
import type { Statement } from "../../../../data/problem.ts";

export const fixture = (...parts: string[]): string => join(import.meta.dirname!, ...parts);

/** Finds numbers as generate.py does. */
export function statementOf(text: string): Statement {
  const quantities = [...text.matchAll(/[0-9]+(?:\.[0-9]+)?%?/g)]
    .map(({ 0: text, index }) => ({ text, value: parseFloat(text), start: index, end: index + text.length }));
  return { text, quantities };
}
