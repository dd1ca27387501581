import type { Expression, Operator } from "./tree.ts";

const PRECEDENCE: Readonly<Record<Operator, number>> = { "+": 1, "-": 1, "*": 2, "/": 2, "^": 3 };

/** `needs` is the least precedence that can stand here without brackets; `leads`, whether a sign can. */
function print(node: Expression, needs: number, leads: boolean, leaf: (value: number) => string): string {
  if (typeof node === "number") {
    const text = leaf(node);
    return text.startsWith("-") && (!leads || needs > PRECEDENCE["^"]) ? `(${text})` : text;
  }
  const own = PRECEDENCE[node.op];
  const bracketed = own < needs;
  const groupsRight = node.op === "^";
  const left = print(node.left, groupsRight ? own + 1 : own, leads || bracketed, leaf);
  const right = print(node.right, groupsRight ? own : own + 1, false, leaf);
  return bracketed ? `(${left}${node.op}${right})` : `${left}${node.op}${right}`;
}

/**
 * Infix, with only the brackets that keep the tree. `parseExpression` gives it back exactly.
 *
 * ```ts
 * printExpression({ op: "*", left: { op: "-", left: 11, right: 1 }, right: 2 }); // "(11-1)*2"
 * ```
 */
export function printExpression(expression: Expression): string {
  return print(expression, 0, true, String);
}

/** The expression with `n` for every number, such as `(n-n)*n`. */
export function shapeOf(expression: Expression): string {
  return print(expression, 0, true, () => "n");
}
