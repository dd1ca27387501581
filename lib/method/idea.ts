import type * as tf from "@tensorflow/tfjs";

/**
 * Your own change to the method, passed to `train`. Both functions run inside `tf.tidy`.
 *
 * ```ts
 * const oneWay: Idea = {
 *   name: "one-way-kl",
 *   consistency: (logP, logPeer) => logPeer.exp().mul(logPeer.sub(logP)).sum(1),
 * };
 * ```
 */
export interface Idea {
  /** Part of the run's identity. Change it when you change the functions, or the old run is taken for the new. */
  readonly name: string;
  /** A score for each entry of a weight matrix. The lowest are pruned. By default, the magnitude. */
  importance?(weight: tf.Tensor, name: string): tf.Tensor;
  /**
   * Each decision's loss for disagreeing with the peer, from [decisions, symbols] log-probabilities. The tree
   * decoder makes one decision for each node. Symbols that a problem lacks have about -1e9 in both.
   * By default, the symmetric KL divergence.
   */
  consistency?(logP: tf.Tensor2D, logPeer: tf.Tensor2D): tf.Tensor1D;
}
