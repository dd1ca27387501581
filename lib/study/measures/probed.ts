/** The measures that the probes give. */
import { sameAnswer } from "../../expression/compare.ts";
import type { Match, ProbedProblem } from "../../store/probes.ts";
import { type Measure, measure, predictionsOf, probed, type Subject } from "./measure.ts";

export const byDivergence = (problems: readonly ProbedProblem[]): ProbedProblem[] =>
  problems.filter(({ divergence }) => divergence !== null).sort((a, b) => b.divergence! - a.divergence!);

const tenths = new WeakMap<readonly ProbedProblem[], Set<ProbedProblem>>();

export function topTenth(problems: readonly ProbedProblem[]): Set<ProbedProblem> {
  if (!tenths.has(problems)) {
    const ranked = byDivergence(problems);
    tenths.set(problems, new Set(ranked.slice(0, Math.ceil(ranked.length / 10))));
  }
  return tenths.get(problems)!;
}

/** A measure of each problem, given whether the networks' answers agree and whether the subject's is right. */
export function byAgreement(
  subject: Subject,
  metric: string,
  outcomeOf: (agree: boolean, correct: boolean | null) => boolean | null,
): Measure {
  return measure(subject, "test", metric, (result, split) => {
    const peer = predictionsOf(result, split, subject.network === "source" ? "subnetwork" : "source");
    const others = new Map(peer.map((prediction) => [prediction.id, prediction]));
    return predictionsOf(result, split, subject.network).map(({ id, expression, answer, correct }) => {
      const other = others.get(id)!;
      const agree = (expression !== "" && expression === other.expression) ||
        sameAnswer(answer, other.answer);
      return [id, outcomeOf(agree, correct)];
    });
  });
}

const isRight = (match: Match | null): boolean | null =>
  match === null ? null : match !== "wrong" && match !== "swapped";

export const WITH_QUESTION = "Question kept";
export const WITHOUT_QUESTION = "Question removed";

const sized = (least: number, most = least) => ({ size }: ProbedProblem): boolean =>
  size !== null && size >= least && size <= most;

export const SUBSETS: Readonly<Record<string, (problem: ProbedProblem) => boolean>> = {
  "Wording seen in training": ({ wordingSeen }) => wordingSeen,
  "Wording unseen": ({ wordingSeen }) => !wordingSeen,
  "Shape seen in training": ({ shapeShare }) => shapeShare !== null && shapeShare > 0,
  "Shape unseen": ({ shapeShare }) => shapeShare === 0,
  "Up to 3 nodes": sized(1, 3),
  "5 nodes": sized(5),
  "7 nodes": sized(7),
  "9 nodes or more": sized(9, Infinity),
  [WITH_QUESTION]: ({ sourceBlind }) => sourceBlind !== null,
  [WITHOUT_QUESTION]: ({ sourceBlind }) => sourceBlind !== null,
};

export function accuracyOn(subject: Subject, name: string): Measure {
  const { network } = subject;
  return probed(subject, { metric: "answerAccuracy", subset: name.toLowerCase() }, (problem) => {
    if (!SUBSETS[name](problem)) return null;
    return name === WITHOUT_QUESTION ? problem[`${network}Blind`] : isRight(problem[network]);
  });
}
