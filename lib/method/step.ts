/** Self-consistent training on one batch: equations 10 and 11 of the paper. */
import * as tf from "@tensorflow/tfjs";
import { type Batch, partsOf } from "../model/batch.ts";
import type { LabelledExample } from "../model/example.ts";
import { logProbabilities, rightSymbols } from "../model/model.ts";
import { OutOfDeviceMemory } from "../support/errors.ts";
import { seedOf } from "../support/random.ts";
import { retain, unrecorded } from "../tensor/tape.ts";
import type { Learner, Rates } from "./learner.ts";
import { consistency, margin, negativeLogLikelihood } from "./losses.ts";
import type { NetworkName, PerNetwork } from "./networks.ts";

/** The loss, with its likelihood and its divergence as means per decision. */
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
  const { alpha } = config;
  const B = examples.length; // problems
  const N = rightSymbols(examples).length; // decisions
  const klWeight = alpha * PAPER_BATCH / B;

  async function step(student: NetworkName, peer: NetworkName): Promise<Losses> {
    const parts = partsOf(examples, Math.min(learner.microBatchSize, B));
    const logPeer: tf.Tensor2D[] = [];
    const terms: tf.Tensor[] = [];

    /** One teacher-forced pass, with dropout of its own. */
    function logP(network: NetworkName, batch: Batch<LabelledExample>): tf.Tensor2D {
      const seed = seedOf(config.seed, "dropout", number, student, network);
      const noise = { encoder: config.encoderDropout, decoder: config.dropout, seed };
      return logProbabilities(networks.model, { w: networks.trainingView(network), batch, noise });
    }

    // (10, 11) L = (1/N) Σ −log p(y) + α (16/B) Σ ½ [KL(p‖peer) + KL(peer‖p)]
    function loss(i: number): tf.Scalar {
      const logStudent = logP(student, parts[i]);
      const right = rightSymbols(parts[i].examples);
      const nll = negativeLogLikelihood(logStudent, right).sum();
      const fit = config.loss === "margin" ? margin(logStudent, right).sum() : nll;
      const kl = alpha > 0 ? consistency(logStudent, logPeer[i], idea).sum() : tf.scalar(0);
      terms.push(retain(unrecorded(() => tf.stack([fit, nll, kl]))));
      return fit.div(N).add(kl.mul(klWeight));
    }

    try {
      // The peer's distribution is computed afresh from the present θ, and carries no gradient.
      if (alpha > 0) {
        networks.beforePass(peer);
        for (const part of parts) logPeer.push(unrecorded(() => logP(peer, part)));
      }
      networks.beforePass(student);
      learner.descend(student, rates, parts.map((_, i) => () => loss(i)));
      const sums = await Promise.all(terms.map((term) => term.data()));
      const [fit, nll, kl] = [0, 1, 2].map((term) => sums.reduce((sum, part) => sum + part[term], 0));
      return { loss: fit / N + klWeight * kl, nll: nll / N, kl: alpha > 0 ? kl / N : null };
    } finally {
      tf.dispose([logPeer, terms]);
    }
  }

  /** A step that runs out of the GPU's memory has updated nothing, so it is taken again in smaller parts. */
  async function stepThatFits(student: NetworkName, peer: NetworkName): Promise<Losses> {
    try {
      return await networks.undoingOnFailure(() => step(student, peer));
    } catch (error) {
      const size = Math.min(learner.microBatchSize, B);
      if (!(error instanceof OutOfDeviceMemory) || size === 1) throw error;
      learner.microBatchSize = Math.ceil(size / 2);
      return stepThatFits(student, peer);
    }
  }

  const losses: Partial<Record<NetworkName, Losses>> = {};
  for (const student of networks.variant.turns) {
    losses[student] = await stepThatFits(student, student === "source" ? "subnetwork" : "source");
  }
  return { source: losses.source!, subnetwork: losses.subnetwork ?? null };
}
