import { type Expression, type Operator, OPERATORS } from "../../expression/tree.ts";

/** Reads `- number0 * 2.0 number1`, or gives null if it is not one tree in prefix. */
export function parsePrefix(equation: string, numbers: readonly number[]): Expression | null {
  const stack: Expression[] = [];
  const tokens = equation.split(/\s+/);
  if (tokens.length > 1000) return null;
  for (const token of tokens.reverse()) {
    if (OPERATORS.includes(token as Operator)) {
      const [left, right] = [stack.pop(), stack.pop()];
      if (left === undefined || right === undefined) return null;
      stack.push({ op: token as Operator, left, right });
      continue;
    }
    const value = /^number\d+$/.test(token)
      ? numbers[Number(token.slice(6))]
      : /^-?[\d.]+$/.test(token)
      ? Number(token)
      : NaN;
    if (!Number.isFinite(value)) return null;
    stack.push(value);
  }
  return stack.length === 1 ? stack[0] : null;
}
