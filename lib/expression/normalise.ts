/** Equation normalisation (Wang et al. 2018): one form for expressions that differ only in order and brackets. */
import { leavesOf, sameExpression } from "./compare.ts";
import type { Expression, Operator } from "./tree.ts";

/** An operator and its inverse. */
type Family = readonly [direct: Operator, inverse: Operator];

const FAMILIES: readonly Family[] = [["+", "-"], ["*", "/"]];

/** A term of a sum or a factor of a product. It is inverted if it is subtracted or divides. */
interface Term {
  readonly node: Expression;
  readonly isInverted: boolean;
}

/** Removes the brackets: a − (b − c) has the terms a, −b and c. */
function termsOf(node: Expression, family: Family, isInverted: boolean): Term[] {
  if (typeof node === "number" || !family.includes(node.op)) return [{ node, isInverted }];
  const flips = node.op === family[1];
  return [...termsOf(node.left, family, isInverted), ...termsOf(node.right, family, isInverted !== flips)];
}

/** Drops each term that meets its own inverse, as long as a direct term is left to lead. */
function cancelled(terms: readonly Term[], mayCancel: (node: Expression) => boolean): Term[] {
  const direct = terms.filter(({ isInverted }) => !isInverted);
  const inverted: Term[] = [];
  for (const term of terms.filter(({ isInverted }) => isInverted)) {
    const twin = direct.findIndex(({ node }) => sameExpression(node, term.node));
    if (twin >= 0 && direct.length > 1 && mayCancel(term.node)) direct.splice(twin, 1);
    else inverted.push(term);
  }
  return [...direct, ...inverted];
}

/**
 * The shortest form that dropping brackets and cancelling give, with the quantities as near as may be to their
 * order in the text, and constants last. `quantities` are the text's values, in order.
 *
 * ```ts
 * normaliseExpression({ op: "+", left: 5, right: { op: "-", left: 9, right: 2 } }, [9, 2, 5]); // 9-2+5
 * ```
 */
export function normaliseExpression(expression: Expression, quantities: readonly number[]): Expression {
  const placeOf = (value: number): number =>
    quantities.includes(value) ? quantities.indexOf(value) : Infinity;
  // Equal values at two places of the text are two quantities, which cancel only by chance.
  const isUnique = (value: number): boolean => quantities.indexOf(value) === quantities.lastIndexOf(value);

  /** By their quantities' places, then direct terms first, then in an order that is arbitrary but fixed. */
  function inTextOrder(a: Term, b: Term): number {
    const [first, second] = [a, b].map(({ node }) => Math.min(...leavesOf(node).map(placeOf)));
    if (first !== second) return first - second;
    if (a.isInverted !== b.isInverted) return a.isInverted ? 1 : -1;
    const [x, y] = [a, b].map(({ node }) => JSON.stringify(node));
    return Number(x > y) - Number(x < y);
  }

  function normalise(node: Expression): Expression {
    if (typeof node === "number") return node;
    const whole = { op: node.op, left: normalise(node.left), right: normalise(node.right) };
    const family = FAMILIES.find((operators) => operators.includes(node.op));
    if (!family) return whole;
    const terms = cancelled(termsOf(whole, family, false), (term) => leavesOf(term).every(isUnique));
    terms.sort(inTextOrder);
    const [leader] = terms.splice(terms.findIndex(({ isInverted }) => !isInverted), 1);
    let result = leader.node;
    for (const term of terms) {
      result = { op: family[Number(term.isInverted)], left: result, right: term.node };
    }
    return result;
  }

  return normalise(expression);
}
