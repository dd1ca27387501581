/** The loss of self-consistent training. */
import * as tf from "@tensorflow/tfjs";
import type { Config } from "../config/config.ts";
import type { Batch } from "../model/batch.ts";
import type { LabelledExample } from "../model/example.ts";
import { margin, negativeLogLikelihood } from "../model/likelihood.ts";
import type { Outputs, Term } from "../model/outputs.ts";
import { InputError } from "../support/errors.ts";
import type { Idea } from "./idea.ts";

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

/** The sum of a term's rows, each weighted as its example is. */
function sumOf(values: tf.Tensor1D, { problems }: Term, examples: readonly LabelledExample[]): tf.Scalar {
  if (examples.every(({ weight = 1 }) => weight === 1)) return values.sum();
  return values.mul(tf.tensor1d(problems.map((problem) => examples[problem].weight ?? 1))).sum();
}

/** These examples' share of the term's mean over the whole batch. */
export function meanOf(values: tf.Tensor1D, term: Term, examples: readonly LabelledExample[]): tf.Scalar {
  return sumOf(values, term, examples).div(term.count / term.weight);
}

/** α is stated for the paper's batch size. The KL term is a sum, so other sizes are scaled to it. */
const PAPER_BATCH = 16;

/** This pass's share of the whole batch's loss, with the sums that a run reports over its `decisions`. */
export interface PassLoss {
  readonly loss: tf.Scalar;
  readonly nll: tf.Scalar;
  readonly kl: tf.Scalar;
  readonly decisions: number;
}

/**
 * (10, 11) L = (1/N) Σ −log p(y) + α (16/B) Σ ½ [KL(p‖peer) + KL(peer‖p)], for B problems with N decisions.
 * Each head has both terms, in the same proportion as the decoder's.
 * `logPeers` holds the peer's log-probabilities for each, unless α is 0.
 */
export function passLoss(
  { heads, losses }: Outputs,
  logPeers: readonly tf.Tensor2D[] | undefined,
  { examples, whole }: Batch<LabelledExample>,
  config: Pick<Config, "alpha" | "loss">,
  idea?: Idea<object>,
): PassLoss {
  const total = (terms: tf.Scalar[]): tf.Scalar =>
    terms.length > 0 ? terms.reduce((a, b) => a.add(b)) : tf.scalar(0);

  const terms = heads.map((head, h) => {
    const { logP, right, isAuxiliary } = head;
    const nll = negativeLogLikelihood(logP, right);
    const fit = meanOf(config.loss === "margin" && !isAuxiliary ? margin(logP, right) : nll, head, examples);
    const kl = logPeers ? [sumOf(consistency(logP, logPeers[h], idea), head, examples)] : [];
    return { head, nll, fit, kl };
  });
  const klWeight = ({ weight, count }: Term): number =>
    config.alpha * PAPER_BATCH / whole.examples.length * (weight * heads[0].count / count);
  const reported = terms.filter(({ head }) => !head.isAuxiliary);
  return {
    loss: total([
      ...terms.flatMap((
        { head, fit, kl },
      ) => [fit, ...kl.map((term): tf.Scalar => term.mul(klWeight(head)))]),
      ...losses.map((loss) => meanOf(loss.values, loss, examples)),
    ]),
    nll: total(reported.map(({ nll }) => nll.sum())),
    kl: total(reported.flatMap(({ kl }) => kl)),
    decisions: reported.reduce((count, { head }) => count + head.right.length, 0),
  };
}
