/** The answer check: it orders a beam by how likely each value is, and by how plausible. */
import { type AnswerCounts, evidenceFor } from "../data/answer_kinds.ts";
import type { Statement } from "../data/problem.ts";
import { sameAnswer } from "../expression/compare.ts";
import { evaluateExpression } from "../expression/evaluate.ts";
import type { Candidate } from "./predict.ts";

/** Expressions of one value pool their probability, and stay together in their order. The best value comes first. */
export function checkedOrder(
  beam: readonly Candidate[],
  statement: Statement,
  counts: AnswerCounts,
): Candidate[] {
  const evidence = evidenceFor(counts, statement);
  const pools: { value: number | null; members: Candidate[] }[] = [];
  for (const candidate of beam) {
    const value = evaluateExpression(candidate.expression);
    const pool = pools.find((other) => sameAnswer(other.value, value));
    if (pool) pool.members.push(candidate);
    else pools.push({ value, members: [candidate] });
  }
  return pools
    .map(({ value, members }) => {
      const probability = members.reduce((sum, one) => sum + Math.exp(one.merit ?? one.logProbability), 0);
      return { members, score: Math.log(probability) + evidence(value) };
    })
    .sort((a, b) => b.score - a.score || 0)
    .flatMap(({ members }) => members);
}
