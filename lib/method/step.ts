/** Self-consistent training on one batch: equations 10 and 11 of the paper. */
import * as tf from "@tensorflow/tfjs";
import { type Batch, partsOf } from "../model/batch.ts";
import type { LabelledExample } from "../model/example.ts";
import { forward } from "../model/model.ts";
import type { Pass } from "../model/pass.ts";
import { OutOfDeviceMemory } from "../support/errors.ts";
import { seedOf } from "../support/random.ts";
import { recordOn, retain, unrecorded } from "../tensor/tape.ts";
import { disposeAll, tidyAsync } from "../tensor/tensors.ts";
import type { StepContext } from "./idea.ts";
import { passWithIdea } from "./idea_loss.ts";
import type { Learner, Rates } from "./learner.ts";
import { passLoss } from "./losses.ts";
import type { NetworkName, PerNetwork } from "./networks.ts";

/** The loss, with its likelihood and its divergence as means per decision. */
export interface Losses {
  loss: number;
  nll: number;
  kl: number | null;
}

/** Each network takes one optimiser step in turn. `number` counts batches from 0, and keys their dropout. */
export async function trainStep(
  learner: Learner,
  examples: readonly LabelledExample[],
  number: number,
  rates: Rates,
  context?: StepContext<object>,
): Promise<PerNetwork<Losses>> {
  const { networks, config, idea } = learner;
  const { alpha } = config;
  const B = examples.length; // problems

  async function step(student: NetworkName, peer: NetworkName): Promise<Losses> {
    const turn = context && { ...context, network: student };
    const parts = partsOf(examples, Math.min(learner.microBatchSize, B));
    const logPeers: tf.Tensor2D[][] = []; // by part, and then by head
    const terms: tf.Tensor[] = [];
    let N = 0; // decisions

    /** One teacher-forced pass, with dropout of its own. */
    function passOf(network: NetworkName, batch: Batch<LabelledExample>): Pass<LabelledExample> {
      const seed = seedOf(config.seed, "dropout", number, student, network);
      const noise = { encoder: config.encoderDropout, decoder: config.dropout, seed };
      return { w: networks.trainingView(network), batch, noise };
    }

    function loss(i: number): tf.Scalar {
      const pass = passOf(student, parts[i]);
      const { outputs, term } = turn && idea?.loss
        ? passWithIdea(idea, turn, networks, pass, logPeers[i]?.[0] ?? null)
        : { outputs: forward(networks.model, pass), term: null };
      const { loss: paper, nll, kl, decisions } = passLoss(outputs, logPeers[i], parts[i], config, idea);
      const whole: tf.Scalar = term ? paper.add(term.mul(parts[i].examples.length / B)) : paper;
      terms.push(retain(unrecorded(() => tf.stack([whole, nll, kl]))));
      N += decisions;
      return whole;
    }

    async function readLosses(): Promise<Losses> {
      const sums = await Promise.all(terms.map((term) => term.data()));
      const [whole, nll, kl] = [0, 1, 2].map((term) => sums.reduce((sum, part) => sum + part[term], 0));
      return { loss: whole, nll: nll / N, kl: alpha > 0 ? kl / N : null };
    }

    /** The step, with the idea's look at the whole gradient before the weights move. */
    async function descendInView(partLosses: readonly (() => tf.Scalar)[]): Promise<Losses> {
      const computed = learner.gradientOf(student, partLosses);
      try {
        const losses = await readLosses();
        const gradients = new Map(computed);
        await tidyAsync(async () => {
          await idea!.afterLoss!({ ...turn!, losses, gradients });
          learner.apply(student, rates, gradients);
        });
        return losses;
      } finally {
        disposeAll(computed);
      }
    }

    if (turn && idea?.beforeLoss) await tidyAsync(() => idea.beforeLoss!(turn));
    try {
      // The peer's distribution is computed afresh from the present θ, and carries no gradient.
      if (alpha > 0) {
        networks.beforePass(peer);
        for (const part of parts) {
          const distributions = (): tf.Tensor2D[] =>
            forward(networks.model, passOf(peer, part)).heads.map(({ logP }) => logP);
          logPeers.push(recordOn(null, () => tf.tidy(distributions)));
        }
      }
      networks.beforePass(student);
      const partLosses = parts.map((_, i) => () => loss(i));
      if (turn && idea?.afterLoss) return await descendInView(partLosses);
      learner.descend(student, rates, partLosses);
      return await readLosses();
    } finally {
      tf.dispose([logPeers, terms]);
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
