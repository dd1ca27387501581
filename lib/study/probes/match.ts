/** Why a prediction is right or wrong. */
import type { Problem } from "../../data/problem.ts";
import { sameExpression } from "../../expression/compare.ts";
import { evaluateExpression } from "../../expression/evaluate.ts";
import { parseExpression } from "../../expression/parse.ts";
import type { Expression } from "../../expression/tree.ts";
import { Random } from "../../support/random.ts";
import type { Prediction } from "../../store/record.ts";
import type { Match } from "./file.ts";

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

/** Whether the trees are the same once any operator's operands may change places. */
function sameButForOrder(a: Expression, b: Expression): boolean {
  if (typeof a === "number" || typeof b === "number") return a === b;
  return a.op === b.op && (sameButForOrder(a.left, b.left) && sameButForOrder(a.right, b.right) ||
    sameButForOrder(a.left, b.right) && sameButForOrder(a.right, b.left));
}

export function matchOf(
  { expression, correct }: Pick<Prediction, "expression" | "correct">,
  { expression: gold, quantities }: Pick<Problem, "expression" | "quantities">,
): Match {
  if (gold === null || expression === "") return correct ? "right" : "wrong";
  const predicted = parseExpression(expression);
  if (!correct) return sameButForOrder(predicted, gold) ? "swapped" : "wrong";
  if (sameExpression(predicted, gold)) return "same";
  return areEquivalent(predicted, gold, quantities.map(({ value }) => value)) ? "equivalent" : "luck";
}
