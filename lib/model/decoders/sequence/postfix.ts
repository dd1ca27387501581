/** An expression in postfix order. The symbols are [end; operators; constants; the quantities' positions]. */
import type { Problem, Statement } from "../../../data/problem.ts";
import { expressionOf, targetOf } from "../../../data/target.ts";
import { type Expression, OPERATORS } from "../../../expression/tree.ts";
import { isOperator, type Target } from "../../example.ts";

/** It also stands before the first symbol, as the first input. */
export const END = 0;

/** Later quantities have no symbol. */
export const POSITIONS = 32;

/** How many symbols there are for a problem with this many constants and quantities. */
export function symbolCount(constants: number, quantities: number): number {
  return 1 + OPERATORS.length + constants + Math.min(quantities, POSITIONS);
}

export function isOperand(symbol: number): boolean {
  return symbol !== END && !isOperator(symbol - 1);
}

export function postfixTarget(problem: Problem, constants: readonly number[]): Target | null {
  const prefix = targetOf({ ...problem, quantities: problem.quantities.slice(0, POSITIONS) }, constants);
  if (prefix === null) return null;
  const subtree = (): number[][] => {
    const symbols = prefix.shift()!;
    return isOperator(symbols[0]) ? [...subtree(), ...subtree(), symbols] : [symbols];
  };
  return [...subtree().map((symbols) => symbols.map((symbol) => symbol + 1)), [END]];
}

export function postfixExpression(
  symbols: readonly number[],
  statement: Statement,
  constants: readonly number[],
): Expression {
  const prefixes: number[][] = [];
  for (const symbol of symbols.slice(0, -1)) {
    const children = isOperand(symbol) ? [] : prefixes.splice(-2);
    prefixes.push([symbol - 1, ...children.flat()]);
  }
  return expressionOf(prefixes.flat(), statement, constants);
}

export function postfixLabels(symbols: readonly number[], operands: readonly string[]): string[] {
  return symbols.map((symbol) => ["end", ...OPERATORS, ...operands][symbol]);
}
