/** Self-consistent training on one batch: equations 10 and 11 of the paper. */
import * as tf from "@tensorflow/tfjs";
import { type Batch, batchOf } from "../model/batch.ts";
import type { LabelledExample } from "../model/example.ts";
import { logProbabilities } from "../model/model.ts";
import { InputError } from "../support/errors.ts";
import { seedOf } from "../support/random.ts";
import { differentiate } from "../tensor/gradients.ts";
import { retain, unrecorded } from "../tensor/tape.ts";
import type { Learner, Rates } from "./learner.ts";
import { negativeLogLikelihood, symmetricKl } from "./losses.ts";
import type { NetworkName, PerNetwork } from "./record.ts";

/** The loss, with its likelihood and its divergence as means per node. */
export interface Losses {
  loss: number;
  nll: number;
  kl: number | null;
}

/** α is stated for the paper's batch size. The KL term is a sum, so other sizes are scaled to it. */
const PAPER_BATCH = 16;

/** Each network takes one optimiser step in turn. `number` counts batches from 0, and keys their dropout. */
export async function trainStep(
  learner: Learner,
  examples: readonly LabelledExample[],
  number: number,
  rates: Rates,
): Promise<PerNetwork<Losses>> {
  const { networks, config, idea } = learner;
  const B = examples.length, N = examples.reduce((sum, { target }) => sum + target.length, 0);
  const klWeight = config.alpha * PAPER_BATCH / B;
  const size = config.microBatchSize ?? B;
  const parts = Array.from(
    { length: Math.ceil(B / size) },
    (_, i) => batchOf(examples, i * size, (i + 1) * size),
  );

  /** One teacher-forced pass of `network`, with dropout, during `student`'s step. */
  function logP(network: NetworkName, student: NetworkName, batch: Batch<LabelledExample>): tf.Tensor2D {
    const seed = seedOf(config.seed, "dropout", number, student, network);
    const noise = { encoder: config.encoderDropout, decoder: config.dropout, seed };
    // The authors' code has pruned θ itself by now, and so leaves the gradient unmasked.
    const w = networks.view(config.variant === "released" ? "source" : network);
    return logProbabilities(networks.model, { w, batch, noise });
  }

  function pruneFor(network: NetworkName): void {
    if (config.variant === "released" && network === "subnetwork") networks.overwrite();
  }

  /** Adds `batch`'s share of the student's gradient, and gives its summed likelihood and divergence. */
  function learn(
    student: NetworkName,
    batch: Batch<LabelledExample>,
    logPeer: tf.Tensor2D | null,
    isLast: boolean,
  ): tf.Tensor[] {
    const sums: tf.Tensor[] = [];
    function loss(): tf.Scalar {
      const logStudent = logP(student, student, batch);
      const nll = negativeLogLikelihood(logStudent, batch.examples.flatMap(({ target }) => target)).sum();
      const kl = logPeer ? consistency(logStudent, logPeer).sum() : tf.scalar(0);
      sums.push(retain(nll), retain(kl));
      // (10, 11) L = (1/N) Σ −log p(y) + α (16/B) Σ ½ [KL(p‖peer) + KL(peer‖p)]
      return nll.div(N).add(kl.mul(klWeight));
    }
    differentiate(loss, networks.weights[student], learner.receiver(student, rates, isLast));
    return sums;
  }

  function consistency(logStudent: tf.Tensor2D, logPeer: tf.Tensor2D): tf.Tensor1D {
    if (!idea?.consistency) return symmetricKl(logStudent, logPeer);
    const losses = idea.consistency(logStudent, logPeer), nodes = logStudent.shape[0];
    if (losses instanceof tf.Tensor && losses.rank === 1 && losses.size === nodes) return losses;
    throw new InputError(
      `The consistency of "${idea.name}" must be a tensor with one loss for each node, [${nodes}].`,
    );
  }

  async function step(student: NetworkName): Promise<Losses> {
    const peer = student === "source" ? "subnetwork" : "source";
    // The peer sees every part before the student sees any, since the student's pruning may overwrite θ.
    const sums = tf.tidy(() => {
      if (config.alpha > 0) pruneFor(peer);
      const logPeers = parts.map((part) =>
        config.alpha > 0 ? unrecorded(() => logP(peer, student, part)) : null
      );
      pruneFor(student);
      return parts.map((part, i) => tf.tidy(() => learn(student, part, logPeers[i], i === parts.length - 1)));
    });
    let [nll, kl] = [0, 0];
    for (const part of sums) {
      nll += (await part[0].data())[0];
      kl += (await part[1].data())[0];
    }
    tf.dispose(sums);
    return { loss: nll / N + klWeight * kl, nll: nll / N, kl: config.alpha > 0 ? kl / N : null };
  }

  if (config.variant === "single") return { source: await step("source"), subnetwork: null };
  if (config.variant === "released") {
    return { source: await step("source"), subnetwork: await step("subnetwork") };
  }
  return { subnetwork: await step("subnetwork"), source: await step("source") };
}
