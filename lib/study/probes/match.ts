/** Why a prediction is right or wrong. */
import type { Problem } from "../../data/problem.ts";
import { sameExpression } from "../../expression/compare.ts";
import { areEquivalent } from "../../expression/equivalence.ts";
import { parseExpression } from "../../expression/parse.ts";
import type { Expression } from "../../expression/tree.ts";
import type { Prediction } from "../../store/record.ts";
import type { Match } from "../../store/probes.ts";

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
