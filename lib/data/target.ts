/** Expressions as the decoder writes them: pre-order symbols that index [operators; constants; quantities]. */
import { leavesOf } from "../expression/compare.ts";
import { type Expression, OPERATORS } from "../expression/tree.ts";
import type { Problem, Statement } from "./problem.ts";

const MIN_USES = 5;
const MAX_CONSTANTS = 50;

/** The numbers in a problem's expression that its text lacks, once for each use. */
export function constantsIn({ expression, quantities }: Problem): number[] {
  return expression === null
    ? []
    : leavesOf(expression).filter((leaf) => !quantities.some((q) => q.value === leaf));
}

/** Whether the expression uses a value that stands more than once in the text. */
export function usesRepeatedNumber({ expression, quantities }: Problem): boolean {
  return expression !== null &&
    leavesOf(expression).some((leaf) => quantities.filter((q) => q.value === leaf).length > 1);
}

/** How often the problems use each number that their text lacks, commonest first. */
export function countConstants(problems: readonly Problem[]): [value: number, uses: number][] {
  const uses = new Map<number, number>();
  for (const problem of problems) {
    for (const value of constantsIn(problem)) uses.set(value, (uses.get(value) ?? 0) + 1);
  }
  return [...uses].sort(([a, usesA], [b, usesB]) => usesB - usesA || a - b);
}

/** The decoder's constants, in ascending order: the 50 commonest of those used five times or more. */
export function chooseConstants(train: readonly Problem[]): number[] {
  const common = countConstants(train).filter(([, uses]) => uses >= MIN_USES).slice(0, MAX_CONSTANTS);
  return common.map(([value]) => value).sort((a, b) => a - b);
}

/**
 * The right symbols of each node, in pre-order, or null if the problem has no expression or needs another constant.
 * A value that the text repeats has a symbol for each place. One that the text holds is never the constant.
 */
export function targetOf(problem: Problem, constants: readonly number[]): number[][] | null {
  const target: number[][] = [];
  const add = (node: Expression): boolean => {
    if (typeof node !== "number") {
      target.push([OPERATORS.indexOf(node.op)]);
      return add(node.left) && add(node.right);
    }
    const symbols: number[] = [];
    problem.quantities.forEach(({ value }, i) => {
      if (value === node) symbols.push(OPERATORS.length + constants.length + i);
    });
    if (symbols.length === 0 && constants.includes(node)) {
      symbols.push(OPERATORS.length + constants.indexOf(node));
    }
    target.push(symbols);
    return symbols.length > 0;
  };
  return problem.expression !== null && add(problem.expression) ? target : null;
}

/** The tree that `symbols` spell in pre-order. */
export function expressionOf(
  symbols: readonly number[],
  statement: Statement,
  constants: readonly number[],
): Expression {
  const operands = [...constants, ...statement.quantities.map(({ value }) => value)];
  const notATree = (): RangeError =>
    new RangeError(`The symbols [${symbols}] are not one tree over ${operands.length} operands.`);
  let at = 0;
  const read = (): Expression => {
    const symbol = symbols[at++];
    if (symbol in OPERATORS) return { op: OPERATORS[symbol], left: read(), right: read() };
    const value = operands[symbol - OPERATORS.length];
    if (value === undefined) throw notATree();
    return value;
  };
  const expression = read();
  if (at !== symbols.length) throw notATree();
  return expression;
}
