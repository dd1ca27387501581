import type { Expression, Operator } from "./tree.ts";

const ARITHMETIC: Readonly<Record<Operator, (a: number, b: number) => number>> = {
  "+": (a, b) => a + b,
  "-": (a, b) => a - b,
  "*": (a, b) => a * b,
  "/": (a, b) => a / b,
  "^": (a, b) => a ** b,
};

/** The expression's value, or null if any part of it has none: a division by zero, say, or an overflow. */
export function evaluateExpression(expression: Expression): number | null {
  if (typeof expression === "number") return Number.isFinite(expression) ? expression : null;
  const left = evaluateExpression(expression.left);
  const right = evaluateExpression(expression.right);
  if (left === null || right === null) return null;
  const value = ARITHMETIC[expression.op](left, right);
  return Number.isFinite(value) ? value + 0 : null; // adding 0 turns -0 into 0
}
