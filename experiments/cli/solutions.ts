/** Solving many problems without losing any, and what `solve` prints. */
import type { ProblemFile } from "../../lib/data/files/read.ts";
import type { Problem } from "../../lib/data/problem.ts";
import { asReadBy } from "../../lib/data/statement.ts";
import { InputError } from "../../lib/support/errors.ts";
import type { Answer, Solution, Solver } from "../../lib/solving/solver.ts";
import type { Models } from "./models.ts";
import { aligned } from "./output.ts";

export type Solved = Solution & { preset: string };

/** It has a solution's keys too, so that a script can treat the two alike. */
export interface Refused extends Pick<Solution, "quantities"> {
  source: null;
  subnetwork: null;
  agree: null;
  error: string;
}

function refusal({ quantities }: Problem, error: unknown): Refused {
  if (!(error instanceof InputError)) throw error;
  const read = quantities.map(({ text, value }) => ({ text, value }));
  return { quantities: read, source: null, subnetwork: null, agree: null, error: error.message };
}

/** Solves the problems together. Where the solver refuses, halving finds which ones it means. */
async function solveGroup(
  solver: Solver,
  problems: readonly Problem[],
  top: number,
): Promise<(Solved | Refused)[]> {
  try {
    const solutions = await solver.solveAll(problems, { top });
    return solutions.map((solution) => ({ preset: solver.config.preset, ...solution }));
  } catch (error) {
    if (problems.length === 1 || !(error instanceof InputError)) return [refusal(problems[0], error)];
    const half = Math.ceil(problems.length / 2);
    return [
      ...await solveGroup(solver, problems.slice(0, half), top),
      ...await solveGroup(solver, problems.slice(half), top),
    ];
  }
}

/** One result for each problem, in order. */
export async function solveEach(
  models: Models,
  { problems, reading }: ProblemFile,
  top: number,
): Promise<({ id: string } & (Solved | Refused))[]> {
  const results = new Map<Problem, Solved | Refused>();
  const solvers = new Map<Problem, Solver>();
  for (const problem of problems) solvers.set(problem, await models.for(problem.text));
  for (const [solver, group] of Map.groupBy(solvers.keys(), (problem) => solvers.get(problem)!)) {
    const asOwn = group.map((problem) => asReadBy(solver.reading, problem, reading));
    (await solveGroup(solver, asOwn, top)).forEach((result, i) => results.set(group[i], result));
  }
  return problems.map((problem) => ({ id: problem.id, ...results.get(problem)! }));
}

/** To ten digits, which hides the noise in `0.1+0.2`. */
function shown(value: number): string {
  return String(Number.isInteger(value) ? value : Number(value.toPrecision(10)));
}

function answerRows(network: string, answer: Answer | null): string[][] {
  if (!answer) return [];
  return [answer, ...answer.alternatives].map(({ expression, answer, probability }, rank) => [
    rank === 0 ? network : "",
    `${expression} ${answer === null ? "has no value" : `= ${shown(answer)}`}  (p = ${
      probability.toFixed(3)
    })`,
  ]);
}

export function describeSolution(result: Solved | Refused, expected: number | null = null): string[] {
  const quantities = result.quantities.map(({ text, value }) =>
    text === shown(value) ? text : `${text} = ${shown(value)}`
  );
  const read = ["quantities", quantities.join(";  ") || "none"];
  if ("error" in result) return aligned([read, ["refused", result.error]]);
  return aligned([
    read,
    ...answerRows("source", result.source),
    ...answerRows("subnetwork", result.subnetwork),
    ...result.agree === null ? [] : [["agree", result.agree ? "yes" : "no, so trust the answer less"]],
    ...expected === null ? [] : [["expected", shown(expected)]],
    ["preset", result.preset],
  ]);
}
