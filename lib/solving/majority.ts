/** The majority vote, which is our addition to the paper. docs/ensembles.md is the guide. */
import { sameAnswer } from "../expression/compare.ts";

export interface Majority<Ballot> {
  /** The first ballot with the commonest answer, or null if no ballot has an answer. */
  winner: Ballot | null;
  /** How many ballots have that answer. */
  votes: number;
}

/** Ballots agree if their answers are equal within 1e-4. One without an answer abstains. The earliest wins a tie. */
export function majorityOf<Ballot>(
  ballots: readonly Ballot[],
  answerOf: (ballot: Ballot) => number | null,
): Majority<Ballot> {
  const answers = ballots.map(answerOf);
  const counts = answers.map((answer) => answers.filter((other) => sameAnswer(answer, other)).length);
  const votes = counts.reduce((most, count) => Math.max(most, count), 0);
  return { winner: votes === 0 ? null : ballots[counts.indexOf(votes)], votes };
}
