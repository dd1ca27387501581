/** How well log-probabilities, [decisions, symbols], fit the right symbols. */
import * as tf from "@tensorflow/tfjs";
import { IMPOSSIBLE } from "../tensor/spans.ts";
import type { Target } from "./example.ts";

/** log p, with every wrong symbol impossible. */
export function onlyRight(logP: tf.Tensor2D, rightSymbols: Target): tf.Tensor2D {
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
