/** Near misses of an expression, as Generate & Rank (Shen et al. 2021) makes them. */
import type { Random } from "../support/random.ts";
import { sizeOf } from "./compare.ts";
import { type Expression, OPERATORS } from "./tree.ts";

/** The expression with `change` applied to its `place`-th node in pre-order. */
function changedAt(node: Expression, place: number, change: (node: Expression) => Expression): Expression {
  if (place === 0 || typeof node === "number") return change(node);
  const leftSize = sizeOf(node.left);
  return place <= leftSize
    ? { ...node, left: changedAt(node.left, place - 1, change) }
    : { ...node, right: changedAt(node.right, place - 1 - leftSize, change) };
}

/**
 * One random change at one random node. A leaf is expanded or replaced. An operator is replaced, has its
 * children swapped, or is deleted with a child that is a leaf. New leaves are drawn from `operands`.
 */
export function perturbExpression(
  expression: Expression,
  operands: readonly number[],
  random: Random,
): Expression {
  function changesOf(node: Expression): Expression[] {
    if (typeof node === "number") {
      const [left, right] = random.shuffled([node, random.pick(operands)]);
      const others = operands.filter((value) => value !== node);
      return [{ op: random.pick(OPERATORS), left, right }, ...others.length > 0 ? [random.pick(others)] : []];
    }
    const { op, left, right } = node;
    return [
      { op: random.pick(OPERATORS.filter((other) => other !== op)), left, right },
      { op, left: right, right: left },
      ...typeof left === "number" ? [right] : [],
      ...typeof right === "number" ? [left] : [],
    ];
  }
  const place = random.integer(0, sizeOf(expression) - 1);
  return changedAt(expression, place, (node) => random.pick(changesOf(node)));
}
