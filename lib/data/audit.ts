/** What a dataset holds, and what is wrong with it. */
import { sizeOf } from "../expression/compare.ts";
import { printExpression, shapeOf } from "../expression/print.ts";
import { languagesOf } from "./language.ts";
import type { Language, Problem } from "./problem.ts";
import { checkProblems } from "./statement.ts";
import { chooseConstants, targetOf, usesRepeatedNumber } from "./target.ts";

export interface Spread {
  readonly mean: number;
  readonly p99: number;
  readonly max: number;
}

export interface Audit {
  readonly problems: number;
  /** Records whose equation is malformed or misses its answer. */
  readonly rejected: { readonly id: string; readonly reason: string }[];
  /** Texts that may have been misread. */
  readonly warnings: { readonly id: string; readonly reason: string }[];
  /** Sound records whose solution is no expression, such as a system of equations. They are scored. */
  readonly unsupported: { readonly id: string; readonly reason: string }[];
  /** How many other sound records have no equation. They can be solved, and scored if they have an answer. */
  readonly withoutEquation: number;
  /** The constants that a model would have if it trained on all of the problems. */
  readonly constants: number[];
  /** The ids of sound records that need some other constant. */
  readonly inexpressible: string[];
  /** How many equations use a number that their text repeats. */
  readonly repeatedNumbers: number;
  /** How many records repeat an earlier one's text. */
  readonly duplicates: number;
  readonly languages: Language[];
  readonly characters: Spread;
  readonly quantities: Spread;
  readonly nodes: Spread;
  /** The ten commonest expression shapes, such as `(n+n)*n`. */
  readonly shapes: { readonly shape: string; readonly problems: number }[];
}

function spreadOf(values: readonly number[]): Spread {
  if (values.length === 0) return { mean: 0, p99: 0, max: 0 };
  const sorted = Float64Array.from(values).sort();
  const mean = sorted.reduce((sum, value) => sum + value) / sorted.length;
  return { mean, p99: sorted[Math.ceil(0.99 * sorted.length) - 1], max: sorted[sorted.length - 1] };
}

/** Counts and checks the problems. It changes and drops nothing. */
export function audit(problems: readonly Problem[]): Audit {
  checkProblems("audit", problems);
  const constants = chooseConstants(problems);
  const expressions = problems.flatMap(({ expression }) => expression === null ? [] : [expression]);
  const shapes = [...Map.groupBy(expressions, shapeOf)].map(([shape, { length }]) => ({
    shape,
    problems: length,
  }));
  return {
    problems: problems.length,
    rejected: problems.flatMap(({ id, rejection }) => rejection === null ? [] : [{ id, reason: rejection }]),
    warnings: problems.flatMap(({ id, warnings = [] }) => warnings.map((reason) => ({ id, reason }))),
    unsupported: problems.flatMap(({ id, unsupported }) => unsupported ? [{ id, reason: unsupported }] : []),
    withoutEquation:
      problems.filter((p) => p.expression === null && p.rejection === null && !p.unsupported).length,
    constants,
    inexpressible: problems.filter((p) => p.expression !== null && targetOf(p, constants) === null).map((p) =>
      p.id
    ),
    repeatedNumbers: problems.filter(usesRepeatedNumber).length,
    duplicates: problems.length - new Set(problems.map(({ text }) => text)).size,
    languages: languagesOf(problems),
    characters: spreadOf(problems.map(({ text }) => text.length)),
    quantities: spreadOf(problems.map(({ quantities }) => quantities.length)),
    nodes: spreadOf(expressions.map(sizeOf)),
    shapes: shapes.sort((a, b) => b.problems - a.problems).slice(0, 10),
  };
}

/** One line of an export. */
export interface ExportRow {
  readonly id: string;
  readonly text: string;
  /** `start` is given only where the same characters also stand earlier, after the previous quantity. */
  readonly quantities: { readonly text: string; readonly value: number; readonly start?: number }[];
  readonly expression: string | null;
  readonly answer: number | null;
  readonly roundedAnswer?: number;
  readonly rejection?: string;
  readonly unsupported?: string;
  readonly tags?: Problem["tags"];
}

export function exportRow(problem: Problem): ExportRow {
  const { id, text, quantities, expression, answer, roundedAnswer, rejection, unsupported, tags } = problem;
  return {
    id,
    text,
    quantities: quantities.map(({ text: written, value, start }, i) => {
      const isFirst = text.indexOf(written, quantities[i - 1]?.end) === start;
      return isFirst ? { text: written, value } : { text: written, value, start };
    }),
    expression: expression === null ? null : printExpression(expression),
    answer,
    ...roundedAnswer !== undefined && { roundedAnswer },
    ...rejection !== null && { rejection },
    ...unsupported && { unsupported },
    ...tags && { tags },
  };
}

/** The problems as JSON Lines, which `loadProblems` reads back to the same problems. */
export function toJsonLines(problems: readonly Problem[]): string {
  return problems.map((problem) => `${JSON.stringify(exportRow(problem))}\n`).join("");
}
