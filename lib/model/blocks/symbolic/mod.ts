/** NS-Solver's auxiliary tasks (Qin et al. 2021). They take part in training only. */
import * as tf from "@tensorflow/tfjs";
import { constantsIn } from "../../../data/target.ts";
import { spansOf } from "../../../tensor/spans.ts";
import type { LabelledExample } from "../../example.ts";
import { auxiliaryHead, auxiliaryLayout, type AuxiliaryTask } from "../../layers/auxiliary.ts";
import { meanOver } from "../../layers/pooling.ts";
import { loadTaggers, tagRows, TAGS, wordsOf } from "../../layers/tags.ts";
import { negativeLogLikelihood, onlyRight } from "../../likelihood.ts";
import { type Head, lossOf } from "../../outputs.ts";
import { featuresOf, type Shape, TYPICAL } from "../../part.ts";
import { QUANTITY } from "../../tokenizer.ts";
import type { Block } from "../block.ts";
import { type Bigrams, countBigrams, logProbabilityOf } from "./language_model.ts";
import { NODE_SYMBOLS, nodesOf, reverseHead, reverseLayout } from "./reverse.ts";

/** The two frozen language models. */
type Data = Record<"tags" | "expressions", Bigrams>;

const [COUNTS, POSITIONS] = [16, 64];
const WEIGHTS = { dual: 0.0005, consistency: 0.01, reverseConsistency: 0.1 };

function yesOrNo(
  name: string,
  questions: number,
  holds: (example: LabelledExample, k: number) => boolean,
): AuxiliaryTask {
  const labelsOf = (example: LabelledExample): number[] =>
    Array.from({ length: questions }, (_, k) => Number(holds(example, k)));
  return { name: `symbolic.${name}`, classes: 2, questions, labelsOf };
}

/** How many quantities the text has, where they stand, and which constants the equation needs. */
function tasksOf({ constants }: Shape): AuxiliaryTask[] {
  return [
    yesOrNo("count", COUNTS, ({ quantityRows }, k) => Math.min(quantityRows.length, COUNTS - 1) === k),
    yesOrNo("positions", POSITIONS, ({ tokens }, k) => tokens[k] === QUANTITY),
    yesOrNo("constants", constants.length, ({ problem }, k) => constantsIn(problem!).includes(constants[k])),
  ].filter(({ questions }) => questions! > 0);
}

/** Each problem's mean of `values`, which has one for each of the head's decisions, and how many those are. */
function byProblem({ problems }: Head, values: tf.Tensor1D): { means: tf.Tensor1D; counts: number[] } {
  const counts = [...Map.groupBy(problems, (problem) => problem).values()].map(({ length }) => length);
  return { means: meanOver(values.expandDims(1), spansOf(counts)).flatten(), counts };
}

/** −log p of each problem's whole sequence. */
function crossEntropy(head: Head): tf.Tensor1D {
  const { means, counts } = byProblem(head, negativeLogLikelihood(head.logP, head.right));
  return means.mul(tf.tensor1d(counts));
}

/** −log of the mean, over a problem's decisions, of p(gold) × Π (1 − p(other)). */
function inconsistency(head: Head): tf.Tensor1D {
  const gold = onlyRight(head.logP, head.right).exp();
  const others = head.logP.exp().sub(gold);
  const products = gold.sum(1).mul(tf.sub(1 + 1e-6, others).log().sum(1).exp());
  return byProblem(head, products as tf.Tensor1D).means.add(1e-12).log().neg() as tf.Tensor1D;
}

export const SYMBOLIC: Block<object, number[], Data> = {
  name: "symbolic",
  cost: ({ hiddenSize: d }) => TYPICAL.tokens * 4 * d ** 2,
  load: loadTaggers,
  prepare: (train, tokenizer) => ({
    tags: countBigrams(
      train.map((statement) =>
        tagRows(wordsOf({ statement, tokenizer, tokens: tokenizer.encode(statement) }))
      ),
    ),
    expressions: countBigrams(train.filter(({ expression }) => expression !== null).map(nodesOf)),
  }),
  features: (reading) => tagRows(wordsOf(reading)),
  layout: (shape) => ({
    ...Object.assign({}, ...tasksOf(shape).map((task) => auxiliaryLayout(task, shape.hiddenSize))),
    ...reverseLayout(Math.ceil(shape.hiddenSize / 2)),
  }),
  outputs(shape, pass, { states }, decisions) {
    const { batch } = pass, { data } = shape;
    const tagsOf = (example: LabelledExample): number[] => featuresOf(SYMBOLIC, example);
    const summary = tf.sigmoid(meanOver(states, batch.spans));
    const reverse = reverseHead(pass, tagsOf);

    // Both ways give the same joint probability: dual = (log P(expression) − CE_reverse − log P(tags) + CE_forward)²
    const priors = batch.examples.map((example) =>
      logProbabilityOf(data.expressions, NODE_SYMBOLS, nodesOf(example.problem!)) -
      logProbabilityOf(data.tags, TAGS.length, tagsOf(example))
    );
    const dual = crossEntropy(decisions).sub(crossEntropy(reverse)).add<tf.Tensor1D>(tf.tensor1d(priors))
      .square();
    return {
      heads: [...tasksOf(shape).map((task) => auxiliaryHead(pass, task, summary)), reverse],
      losses: [
        lossOf(batch, dual, () => 1, WEIGHTS.dual),
        lossOf(batch, inconsistency(decisions), () => 1, WEIGHTS.consistency),
        lossOf(batch, inconsistency(reverse), () => 1, WEIGHTS.reverseConsistency),
      ],
    };
  },
};
