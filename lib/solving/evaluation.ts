/** Scores. Every problem counts in the denominator, whether or not the model could have solved it. */
import type { Problem } from "../data/problem.ts";
import { sameAnswer, sameExpression } from "../expression/compare.ts";
import { evaluateExpression } from "../expression/evaluate.ts";
import { printExpression } from "../expression/print.ts";
import type { Expression } from "../expression/tree.ts";
import { InputError } from "../support/errors.ts";
import { wilsonInterval } from "../support/interval.ts";
import type { TrainedModel } from "../store/checkpoint.ts";
import { asTaught, predict } from "./predict.ts";
import type { NetworkName } from "../method/networks.ts";
import type { Accuracy, Prediction, Scores } from "../store/record.ts";

export interface Evaluation {
  scores: Scores;
  /** The source network's, in the problems' order, then the sub-network's. */
  predictions: Prediction[];
}

/** Marks one predicted expression, or the lack of one. */
export function judge(problem: Problem, network: NetworkName, expression: Expression | null): Prediction {
  const { id, expression: gold } = problem;
  if (expression === null) {
    return { id, network, expression: "", answer: null, correct: false, sameEquation: false };
  }
  const answer = evaluateExpression(expression);
  return {
    id,
    network,
    expression: printExpression(expression),
    answer,
    correct: sameAnswer(answer, problem.answer),
    sameEquation: gold !== null && sameExpression(expression, gold),
  };
}

export function accuracyOf(predictions: readonly Prediction[]): Accuracy {
  const total = predictions.length;
  const answers = predictions.filter(({ correct }) => correct).length;
  const equations = predictions.filter(({ sameEquation }) => sameEquation).length;
  return {
    answerAccuracy: 100 * answers / total,
    answerInterval: wilsonInterval(answers, total),
    equationAccuracy: 100 * equations / total,
    equationInterval: wilsonInterval(equations, total),
  };
}

export async function evaluate(
  trained: TrainedModel,
  problems: readonly Problem[],
  signal?: AbortSignal,
): Promise<Evaluation> {
  if (problems.length === 0) throw new InputError("There are no problems to score.");
  const candidates = await predict(trained, problems, { signal });
  const taught = problems.map((problem) => asTaught(problem, trained.config));
  const [source, subnetwork] = trained.networks.names.map((network) =>
    taught.map((problem, i) => judge(problem, network, candidates[network]![i][0]?.expression ?? null))
  );
  return {
    scores: {
      problems: problems.length,
      source: accuracyOf(source),
      subnetwork: subnetwork ? accuracyOf(subnetwork) : null,
    },
    predictions: source.concat(subnetwork ?? []),
  };
}
