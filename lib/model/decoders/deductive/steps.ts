/**
 * An expression as steps of deduction. The operands are the constants, the quantities and then each step's
 * result. A step applies an operation to a pair of them, and says whether it is the last.
 */
import type { Problem, Statement } from "../../../data/problem.ts";
import { printExpression } from "../../../expression/print.ts";
import { type Expression, type Operator, OPERATORS } from "../../../expression/tree.ts";
import type { Target } from "../../example.ts";

export const MAX_STEPS = 10;

/** A pair is i ≤ j, so an operator whose order matters has a reversed form too. */
export const OPERATIONS: readonly { readonly op: Operator; readonly isReversed: boolean }[] = [
  ...OPERATORS.map((op) => ({ op, isReversed: false })),
  ...(["-", "/", "^"] as const).map((op) => ({ op, isReversed: true })),
];

export interface Step {
  readonly i: number;
  readonly j: number;
  /** An index into `OPERATIONS`. */
  readonly operation: number;
  readonly stops: boolean;
}

export const SYMBOLS_PER_PAIR = 2 * OPERATIONS.length;

/** Pairs are numbered (0,0), (0,1), (1,1), (0,2) and so on, so that a new operand only adds numbers. */
export function pairCount(operands: number): number {
  return operands * (operands + 1) / 2;
}

export function symbolOf({ i, j, operation, stops }: Step): number {
  return (pairCount(j) + i) * SYMBOLS_PER_PAIR + 2 * operation + Number(stops);
}

export function stepOf(symbol: number): Step {
  const pair = Math.floor(symbol / SYMBOLS_PER_PAIR);
  const j = Math.floor((Math.sqrt(8 * pair + 1) - 1) / 2);
  const operation = Math.floor(symbol % SYMBOLS_PER_PAIR / 2);
  return { i: pair - pairCount(j), j, operation, stops: symbol % 2 === 1 };
}

/** The step's operator, with the indices of its left and right operands. */
function termsOf(symbol: number): { op: Operator; left: number; right: number } {
  const { i, j, operation } = stepOf(symbol);
  const { op, isReversed } = OPERATIONS[operation];
  return isReversed ? { op, left: j, right: i } : { op, left: i, right: j };
}

function stepFor(op: Operator, left: number, right: number, stops: boolean): Step {
  const isReversed = left > right && op !== "+" && op !== "*";
  const operation = OPERATIONS.findIndex((known) => known.op === op && known.isReversed === isReversed);
  return { i: Math.min(left, right), j: Math.max(left, right), operation, stops };
}

/** The operators in post-order, a repeated subtree computed once. A lone number is that number times 1. */
export function stepsTarget(
  { expression, quantities }: Problem,
  constants: readonly number[],
): Target | null {
  if (expression === null) return null;
  const target: number[][] = [];
  const results = new Map<string, number>();

  /** The operands that hold the node's value: several for a value that the text repeats, none if it is lacking. */
  function operandsFor(node: Expression, stops: boolean): number[] {
    if (typeof node === "number") {
      const places = quantities.flatMap(({ value }, i) => value === node ? [constants.length + i] : []);
      return places.length > 0 || !constants.includes(node) ? places : [constants.indexOf(node)];
    }
    const written = printExpression(node);
    if (!results.has(written)) {
      addStep(node.op, operandsFor(node.left, false), operandsFor(node.right, false), stops);
    }
    results.set(written, results.get(written) ?? constants.length + quantities.length + target.length - 1);
    return [results.get(written)!];
  }

  function addStep(op: Operator, lefts: number[], rights: number[], stops: boolean): void {
    const symbols = lefts.flatMap((left) => rights.map((right) => symbolOf(stepFor(op, left, right, stops))));
    target.push([...new Set(symbols)]);
  }

  const whole = operandsFor(expression, true);
  if (typeof expression === "number") addStep("*", whole, [constants.indexOf(1)], true);
  return target.length <= MAX_STEPS && target.every((symbols) => symbols.length > 0) ? target : null;
}

/** The last step's result. A lone step that multiplies by the constant 1 gives its other operand. */
export function stepsExpression(
  symbols: readonly number[],
  { quantities }: Statement,
  constants: readonly number[],
): Expression {
  const operands: Expression[] = [...constants, ...quantities.map(({ value }) => value)];
  const one = constants.indexOf(1);
  for (const { op, left, right } of symbols.map(termsOf)) {
    if (symbols.length === 1 && op === "*" && [left, right].includes(one)) {
      return operands[left === one ? right : left];
    }
    operands.push({ op, left: operands[left], right: operands[right] });
  }
  return operands.at(-1)!;
}

/** Such as `r2 = 240 - r1`. */
export function stepLabels(symbols: readonly number[], given: readonly string[]): string[] {
  const operands = [...given, ...symbols.map((_, step) => `r${step + 1}`)];
  return symbols.map(termsOf).map(({ op, left, right }, step) =>
    `r${step + 1} = ${operands[left]} ${op} ${operands[right]}`
  );
}
