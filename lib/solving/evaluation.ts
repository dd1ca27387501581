/** Scores. A problem counts in the denominator whether or not the model could have solved it. */
import { isRightAnswer, type Problem, type Statement } from "../data/problem.ts";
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

type Beams = PerNetwork<Candidate[][]>;
type Search = (statements: readonly Statement[]) => Promise<Beams>;

/** The same search, but it runs only on the statements that earlier calls did not have. */
function remembering(find: Search): Search {
  const known = new Map<string, PerNetwork<Candidate[]>>();
  return async (statements) => {
    const keys = statements.map(({ text, quantities }) => JSON.stringify([text, quantities]));
    const fresh = [...keys.keys()].filter((i) => !known.has(keys[i]));
    if (fresh.length > 0) {
      const { source, subnetwork } = await find(fresh.map((i) => statements[i]));
      fresh.forEach((i, row) =>
        known.set(keys[i], { source: source[row], subnetwork: subnetwork?.[row] ?? null })
      );
    }
    const found = keys.map((key) => known.get(key)!);
    return {
      source: found.map(({ source }) => source),
      subnetwork: found[0].subnetwork && found.map(({ subnetwork }) => subnetwork!),
    };
  };
}

function marked(names: readonly NetworkName[], problems: readonly Problem[], beams: Beams): Evaluation {
  // With nothing to score against, a miss would be a false zero.
  const unscored = {
    ...problems.every(({ answer }) => answer === null) && { correct: null },
    ...problems.every(({ expression }) => expression === null) && { sameEquation: null },
  };
  const predictions = names.flatMap((network) =>
    problems.map((problem, i) => {
      const best = beams[network]![i].at(0);
      const probability = best ? Number(Math.exp(best.logProbability).toPrecision(6)) : 0;
      return { ...judge(problem, network, best?.expression ?? null), probability, ...unscored };
    })
  );
  return { scores: scoresOf(predictions), predictions };
}

/** Scores one set of problems after another, and solves those that they share once. The weights must not change meanwhile. */
export function evaluatorOf(
  trained: TrainedModel,
  signal?: AbortSignal,
): (problems: readonly Problem[]) => Promise<Evaluation> {
  const { config, networks: { names } } = trained;
  const ownBest = remembering((statements) => search(trained, statements, { signal }));
  const wholeBeams = remembering((statements) => searchForCheck(trained, statements, { signal }));
  return async (problems) => {
    if (problems.length === 0) throw new InputError("There are no problems to score.");
    const taught = problems.map((problem) => asTaught(problem, config));
    if (!config.answerCheck) return marked(names, taught, await ownBest(taught));
    const beams = await wholeBeams(taught);
    // The check widens a greedy search, whose own answers may not lead the wider beam.
    const { source, subnetwork } =
      marked(names, taught, config.beamWidth > 1 ? beams : await ownBest(taught)).scores;
    const { scores, predictions } = marked(names, taught, checked(trained, taught, beams, 1));
    return { scores: { ...scores, unchecked: { source, subnetwork } }, predictions };
  };
}

export function evaluate(
  trained: TrainedModel,
  problems: readonly Problem[],
  signal?: AbortSignal,
): Promise<Evaluation> {
  return evaluatorOf(trained, signal)(problems);
}
