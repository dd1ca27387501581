/** Solutions in several steps, joined into one expression. */
import { leavesOf, sameAnswer, sizeOf } from "../../expression/compare.ts";
import { evaluateExpression } from "../../expression/evaluate.ts";
import { MAX_EXPRESSION_LENGTH, plainArithmetic } from "../../expression/lexer.ts";
import type { ParseOptions } from "../../expression/parse.ts";
import type { Expression } from "../../expression/tree.ts";
import { InputError } from "../../support/errors.ts";
import type { Statement } from "../problem.ts";
import { claimedFigure, comesTo, type Figure } from "./answer.ts";
import { attempt, readArithmetic, type Working } from "./arithmetic.ts";

/** A step may use an earlier one twice, so the joined expression could double with each. */
const MAX_NODES = 201;
const ANNOTATED = /<<([^<>]*)>>/g;
const UNIT = /(?<=\d)(?: [a-z]{2,}(?:\/[a-z]+)?){1,3}(?= [-+*/x=] )/gi;
const INLINE = /(?<![\w.,)])[\d(.][-+*/x÷()\d.% ]{2,200}= ?-?\d+(?:\.\d+)?(?:\/\d+|%)?/g;

function resultOf({ expression, claims }: Working): number | null {
  return claims.at(-1) ?? evaluateExpression(expression);
}

/** The last step, with the working of earlier steps in the place of their results. */
export function joined(steps: readonly Working[], { quantities }: Statement): Working {
  const earlier: { result: number | null; expression: Expression; isUsed: boolean }[] = [];
  const expand = (node: Expression): Expression => {
    if (typeof node !== "number") return { op: node.op, left: expand(node.left), right: expand(node.right) };
    const sources = earlier.filter(({ result }) => sameAnswer(result, node));
    // A number that the text holds too is a result only while that result is still waiting to be used.
    const isGiven = quantities.some(({ value }) => value === node);
    const source = sources.findLast(({ isUsed }) => !isUsed) ?? (isGiven ? undefined : sources.at(-1));
    if (!source) return node;
    source.isUsed = true;
    return source.expression;
  };
  for (const step of steps) {
    const expression = expand(step.expression);
    if (sizeOf(expression) > MAX_NODES) throw new InputError(`Its steps make over ${MAX_NODES} nodes.`);
    earlier.push({ result: resultOf(step), expression, isUsed: false });
  }
  return { expression: earlier.at(-1)!.expression, claims: steps.at(-1)!.claims };
}

export function isAnnotated(solution: string): boolean {
  return solution.search(ANNOTATED) >= 0;
}

/** The sums in a line of prose. `4/20 x 100% = 20%` counts in per cent. */
function sumsIn(line: string): string[] {
  const bare = line.replace(UNIT, "").replace(/100%( ?= ?[\d.]+)%/, "100$1");
  return bare.match(INLINE) ?? [];
}

function isTrue({ expression, claims }: Working): boolean {
  const value = evaluateExpression(expression);
  return value !== null && claims.every((claim) => comesTo(value, claimedFigure(claim)));
}

/**
 * The expression by which a worked solution reaches one of `figures`, or null. Its steps are GSM8K's `<<3*4=12>>`,
 * and sums in its prose. With no `<<…>>` to go by, it has to use the text's numbers alone.
 */
export function workedExpression(
  solution: string,
  figures: readonly Figure[],
  statement: Statement,
  options: ParseOptions,
): Expression | null {
  const written = plainArithmetic(solution.slice(0, MAX_EXPRESSION_LENGTH)).split("\n").flatMap((line) =>
    isAnnotated(line) ? [...line.matchAll(ANNOTATED)].map(([, step]) => step) : sumsIn(line)
  );
  const steps = written.map((step) => attempt(() => readArithmetic(step, options)))
    .filter((step): step is Working => !(step instanceof InputError))
    .filter((step) => typeof step.expression !== "number" && isTrue(step));
  const last = steps.findLastIndex((step) => figures.some((figure) => comesTo(resultOf(step)!, figure)));
  const working = last < 0 ? null : attempt(() => joined(steps.slice(0, last + 1), statement));
  if (working === null || working instanceof InputError) return null;
  const isGiven = (leaf: number): boolean => statement.quantities.some(({ value }) => value === leaf);
  return isAnnotated(solution) || leavesOf(working.expression).every(isGiven) ? working.expression : null;
}
