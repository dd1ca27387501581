/** Several trained models answer one problem by a majority vote. */
import type { Statement } from "../data/problem.ts";
import { sameAnswer } from "../expression/compare.ts";
import type { NetworkName } from "../method/networks.ts";
import { OPEN_OPTIONS } from "../store/locate.ts";
import { pathOf, type RunPath } from "../store/run_path.ts";
import { checkOptions, wrongArgument } from "../support/arguments.ts";
import { InputError } from "../support/errors.ts";
import { type Confidence, confidenceOf, confidenceOfVote } from "./confidence.ts";
import { majorityOf } from "./majority.ts";
import { type Answer, loadSolver, type Solution, type SolveOptions, type SolverOptions } from "./solver.ts";

/** A run has one vote: that of its sub-network, if it has one. */
export interface MemberAnswer extends Answer {
  path: string;
  network: NetworkName;
}

export interface VotedSolution extends Pick<Solution, "quantities" | "warnings"> {
  /** The expression of the first member with the commonest answer. */
  expression: string;
  /** Null if no member's expression has a value. */
  answer: number | null;
  /** How many members gave that answer. */
  votes: number;
  confidence: Confidence;
  /** The runs that could take the problem. The others are named in the warnings. */
  members: MemberAnswer[];
}

/** What one run made of a problem: a solution, or its reason for refusing. */
export interface Ballot {
  path: string;
  result: Solution | { error: string };
}

/** Null if every run refused the problem. */
export function voteOn(ballots: readonly Ballot[]): VotedSolution | null {
  const solved = ballots.flatMap(({ path, result }) => "error" in result ? [] : [{ path, ...result }]);
  if (solved.length === 0) return null;
  const members = solved.map(({ path, source, subnetwork }): MemberAnswer => ({
    path,
    network: subnetwork ? "subnetwork" : "source",
    ...subnetwork ?? source,
  }));
  const { winner, votes } = majorityOf(members, ({ answer }) => answer);
  const chosen = winner ? members.indexOf(winner) : 0;
  const { expression, answer } = members[chosen];
  const supporters = members.filter((member) => sameAnswer(member.answer, answer)).map(confidenceOf);
  const refusals = ballots.flatMap(({ path, result }) =>
    "error" in result ? [`${path} has no vote. ${result.error}`] : []
  );
  return {
    quantities: solved[chosen].quantities,
    expression,
    answer,
    votes,
    confidence: confidenceOfVote(supporters, ballots.length),
    members,
    warnings: [...solved[chosen].warnings, ...refusals],
  };
}

/**
 * Solves a problem with each run, and gives the commonest answer. The earlier run wins a tie.
 *
 * ```ts ignore
 * const { answer, votes } = await solveByVote(["tree", "sequence", "deductive"], "Mia has 3 pens and buys 4.");
 * ```
 */
export async function solveByVote(
  runs: readonly RunPath[],
  problem: string | Statement,
  options: SolverOptions & SolveOptions = {},
): Promise<VotedSolution> {
  if (!Array.isArray(runs) || runs.length === 0) {
    throw wrongArgument("solveByVote", "a list of runs and then a problem's text", runs);
  }
  checkOptions("solveByVote", options, { top: "a number", answerCheck: "true or false", ...OPEN_OPTIONS });
  const { top, ...loading } = options;
  const refusals: InputError[] = [];
  const ballots = await Array.fromAsync(runs.map(pathOf), async (path): Promise<Ballot> => {
    using solver = await loadSolver(path, loading);
    try {
      return { path, result: await solver.solve(problem, { top }) };
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      refusals.push(error);
      return { path, result: { error: error.message } };
    }
  });
  const voted = voteOn(ballots);
  if (!voted) throw refusals[0];
  return voted;
}
