/**
 * What right and wrong answers look like in a dataset, for the answer check. A wrong expression tends to have an
 * odd value: a negative count, or a decimal that never ends. This is our addition to the paper.
 */
import { sameAnswer } from "../expression/compare.ts";
import { evaluateExpression } from "../expression/evaluate.ts";
import { perturbExpression } from "../expression/perturb.ts";
import { Random } from "../support/random.ts";
import type { Problem, Statement } from "./problem.ts";
import { kindOfQuestion, type QuestionKind, questionOf } from "./question.ts";

const VALUE_KINDS = ["none", "negative", "zero", "whole", "decimal", "fraction", "other"] as const;
export type ValueKind = typeof VALUE_KINDS[number];

/** The largest denominator of a small fraction. */
const DENOMINATOR = 30;

const isWhole = (value: number): boolean => Math.abs(value - Math.round(value)) < 1e-7;

/** A `decimal` has at most two places. */
export function kindOfValue(value: number | null): ValueKind {
  if (value === null) return "none";
  if (Math.abs(value) < 1e-9) return "zero";
  if (value < 0) return "negative";
  if (isWhole(value)) return "whole";
  if (isWhole(100 * value)) return "decimal";
  for (let denominator = 3; denominator <= DENOMINATOR; denominator++) {
    if (isWhole(denominator * value)) return "fraction";
  }
  return "other";
}

type Tally = Partial<Record<ValueKind, number>>;

/** How often each kind of value is a right answer and a wrong one, for each kind of question. */
export type AnswerCounts = Partial<Record<QuestionKind, { right: Tally; wrong: Tally }>>;

const NEAR_MISSES = 4;

/** The right answers are the training problems' own. The wrong ones come from near misses of their expressions. */
export function countAnswers(train: readonly Problem[]): AnswerCounts {
  const counts: AnswerCounts = {};
  const random = new Random("near misses");
  const count = (tally: Tally, value: number | null): void => {
    const kind = kindOfValue(value);
    tally[kind] = (tally[kind] ?? 0) + 1;
  };
  for (const problem of train) {
    const { expression, answer, quantities } = problem;
    if (expression === null || quantities.length === 0) continue;
    const { right, wrong } = counts[kindOfQuestion(questionOf(problem))] ??= { right: {}, wrong: {} };
    count(right, answer);
    const operands = quantities.map(({ value }) => value);
    for (let i = 0; i < NEAR_MISSES; i++) {
      const value = evaluateExpression(perturbExpression(expression, operands, random));
      if (!sameAnswer(value, answer)) count(wrong, value);
    }
  }
  return counts;
}

/** With one added to every count, so that no kind is impossible. */
function shareOf(tally: Tally, kind: ValueKind): number {
  const total = Object.values(tally).reduce((sum, count) => sum + count, VALUE_KINDS.length);
  return ((tally[kind] ?? 0) + 1) / total;
}

/** For a value: log P(its kind | right, the question's kind) − log P(its kind | wrong, the question's kind) */
export function evidenceFor(counts: AnswerCounts, statement: Statement): (value: number | null) => number {
  const { right = {}, wrong = {} } = counts[kindOfQuestion(questionOf(statement))] ?? {};
  return (value) => {
    const kind = kindOfValue(value);
    // An expression with no value is never right, however few were seen.
    return kind === "none" ? -Infinity : Math.log(shareOf(right, kind) / shareOf(wrong, kind));
  };
}
