/** An equation in any of the field's notations, as one expression. */
import { plainArithmetic } from "../../expression/lexer.ts";
import type { ParseOptions } from "../../expression/parse.ts";
import { InputError } from "../../support/errors.ts";
import type { Statement } from "../problem.ts";
import { hasRemainder } from "./answer.ts";
import { attempt, readArithmetic, type Working } from "./arithmetic.ts";
import { formulaAsArithmetic, isFormula } from "./formula.ts";
import { parsePrefix } from "./prefix.ts";
import { joined } from "./steps.ts";
import { solved, unknownsIn } from "./unknown.ts";
import { REASONS, Unsupported } from "./unsupported.ts";

/** ASDiv's `x:The number of pens`, and its units, as in `25 (cent/quarter)`. */
const DEFINITION = /^[a-z]\w{0,2} ?: ?[a-z]{2}[^=]*$/i;
const BRACKETED_UNIT = /(?<=[\d)]) ?\([a-z]{2}[a-z/. ]*\)|(?<=[\d)]) \([gml](?:\/[a-z]+)?\)/gi;
const PROPORTION = /^([\d.]+):([\d.]+)=([\d.]+):([\d.]+)$/;

function partsOf(equation: string): string[] {
  const parts = equation.replace(BRACKETED_UNIT, "").replace(/^\{|\}$/g, "")
    .split(/[;\n]|(?<==[^,]*)(?:,| and )(?=[^,]*=)/);
  return parts.map((part) => part.trim()).filter((part) => part !== "" && !DEFINITION.test(part));
}

/** Steps such as `a=3*4; b=a+5` with each name replaced by what it stands for. */
function withoutNames(parts: readonly string[]): string[] {
  const named = new Map<string, string>();
  return parts.map((part) => {
    const [, name, value] = part.match(/^([a-z]\w*) ?=([^=]+)/i) ?? [];
    if (!name) return part;
    const filled = value.replace(/\b[a-z]\w*/gi, (word) => named.get(word) ?? word);
    if (unknownsIn(filled).length > 0 || filled.length > 400) return part;
    named.set(name, `(${filled})`);
    return filled + part.slice(part.indexOf(value) + value.length);
  });
}

/** In `4:12=24:72` the unknown is written as its value: the one term that the text lacks. */
function withUnknownTerm(part: string, { quantities }: Statement): string {
  const terms = part.replaceAll(" ", "").match(PROPORTION)?.slice(1) ?? [];
  const marked = terms.map((term) => quantities.some(({ value }) => value === Number(term)) ? term : "?");
  return marked.filter((term) => term === "?").length === 1
    ? `${marked[0]}÷${marked[1]}=${marked[2]}÷${marked[3]}`
    : part;
}

/** Whether the letters of an equation are unknowns, and not the result's name or a unit as in `x = 3*4 m`. */
function isAlgebra(part: string, options: ParseOptions): boolean {
  if (part.split("=").length !== 2 || unknownsIn(part).length === 0) return false;
  const hasProduct = /[\d)] ?x ?(?:[-+(]|=(?!\s*$))|^[\d.]+[a-z] ?=|^[\d.]+ ?= ?[\d.]+[a-z]$/i.test(part);
  return hasProduct && !/\d x \(/i.test(part) ||
    attempt(() => readArithmetic(part, options)) instanceof InputError;
}

/** Reads arithmetic, steps, prefix, a formula or an equation to solve. Throws `Unsupported` for a system, say. */
export function readEquation(equation: string, statement: Statement, options: ParseOptions): Working {
  if (isFormula(equation)) return readArithmetic(formulaAsArithmetic(equation), options);
  const prefix = /^[-+*/^] /.test(equation) ? parsePrefix(equation.replace(/[[\]]/g, ""), []) : null;
  if (prefix !== null) return { expression: prefix, claims: [] };

  const written = partsOf(plainArithmetic(equation));
  if (written.some((part) => /[/÷].*=/.test(part) && hasRemainder(part.split("=").at(-1)!))) {
    throw new Unsupported(REASONS.remainder);
  }
  const parts = (written.length > 1 ? withoutNames(written) : written).map((part) =>
    withUnknownTerm(part, statement)
  );
  const algebra = parts.filter((part) => isAlgebra(part, options));
  const unknowns = new Set(algebra.flatMap(unknownsIn));
  const areLetters = [...unknowns].every((name) => /^[a-z]\d?$/i.test(name));
  if (unknowns.size > 1 && (algebra.length > 1 || areLetters)) throw new Unsupported(REASONS.system);
  const steps = (parts.length > 0 ? parts : [equation]).map((part) => {
    // `3 kg + 4 kg = 7` has units, and no unknown.
    if (!algebra.includes(part) || unknowns.size > 1 || /\d ?[a-z]{2}/i.test(part)) {
      return readArithmetic(part, options);
    }
    const [left, right] = part.split("=");
    return { expression: solved(left, right, options), claims: [] };
  });
  return steps.length === 1 ? steps[0] : joined(steps, statement);
}
