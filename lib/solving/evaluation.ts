/** Scores. A problem counts in the denominator whether or not the model could have solved it. */
import { isRightAnswer, type Problem } from "../data/problem.ts";
import { sameExpression } from "../expression/compare.ts";
import { evaluateExpression } from "../expression/evaluate.ts";
import { printExpression } from "../expression/print.ts";
import type { Expression } from "../expression/tree.ts";
import { InputError } from "../support/errors.ts";
import { wilsonInterval } from "../support/interval.ts";
import type { TrainedModel } from "../store/checkpoint.ts";
import { asTaught, type Candidate, checked, search, searchForCheck } from "./predict.ts";
import type { NetworkName, PerNetwork } from "../method/networks.ts";
import type { Accuracy, Prediction, Scores } from "../store/record.ts";

export interface Evaluation {
  scores: Scores;
  /** The source network's, in the problems' order, then the sub-network's. */
  predictions: Prediction[];
}

/** Marks one predicted expression, or the lack of one. */
export function judge(
  problem: Problem,
  network: NetworkName,
  expression: Expression | null,
): Omit<Prediction, "probability"> {
  const { id, expression: gold } = problem;
  const answer = expression === null ? null : evaluateExpression(expression);
  return {
    id,
    network,
    expression: expression === null ? "" : printExpression(expression),
    answer,
    correct: isRightAnswer(answer, problem),
    sameEquation: gold !== null && expression !== null && sameExpression(expression, gold),
  };
}

/** The share of hits among the outcomes that count, in percent, with its interval. */
function shareOf(outcomes: readonly (boolean | null)[]): [number, [number, number]] | [null, null] {
  const total = outcomes.filter((outcome) => outcome !== null).length;
  const hits = outcomes.filter(Boolean).length;
  return total === 0 ? [null, null] : [100 * hits / total, wilsonInterval(hits, total)];
}

export function accuracyOf(predictions: readonly Prediction[]): Accuracy {
  const [answerAccuracy, answerInterval] = shareOf(predictions.map(({ correct }) => correct));
  const [equationAccuracy, equationInterval] = shareOf(predictions.map(({ sameEquation }) => sameEquation));
  return { answerAccuracy, answerInterval, equationAccuracy, equationInterval };
}

export function scoresOf(predictions: readonly Prediction[]): Scores {
  const { source = [], subnetwork } = Object.groupBy(predictions, ({ network }) => network);
  return {
    problems: source.length,
    source: accuracyOf(source),
    subnetwork: subnetwork ? accuracyOf(subnetwork) : null,
  };
}

export async function evaluate(
  trained: TrainedModel,
  problems: readonly Problem[],
  signal?: AbortSignal,
): Promise<Evaluation> {
  if (problems.length === 0) throw new InputError("There are no problems to score.");
  const taught = problems.map((problem) => asTaught(problem, trained.config));
  // With nothing to score against, a miss would be a false zero.
  const unscored = {
    ...problems.every(({ answer }) => answer === null) && { correct: null },
    ...problems.every(({ expression }) => expression === null) && { sameEquation: null },
  };
  function marked(candidates: PerNetwork<Candidate[][]>): Evaluation {
    const predictions = trained.networks.names.flatMap((network) =>
      taught.map((problem, i) => {
        const best = candidates[network]![i].at(0);
        const probability = best ? Number(Math.exp(best.logProbability).toPrecision(6)) : 0;
        return { ...judge(problem, network, best?.expression ?? null), probability, ...unscored };
      })
    );
    return { scores: scoresOf(predictions), predictions };
  }

  const { answerCheck, beamWidth } = trained.config;
  if (!answerCheck) return marked(await search(trained, taught, { signal }));
  const beams = await searchForCheck(trained, taught, { signal });
  // The check widens a greedy search, whose own answers may not lead the wider beam.
  const { source, subnetwork } =
    marked(beamWidth > 1 ? beams : await search(trained, taught, { signal })).scores;
  const { scores, predictions } = marked(checked(trained, taught, beams, 1));
  return { scores: { ...scores, unchecked: { source, subnetwork } }, predictions };
}
