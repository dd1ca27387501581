/** A dataset's problem as a user would type it, and as `solve` would then read it. */
import { sameAnswer } from "../expression/compare.ts";
import { evaluateExpression } from "../expression/evaluate.ts";
import type { Expression } from "../expression/tree.ts";
import type { Problem } from "./problem.ts";
import { throughLatex } from "./reading/latex.ts";
import { typedQuantities } from "./reading/typed.ts";

/** The English benchmarks put spaces around marks: `did n't cost $ 5 .` */
export function withMarksJoined(text: string): string {
  return text.replaceAll(" ’ s ", "’s ").replace(/ (?=[.,?!;%](?: |$)|(?:['’]s|n't) )|(?<=\$) (?=\d)/g, "");
}

function withLeaves(node: Expression, change: (leaf: number) => number): Expression {
  if (typeof node === "number") return change(node);
  return { op: node.op, left: withLeaves(node.left, change), right: withLeaves(node.right, change) };
}

/**
 * Where a number is now read with its unit, as `3万` or `2 dozen` may be, the gold expression follows it if that
 * keeps its value.
 */
export function retyped(problem: Problem): Problem {
  const text = withMarksJoined(problem.text);
  const { quantities } = throughLatex(text, typedQuantities);
  const { expression } = problem;
  const followed = expression === null ? null : withLeaves(expression, (leaf) => {
    const before = problem.quantities.find(({ value }) => value === leaf);
    if (!before || quantities.some(({ value }) => value === leaf)) return leaf;
    return quantities.find((now) => now.text.startsWith(before.text))?.value ?? leaf;
  });
  const isSame = followed !== null &&
    sameAnswer(evaluateExpression(followed), evaluateExpression(expression!));
  return { ...problem, text, quantities, expression: isSame ? followed : expression };
}
