/** Solving many problems without losing any, and what `solve` prints. */
import type { ProblemFile } from "../../lib/data/files/read.ts";
import type { Problem } from "../../lib/data/problem.ts";
import { asReadBy } from "../../lib/data/statement.ts";
import { sameAnswer } from "../../lib/expression/compare.ts";
import { InputError } from "../../lib/support/errors.ts";
import { CONFIDENCE_WORDS } from "../../lib/solving/confidence.ts";
import { type VotedSolution, voteOn } from "../../lib/solving/ensemble.ts";
import type { Answer, Solution, Solver, SolverOptions } from "../../lib/solving/solver.ts";
import { Models } from "./models.ts";
import { aligned, counted } from "./output.ts";

export type Solved = Solution & { preset: string };

/** It has a solution's keys too, so that a script can treat the two alike. */
export interface Refused extends Pick<Solution, "quantities"> {
  source: null;
  subnetwork: null;
  agree: null;
  confidence: null;
  error: string;
}

function refusal({ quantities }: Problem, error: unknown): Refused {
  if (!(error instanceof InputError)) throw error;
  const read = quantities.map(({ text, value }) => ({ text, value }));
  return {
    quantities: read,
    source: null,
    subnetwork: null,
    agree: null,
    confidence: null,
    error: error.message,
  };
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

/** The runs' vote on each problem, with one model in memory at a time. A problem is refused if all refuse it. */
export async function voteOnEach(
  runs: readonly string[],
  file: ProblemFile,
  { top, ...options }: SolverOptions & { top: number },
): Promise<({ id: string } & (VotedSolution | Refused))[]> {
  const results = await Array.fromAsync(runs, async (run) => {
    using models = new Models(run, options);
    return await solveEach(models, file, top);
  });
  return file.problems.map(({ id }, i) => ({
    id,
    ...voteOn(runs.map((path, run) => ({ path, result: results[run][i] }))) ?? results[0][i] as Refused,
  }));
}

/** To ten digits, which hides the noise in `0.1+0.2`. */
function shown(value: number): string {
  return String(Number.isInteger(value) ? value : Number(value.toPrecision(10)));
}

function equation({ expression, answer }: Pick<Answer, "expression" | "answer">): string {
  return `${expression} ${answer === null ? "has no value" : `= ${shown(answer)}`}`;
}

function answerRows(name: string, answer: Answer | null): string[][] {
  if (!answer) return [];
  return [answer, ...answer.alternatives].map((one, rank) => [
    rank === 0 ? name : "",
    `${equation(one)}  (p = ${one.probability.toFixed(3)})`,
  ]);
}

export function describeSolution(
  result: Solved | VotedSolution | Refused,
  expected: number | null = null,
): string[] {
  const quantities = result.quantities.map(({ text, value }) =>
    text === shown(value) ? text : `${text} = ${shown(value)}`
  );
  const read = ["quantities", quantities.join(";  ") || "none"];
  if ("error" in result) return aligned([read, ["refused", result.error]]);
  const confidence = ["confidence", CONFIDENCE_WORDS[result.confidence]];
  if ("members" in result) {
    return aligned([
      read,
      ...result.members.flatMap((member) => answerRows(member.path, member)),
      ["vote", `${equation(result)}  (${result.votes} of ${counted(result.members.length, "vote")})`],
      confidence,
    ]);
  }
  const isRight = sameAnswer((result.subnetwork ?? result.source).answer, expected);
  return aligned([
    read,
    ...answerRows("source", result.source),
    ...answerRows("subnetwork", result.subnetwork),
    confidence,
    ...expected === null ? [] : [["expected", `${shown(expected)}, so it is ${isRight ? "right" : "wrong"}`]],
    ["preset", result.preset],
  ]);
}
