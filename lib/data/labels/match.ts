/** Rewrites an expression, keeping its value, so that it uses the text's quantities where it spelt them otherwise. */
import { leavesOf, sameAnswer } from "../../expression/compare.ts";
import { evaluateExpression } from "../../expression/evaluate.ts";
import { scaled } from "../../expression/lexer.ts";
import type { Expression } from "../../expression/tree.ts";
import type { Quantity } from "../problem.ts";

/** One factor of a product or quotient. */
interface Factor {
  readonly node: Expression;
  readonly divides: boolean;
}

function factorsOf(node: Expression, divides = false): Factor[] {
  if (typeof node === "number" || (node.op !== "*" && node.op !== "/")) return [{ node, divides }];
  return [...factorsOf(node.left, divides), ...factorsOf(node.right, divides !== (node.op === "/"))];
}

function productOf(factors: readonly Factor[]): Expression {
  const first = factors.find(({ divides }) => !divides);
  return factors.filter((factor) => factor !== first).reduce<Expression>(
    (left, { node, divides }) => ({ op: divides ? "/" : "*", left, right: node }),
    first?.node ?? 1,
  );
}

class Matcher {
  constructor(private readonly quantities: readonly Quantity[]) {}

  #holds(value: number): boolean {
    return this.quantities.some((quantity) => quantity.value === value);
  }

  /** A hundredth of `15` or of `100-15`, where the text holds `15%`. Null for anything else. */
  #hundredth(node: Expression, inSum = false): Expression | null {
    if (typeof node === "number") {
      if (node === 100 && inSum) return 1;
      const value = scaled(String(node), -2);
      const isPercentage = this.quantities.some((q) => q.value === value && /[%％]|cent|百分/i.test(q.text));
      return isPercentage && !this.#holds(node) ? value : null;
    }
    if (node.op !== "+" && node.op !== "-") return null;
    const [left, right] = [node.left, node.right].map((side) => this.#hundredth(side, true));
    return left === null || right === null ? null : { op: node.op, left, right };
  }

  /** The product without the `/100` or `*0.01` that goes with each whole percentage, or null if it has none. */
  #withPercentages(product: Expression): Expression | null {
    const factors = factorsOf(product);
    const count = factors.length;
    for (const factor of [...factors]) {
      const share = this.#hundredth(factor.node);
      const scale = factors.findLastIndex(({ node, divides }) =>
        divides === factor.divides ? node === 0.01 && !this.#holds(node) : node === 100
      );
      if (share === null || scale < 0) continue;
      factors[factors.indexOf(factor)] = { node: share, divides: factor.divides };
      factors.splice(scale, 1);
    }
    return factors.length < count ? productOf(factors) : null;
  }

  match(node: Expression): Expression {
    // The 1 of `1-1%` is a constant.
    const share = node === 1 || node === 2 || node === 100 ? null : this.#hundredth(node);
    if (share !== null) return { op: "*", left: share, right: 100 };
    if (typeof node === "number") return node;
    const cancelled = this.#withPercentages(node);
    if (cancelled !== null) return this.match(cancelled);
    const { op, left, right } = node;
    if (op === "/" && typeof right === "number" && !this.#holds(right)) {
      const isFraction = (value: number): boolean =>
        this.quantities.some((q) => q.value === value && !/^[\d.,]+$/.test(q.text));
      if (typeof left === "number" && isFraction(left / right)) return left / right;
      const isHalved = right === 2 && this.quantities.some((q) => q.value === 0.5 && /half|半/i.test(q.text));
      if (isHalved) return { op: "*", left: this.match(left), right: 0.5 };
    }
    return { op, left: this.match(left), right: this.match(right) };
  }
}

/** `25*360/100` becomes `0.25*360` where the text holds `25%`, and `46/2` becomes `46*0.5` where it holds `half`. */
export function matched(expression: Expression, quantities: readonly Quantity[]): Expression {
  // The constant 1 is no quantity in disguise, and is often all that the text lacks.
  const isKnown = (leaf: number): boolean => leaf === 1 || quantities.some(({ value }) => value === leaf);
  if (leavesOf(expression).every(isKnown) || quantities.every(({ text }) => /^[\d.]+$/.test(text))) {
    return expression;
  }
  const result = new Matcher(quantities).match(expression);
  return sameAnswer(evaluateExpression(result), evaluateExpression(expression)) ? result : expression;
}
