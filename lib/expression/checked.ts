/** The expression functions as the public API has them. Each takes a text too, and says so when given neither. */
import { checkList, hasKeys, wrongArgument } from "../support/arguments.ts";
import { Random } from "../support/random.ts";
import { sameExpression as same } from "./compare.ts";
import { areEquivalent as equivalent } from "./equivalence.ts";
import { evaluateExpression as evaluate } from "./evaluate.ts";
import { parseExpression } from "./parse.ts";
import { perturbExpression as perturb } from "./perturb.ts";
import { printExpression as print } from "./print.ts";
import type { Expression } from "./tree.ts";

type Given = Expression | string;

export function expressionOf(call: string, given: unknown): Expression {
  if (typeof given === "string") return parseExpression(given);
  if (typeof given === "number" || hasKeys(given, "op", "left", "right")) return given as Expression;
  throw wrongArgument(call, 'an expression, such as "(5+3)*65" or a problem\'s `expression`', given);
}

/** The expression's value, or null if it has none, as after a division by zero. */
export function evaluateExpression(expression: Given): number | null {
  return evaluate(expressionOf("evaluateExpression", expression));
}

/** Infix, with only the brackets that are needed to read the same tree back. */
export function printExpression(expression: Given): string {
  return print(expressionOf("printExpression", expression));
}

/** Whether two trees are the same. `2+3` is not `3+2`. */
export function sameExpression(a: Given, b: Given): boolean {
  return same(expressionOf("sameExpression", a), expressionOf("sameExpression", b));
}

/** Whether two expressions agree whatever values these quantities take. Other numbers are constants. */
export function areEquivalent(a: Given, b: Given, quantities: readonly number[]): boolean {
  checkList("areEquivalent", quantities, "the quantities' values, after the two expressions");
  return equivalent(expressionOf("areEquivalent", a), expressionOf("areEquivalent", b), quantities);
}

/** One random change at one random node. New leaves are drawn from `operands`. */
export function perturbExpression(
  expression: Given,
  operands: readonly number[],
  random: Random,
): Expression {
  checkList("perturbExpression", operands, "numbers after the expression");
  if (!(random instanceof Random)) {
    throw wrongArgument("perturbExpression", "a Random last, such as new Random(1)", random);
  }
  return perturb(expressionOf("perturbExpression", expression), operands, random);
}
