/** The majority answer to each problem, and its score. */
import type { Callbacks } from "../../data/problem.ts";
import { majorityOf } from "../../solving/majority.ts";
import { wilsonInterval } from "../../support/interval.ts";
import type { FileReading } from "../comparison/predictions/reading.ts";
import type { Side } from "../comparison/side.ts";
import { type LineUp, sharedIds, unseenIds } from "../comparison/sides.ts";
import type { Member, SystemAnswer } from "../systems.ts";

export interface VotedAnswer extends SystemAnswer {
  /** How many members gave this answer. */
  votes: number;
}

/** Answer accuracy in percent, with its 95% Wilson interval. */
export interface Score {
  problems: number;
  accuracy: number;
  interval: [number, number];
}

export interface Tally extends Score {
  /** In the order that breaks ties, each with its own accuracy. A file also tells how it was read. */
  members: (Member & { path: string; accuracy: number } & Partial<FileReading>)[];
  /** The problems on which all the members give one answer. The accuracy is null if there are none. */
  unanimous: { problems: number; accuracy: number | null };
  /** The problems by how many members gave the winning answer, most first. */
  agreement: ({ votes: number } & Score)[];
  /** How many of the problems a member is known to have trained on, and the score on the others. */
  overlap: { problems: number | null; rest: Score | null };
  predictions: VotedAnswer[];
}

export function scoreOf(answers: readonly { correct: boolean | null }[]): Score {
  const problems = answers.length, hits = answers.filter(({ correct }) => correct).length;
  return { problems, accuracy: 100 * hits / problems, interval: wilsonInterval(hits, problems) };
}

export function votedAnswers(
  sides: readonly Pick<Side, "attempts">[],
  ids: readonly string[],
): VotedAnswer[] {
  return ids.map((id) => {
    const { winner, votes } = majorityOf(
      sides.map(({ attempts }) => attempts.get(id)!),
      ({ answer }) => answer,
    );
    return { id, answer: winner?.answer ?? null, correct: winner?.correct ?? false, votes };
  });
}

export function tallyOf(lineUp: LineUp, callbacks: Callbacks): Tally {
  const { sides } = lineUp, ids = sharedIds(lineUp, callbacks);
  const predictions = votedAnswers(sides, ids);
  const agreement = [...Map.groupBy(predictions, ({ votes }) => votes)].sort(([a], [b]) => b - a)
    .map(([votes, answers]) => ({ votes, ...scoreOf(answers) }));
  const { problems = 0, accuracy = null } = agreement.find(({ votes }) => votes === sides.length) ?? {};
  const unseen = unseenIds(sides, ids, callbacks), seen = ids.length - unseen.length;
  return {
    ...scoreOf(predictions),
    members: sides.map(({ name, path, network, attempts, reading }) => ({
      name,
      path,
      network,
      accuracy: scoreOf(ids.map((id) => attempts.get(id)!)).accuracy,
      ...reading,
    })),
    unanimous: { problems, accuracy },
    agreement,
    overlap: {
      problems: sides.some(({ trainedOn }) => trainedOn) ? seen : null,
      rest: seen > 0 && unseen.length > 0 ? scoreOf(votedAnswers(sides, unseen)) : null,
    },
    predictions,
  };
}
