import type { Expression } from "./tree.ts";

/** Answers that differ by less than this are the same. */
export const TOLERANCE = 1e-4;

/** Whether two trees are the same. Equal numbers are interchangeable, but `2+3` is not `3+2`. */
export function sameExpression(a: Expression, b: Expression): boolean {
  if (typeof a === "number" || typeof b === "number") return a === b;
  return a.op === b.op && sameExpression(a.left, b.left) && sameExpression(a.right, b.right);
}

/** Whether two answers agree within 1e-4. A missing answer agrees with nothing. */
export function sameAnswer(a: number | null, b: number | null): boolean {
  return a !== null && b !== null && Math.abs(a - b) < TOLERANCE;
}

/** The number of nodes: operators and numbers. */
export function sizeOf(expression: Expression): number {
  return typeof expression === "number" ? 1 : 1 + sizeOf(expression.left) + sizeOf(expression.right);
}

/** The numbers in an expression, from left to right. */
export function leavesOf(expression: Expression): number[] {
  if (typeof expression === "number") return [expression];
  return leavesOf(expression.left).concat(leavesOf(expression.right));
}
