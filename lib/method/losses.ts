/** The terms of the loss, for each decision, from [decisions, symbols] log-probabilities. */
import * as tf from "@tensorflow/tfjs";
import type { LabelledExample, Target } from "../model/example.ts";
import { decisionWeights } from "../model/model.ts";
import { InputError } from "../support/errors.ts";
import { IMPOSSIBLE } from "../tensor/spans.ts";
import type { Idea } from "./idea.ts";

/** log p, with every wrong symbol impossible. */
function onlyRight(logP: tf.Tensor2D, rightSymbols: Target): tf.Tensor2D {
  const penalties = new Float32Array(logP.size).fill(IMPOSSIBLE);
  rightSymbols.forEach((symbols, decision) => {
    for (const symbol of symbols) penalties[decision * logP.shape[1] + symbol] = 0;
  });
  return logP.add(tf.tensor2d(penalties, logP.shape));
}

/** (6, 7) −log p(y). Where the text repeats a value, p(y) is the sum over its places. */
export function negativeLogLikelihood(logP: tf.Tensor2D, rightSymbols: Target): tf.Tensor1D {
  return tf.neg(tf.logSumExp<tf.Tensor1D>(onlyRight(logP, rightSymbols), 1));
}

/** The best symbol's score less the best right one's: a loss that can stand in for the likelihood. */
export function margin(logP: tf.Tensor2D, rightSymbols: Target): tf.Tensor1D {
  return logP.max(1).sub(onlyRight(logP, rightSymbols).max(1));
}

/** (8, 9) ½ [KL(p‖peer) + KL(peer‖p)] = ½ Σ (p − peer)(log p − log peer) */
export function symmetricKl(logP: tf.Tensor2D, logPeer: tf.Tensor2D): tf.Tensor1D {
  return logP.exp().sub(logPeer.exp()).mul(logP.sub(logPeer)).sum(1).mul(0.5);
}

/** The symmetric KL divergence, or the loss that the user's idea puts in its place. */
export function consistency(logP: tf.Tensor2D, logPeer: tf.Tensor2D, idea?: Idea<object>): tf.Tensor1D {
  if (!idea?.consistency) return symmetricKl(logP, logPeer);
  const losses = idea.consistency(logP, logPeer);
  const nodes = logP.shape[0];
  if (losses instanceof tf.Tensor && losses.rank === 1 && losses.size === nodes) return losses;
  throw new InputError(
    `The consistency of "${idea.name}" must be a tensor with one loss for each node, [${nodes}].`,
  );
}

/** The sum of the examples' decisions' losses, each with its example's weight. */
export function weightedSum(losses: tf.Tensor1D, examples: readonly LabelledExample[]): tf.Scalar {
  if (examples.every(({ weight = 1 }) => weight === 1)) return losses.sum();
  return losses.mul(tf.tensor1d(decisionWeights(examples))).sum();
}
