/** An equation in one unknown, rearranged into the expression that gives it: `4x+6=42` becomes `(42-6)/4`. */
import { leavesOf } from "../../expression/compare.ts";
import { evaluateExpression } from "../../expression/evaluate.ts";
import { parseExpression, type ParseOptions } from "../../expression/parse.ts";
import type { Expression, Operator } from "../../expression/tree.ts";
import { REASONS, Unsupported } from "./unsupported.ts";

/** A number that no problem holds. It stands for the unknown, so that the sides parse as arithmetic. */
const UNKNOWN = 1.2345678912345e-271;
const NAME = /(?<!\d\.?)e\w*|(?!e[-+]?\d)[a-z]\w*|[?□△○]|\(\s*\)/gi;

/** The distinct names in an equation. An `x` between two numbers is a times sign. */
export function unknownsIn(equation: string): string[] {
  return [...new Set(withTimesSigns(equation).match(NAME))];
}

function withTimesSigns(equation: string): string {
  return equation.replace(/(?<=[\d)%] ?)x(?= ?[\d.])|(?<=[\d)%] )x(?= \()/gi, "*");
}

function node(op: Operator, left: Expression, right: Expression): Expression {
  return { op, left, right };
}

function uses(expression: Expression): number {
  return leavesOf(expression).filter((leaf) => leaf === UNKNOWN).length;
}

/** Undoes each operation around an unknown that `side` holds once. */
function isolated(side: Expression, value: Expression): Expression {
  if (typeof side === "number") return value;
  const { op, left, right } = side;
  if (uses(left) > 0) {
    if (op === "^") return isolated(left, node("^", value, node("/", 1, right)));
    const inverse = ({ "+": "-", "-": "+", "*": "/", "/": "*" } as const)[op];
    return isolated(left, value === 0 && op === "-" ? right : node(inverse, value, right));
  }
  if (op === "^") throw new Unsupported(REASONS.nonlinear);
  if (op === "-" && value === 0) return isolated(right, left);
  return isolated(
    right,
    op === "+" || op === "*" ? node(op === "+" ? "-" : "/", value, left) : node(op, left, value),
  );
}

/** One summand of a linear side: `size`, or `size` times the unknown. */
interface Term {
  readonly size: Expression;
  readonly isNegative: boolean;
  readonly hasUnknown: boolean;
}

function negated(terms: readonly Term[]): Term[] {
  return terms.map((term) => ({ ...term, isNegative: !term.isNegative }));
}

function termsOf(side: Expression): Term[] {
  if (side === 0) return [];
  if (side === UNKNOWN) return [{ size: 1, isNegative: false, hasUnknown: true }];
  if (typeof side === "number" || uses(side) === 0) {
    return [{ size: side, isNegative: false, hasUnknown: false }];
  }
  const { op, left, right } = side;
  if (op === "+") return [...termsOf(left), ...termsOf(right)];
  if (op === "-") return [...termsOf(left), ...negated(termsOf(right))];
  const [varying, factor] = op === "*" && uses(left) === 0 ? [right, left] : [left, right];
  if (op === "^" || uses(factor) > 0) throw new Unsupported(REASONS.nonlinear);
  return termsOf(varying).map((term) => ({
    ...term,
    size: op === "*" && term.size === 1 ? factor : node(op, term.size, factor),
  }));
}

function sumOf(terms: readonly Term[]): Expression {
  const { added = [], taken = [] } = Object.groupBy(terms, (term) => term.isNegative ? "taken" : "added");
  const [first = 0, ...others] = added.map(({ size }) => size);
  const sum = others.reduce<Expression>((sum, size) => node("+", sum, size), first);
  return taken.reduce<Expression>((sum, { size }) => node("-", sum, size), sum);
}

/** Gathers the terms of an equation that is linear once a side's divisor is multiplied out. */
function gathered(left: Expression, right: Expression): Expression {
  for (const [side, other] of [[left, right], [right, left]]) {
    if (typeof side !== "number" && side.op === "/" && uses(side.right) > 0) {
      const isQuotient = typeof other !== "number" && other.op === "/";
      return isQuotient
        ? gathered(node("*", side.left, other.right), node("*", other.left, side.right))
        : gathered(side.left, node("*", other, side.right));
    }
  }
  const terms = [...termsOf(left), ...negated(termsOf(right))];
  const factors = terms.filter((term) => term.hasUnknown);
  const rest = terms.filter((term) => !term.hasUnknown);
  return (evaluateExpression(sumOf(factors)) ?? 0) < 0
    ? node("/", sumOf(rest), sumOf(negated(factors)))
    : node("/", sumOf(negated(rest)), sumOf(factors));
}

/** The expression for the one unknown of `left = right`. Products may be written without a sign: `2(x+3)`. */
export function solved(left: string, right: string, options: ParseOptions): Expression {
  const [first, second] = [left, right].map((side) => {
    const marked = withTimesSigns(side).replace(NAME, "@");
    const explicit = marked.replace(/(?<=[\d)\]%@]) ?(?=@|\((?!\d+\/\d+\)))/g, "*");
    return parseExpression(explicit.replaceAll("@", `[${UNKNOWN}]`), options);
  });
  if (uses(first) + uses(second) > 1) return gathered(first, second);
  return uses(first) > 0 ? isolated(first, second) : isolated(second, first);
}
