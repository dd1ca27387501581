/** What kind of mistake a wrong prediction makes. */
import type { Problem } from "../../data/problem.ts";
import { leavesOf } from "../../expression/compare.ts";
import { parseExpression } from "../../expression/parse.ts";
import { matchOf } from "../probes/match.ts";
import type { Attempt } from "./predictions/attempts.ts";

export type ErrorKind =
  | "no answer"
  /** There is no expression on one side to tell more by. */
  | "wrong answer"
  | "swapped operands"
  /** The gold expression's numbers, put together in another way. */
  | "wrong operators"
  | "missing numbers"
  | "extra numbers"
  | "other numbers";

/** Null for a right prediction. */
export function errorKindOf(attempt: Attempt, problem: Problem | undefined): ErrorKind | null {
  if (attempt.correct) return null;
  if (attempt.answer === null) return "no answer";
  if (attempt.expression === "" || !problem || problem.expression === null) return "wrong answer";
  if (matchOf(attempt, problem) === "swapped") return "swapped operands";
  const [used, needed] = [parseExpression(attempt.expression), problem.expression].map((tree) =>
    new Set(leavesOf(tree))
  );
  const [hasAll, hasOnly] = [needed.isSubsetOf(used), used.isSubsetOf(needed)];
  if (hasAll) return hasOnly ? "wrong operators" : "extra numbers";
  return hasOnly ? "missing numbers" : "other numbers";
}
