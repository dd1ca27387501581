/** What `vote` prints and writes, and `eval` for several runs or for another system. */
import { MAX_OVERLAP } from "../../lib/data/overlap.ts";
import { describeSource } from "../../lib/study/comparison/predictions/reading.ts";
import type { SystemScore } from "../../lib/study/voting/system.ts";
import type { Score, VotedAnswer } from "../../lib/study/voting/tally.ts";
import type { Vote } from "../../lib/study/voting/vote.ts";
import { writeAtomically } from "../../lib/support/files.ts";
import { aligned, counted } from "./output.ts";
import { shortPath } from "./paths.ts";
import { onData, percent } from "./scores.ts";

const rowOf = (name: string, { problems, accuracy, interval }: Score): string[] => [
  name,
  String(problems),
  percent(accuracy, interval),
];

const storedIn = (path: string | null): string[] =>
  path ? [`Stored in ${shortPath(path)}, for export's tables.`] : [];

export function describeVote(vote: Omit<Vote, "predictions">): string[] {
  const { members, agreement, overlap, chosen, stored } = vote;
  const rest = (overlap.problems ?? 0) > MAX_OVERLAP * vote.problems && overlap.rest;
  const agreeing = (votes: number): string =>
    votes === 0 ? "no answer" : `${votes} of ${members.length} votes`;
  return [
    `The majority answer of ${members.length} members ${onData(vote)}, with 95% intervals`,
    ...aligned([
      ["", "problems", "answer accuracy"],
      rowOf("all", vote),
      ...rest ? [rowOf("not trained on", rest)] : [],
      ...agreement.map((score) => rowOf(agreeing(score.votes), score)),
      ...chosen ? [rowOf("validation", chosen.validation)] : [],
    ]),
    "",
    ...aligned([
      ["member", "alone", ""],
      ...members.map((member) => [member.path, `${member.accuracy.toFixed(1)}%`, describeSource(member)]),
    ]),
    "",
    ...chosen
      ? [`They were chosen from ${counted(chosen.from, "run")} by that validation score, which flatters it.`]
      : [],
    `The earlier member wins a tie${
      members.length === 2 ? ", so of two the second only fills the first's gaps" : ""
    }.`,
    ...storedIn(stored),
  ];
}

export function describeSystem(system: Omit<SystemScore, "predictions">): string[] {
  return [
    `${system.name} ${onData(system)}: ${describeSource(system)}`,
    ...aligned([["", "problems", "answer accuracy (95% interval)"], rowOf("all", system)]),
    ...storedIn(system.stored),
  ];
}

/** A file that `compare`, `vote` and `eval --system` read back. */
export async function writeVotes(path: string, answers: readonly VotedAnswer[]): Promise<void> {
  const { toCsv } = await import("../../lib/support/csv.ts");
  const rows = answers.map((answer) => ({ ...answer, vote_count: answer.votes }));
  await writeAtomically(path, toCsv(rows, ["id", "answer", "correct", "vote_count"]));
}
