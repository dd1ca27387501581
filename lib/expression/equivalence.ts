import { Random } from "../support/random.ts";
import { evaluateExpression } from "./evaluate.ts";
import type { Expression } from "./tree.ts";

const TRIALS = 8;

function substitute(node: Expression, values: ReadonlyMap<number, number>): Expression {
  if (typeof node === "number") return values.get(node) ?? node;
  return { op: node.op, left: substitute(node.left, values), right: substitute(node.right, values) };
}

/**
 * Whether two expressions are the same function of the quantities. Two different ones almost never agree at
 * a random point. Constants keep their values, and equal quantities count as one.
 */
export function areEquivalent(a: Expression, b: Expression, quantities: readonly number[]): boolean {
  const random = new Random("equivalence");
  let agreed = 0;
  for (let trial = 0; trial < TRIALS; trial++) {
    // Every other trial is in whole numbers, where a negative base still has a power.
    const draw = (): number => trial % 2 ? random.integer(2, 40) : 0.5 + 2 * random.uniform();
    const values = new Map(quantities.map((value) => [value, draw()]));
    const [x, y] = [a, b].map((expression) => evaluateExpression(substitute(expression, values)));
    if (x === null || y === null) continue;
    if (Math.abs(x - y) > 1e-9 * Math.max(1, Math.abs(x), Math.abs(y))) return false;
    agreed++;
  }
  return agreed > 0;
}
