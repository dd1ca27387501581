/** The two orders in which a decoder can write an expression one node at a time. */
import { expressionOf, targetOf } from "../../data/target.ts";
import { OPERATORS } from "../../expression/tree.ts";
import { isOperator, type Target } from "../example.ts";
import type { Symbols } from "./decoder.ts";

/** Where a half-written expression stands. `pending` is the notation's own count, and starts at 0. */
export interface Written {
  /** The symbols so far. */
  readonly index: number;
  readonly pending: number;
}

export interface Notation extends Symbols {
  /** The symbols before the first operand. The operands are the constants, and then the quantities. */
  readonly firstOperand: number;
  fromPrefix(target: Target): Target;
  toPrefix(symbols: readonly number[]): number[];
  /** `pending` after one more symbol. */
  after(pending: number, symbol: number): number;
  /** Whether, after this symbol, the expression can still end well-formed and within `maxNodes`. */
  allows(written: Written, symbol: number, maxNodes: number): boolean;
  isLast(written: Written, symbol: number): boolean;
}

/** Pre-order, with the symbols [operators; constants; quantities]. `pending` counts the right children still owed. */
export const PREFIX: Notation = {
  firstOperand: OPERATORS.length,
  target: targetOf,
  expression: expressionOf,
  labels: (symbols, operands) => symbols.map((symbol) => [...OPERATORS, ...operands][symbol]),
  fromPrefix: (target) => target,
  toPrefix: (symbols) => [...symbols],
  after: (pending, symbol) => pending + (isOperator(symbol) ? 1 : -1),
  // An operator promises two more nodes.
  allows: ({ index, pending }, symbol, maxNodes) => !isOperator(symbol) || index + pending + 3 <= maxNodes,
  isLast: ({ pending }, symbol) => pending === 0 && !isOperator(symbol),
};

/** The symbol that ends a postfix expression. It also stands before the first symbol, as the first input. */
export const END = 0;

const isOperand = (symbol: number): boolean => symbol > OPERATORS.length;

function postfixOf(prefix: Target): Target {
  let at = 0;
  const subtree = (): Target => {
    const symbols = prefix[at++];
    return isOperator(symbols[0]) ? [...subtree(), ...subtree(), symbols] : [symbols];
  };
  return [...subtree().map((symbols) => symbols.map((symbol) => symbol + 1)), [END]];
}

function prefixOf(postfix: readonly number[]): number[] {
  const prefixes: number[][] = [];
  for (const symbol of postfix.slice(0, -1)) {
    const children = isOperand(symbol) ? [] : prefixes.splice(-2);
    prefixes.push([symbol - 1, ...children.flat()]);
  }
  return prefixes.flat();
}

/** Post-order, with the symbols [end; operators; constants; quantities]. `pending` counts the values on a stack. */
export const POSTFIX: Notation = {
  firstOperand: 1 + OPERATORS.length,
  target(problem, constants) {
    const prefix = targetOf(problem, constants);
    return prefix && postfixOf(prefix);
  },
  expression: (symbols, statement, constants) => expressionOf(prefixOf(symbols), statement, constants),
  labels: (symbols, operands) => symbols.map((symbol) => ["end", ...OPERATORS, ...operands][symbol]),
  fromPrefix: postfixOf,
  toPrefix: prefixOf,
  after: (pending, symbol) => pending + (isOperand(symbol) ? 1 : -1),
  allows({ index, pending }, symbol, maxNodes) {
    // After one more operand, `pending` operators are still owed.
    if (isOperand(symbol)) return index + 1 + pending <= maxNodes;
    return symbol === END ? pending === 1 : pending >= 2;
  },
  isLast: (_, symbol) => symbol === END,
};
