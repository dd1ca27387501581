/** A finished run's weights and distributions as plain numbers, for the notebooks. */
import * as tf from "@tensorflow/tfjs";
import type { Problem, Statement } from "../data/problem.ts";
import { evaluateExpression } from "../expression/evaluate.ts";
import { batchOf } from "../model/batch.ts";
import { taughtSymbols } from "../model/example.ts";
import { decoderOf, logProbabilities } from "../model/model.ts";
import { NO_NOISE } from "../model/pass.ts";
import { InputError } from "../support/errors.ts";
import { didYouMean } from "../support/suggest.ts";
import type { TrainedModel } from "../store/checkpoint.ts";
import { openModel } from "../store/locate.ts";
import type { RunPath } from "../store/run_path.ts";
import { negativeLogLikelihood } from "../model/likelihood.ts";
import { symmetricKl } from "../method/losses.ts";
import { labelsOf } from "./inspection.ts";
import { exampleFor, labelledExampleFor, predict } from "./predict.ts";
import { checkProblem } from "./problem_check.ts";

async function withModel<T>(run: RunPath, look: (trained: TrainedModel) => Promise<T>): Promise<T> {
  using trained = await openModel(run);
  return await look(trained);
}

/** One of the source network's matrices, row by row, and which of its weights the sub-network keeps. */
export interface Matrix {
  name: string;
  columns: number;
  values: number[];
  kept: boolean[];
}

export function readMatrix(run: RunPath, name: string): Promise<Matrix> {
  return withModel(run, async ({ networks: { weights: { source }, mask } }) => {
    const weight = source.get(name);
    if (weight?.rank !== 2) {
      const names = [...source.keys()].filter((other) => source.get(other)!.rank === 2);
      throw new InputError(
        `The model has no matrix "${name}".${didYouMean(name, names)} It has ${names.join(", ")}.`,
      );
    }
    const values = [...await weight.data()];
    const flags = await mask.get(name)?.data();
    return { name, columns: weight.shape[1]!, values, kept: values.map((_, i) => flags?.[i] !== 0) };
  });
}

/** The terms of the loss at one decision of a gold expression, without dropout. */
export interface NodeLoss {
  symbol: string;
  /** −log p(y) of the source network, then of the sub-network. */
  nll: [number, number];
  kl: number;
}

/** In the decoder's order. A run of one network is its own sub-network. */
export function readLosses(run: RunPath, problem: Problem): Promise<NodeLoss[]> {
  return withModel(run, async (trained) => {
    const { networks } = trained;
    const { model } = networks;
    const example = labelledExampleFor(trained, problem);
    if (!example) {
      throw new InputError(`The model cannot write a gold tree for problem ${problem.id}. Choose another.`);
    }
    const { target } = example;
    const batch = batchOf([example]);
    const terms = tf.tidy(() => {
      const [p, q] = (["source", "subnetwork"] as const)
        .map((network) => logProbabilities(model, { w: networks.view(network), batch, noise: NO_NOISE }));
      return [negativeLogLikelihood(p, target), negativeLogLikelihood(q, target), symmetricKl(p, q)];
    });
    const [source, subnetwork, kl] = await Promise.all(terms.map((term) => term.array()));
    tf.dispose(terms);
    return labelsOf(model, problem, taughtSymbols(target)).map((symbol, i) => ({
      symbol,
      nll: [source[i], subnetwork[i]],
      kl: kl[i],
    }));
  });
}

export interface Step {
  symbol: string;
  probability: number;
  /** Only a deductive step has a result. It is null where it has no value. */
  value?: number | null;
}

/** The decisions by which a run writes its answer, which is its sub-network's if it has one. */
export function readSteps(
  run: RunPath,
  text: string | Statement,
): Promise<Step[]> {
  return withModel(run, async (trained) => {
    const { networks } = trained, { model } = networks, network = networks.names.at(-1)!;
    const statement = checkProblem(trained, text);
    const [[{ symbols }]] = (await predict(trained, [statement]))[network]!;
    const target = symbols.map((symbol) => [symbol]);
    const pass = {
      w: networks.view(network),
      batch: batchOf([{ ...exampleFor(trained, statement)!, target }]),
      noise: NO_NOISE,
    };
    const losses = tf.tidy(() => negativeLogLikelihood(logProbabilities(model, pass), target));
    const nll = await losses.array().finally(() => losses.dispose());
    const valueAt = (step: number): number | null =>
      evaluateExpression(
        decoderOf(model).symbols.expression(symbols.slice(0, step + 1), statement, model.constants),
      );
    return labelsOf(model, statement, symbols).map((symbol, i) => ({
      symbol,
      probability: Math.exp(-nll[i]),
      ...model.decoder === "deductive" && { value: valueAt(i) },
    }));
  });
}
