/** Checks of one pass through a model: its gradients, its search, and its independence of the batch. */
import assert from "node:assert/strict";
import * as tf from "@tensorflow/tfjs";
import { passLoss } from "../../method/losses.ts";
import { type Batch, batchOf, partsOf } from "../../model/batch.ts";
import type { LabelledExample } from "../../model/example.ts";
import { negativeLogLikelihood } from "../../model/likelihood.ts";
import { decode, decoderOf, forward } from "../../model/model.ts";
import { NO_NOISE } from "../../model/pass.ts";
import type { Weights } from "../../model/weights.ts";
import type { TrainedModel } from "../../store/checkpoint.ts";
import { differentiate } from "../../tensor/gradients.ts";
import { recordOn } from "../../tensor/tape.ts";
import { assertClose, randomTensor } from "../../tensor/testing.ts";

/** A briefly trained model, and a few examples as training would give them to it. */
export interface Subject {
  readonly trained: TrainedModel;
  readonly examples: readonly LabelledExample[];
}

/** The products on some machines keep about four digits. */
const TOLERANCE = 2e-3;
const SEARCH = { beamWidth: 3, maxNodes: 9, top: 3 };

/** SCR's loss with dropout, against the sub-network as the peer. */
function lossOf({ trained: { networks } }: Subject, w: Weights, batch: Batch<LabelledExample>): tf.Scalar {
  const outputsOf = (w: Weights, seed: number): ReturnType<typeof forward> =>
    forward(networks.model, { w, batch, noise: { encoder: 0.1, decoder: 0.1, seed } });
  const peers = recordOn(null, () => outputsOf(networks.view("subnetwork"), 1).heads.map(({ logP }) => logP));
  return passLoss(outputsOf(w, 2), peers, batch, { alpha: 0.05, loss: "likelihood" }).loss;
}

/** Each weight's gradient must predict how the loss changes when that weight alone moves. */
export function checkGradients(subject: Subject): void {
  const { networks } = subject.trained,
    w = networks.view("source"),
    batch = batchOf(subject.examples.slice(0, 3));
  const gradients = new Map<string, tf.Tensor>();
  try {
    const keep = (name: string, gradient: tf.Tensor): void =>
      void gradients.set(name, tf.keep(gradient.clone()));
    differentiate(() => lossOf(subject, w, batch), networks.learning("source"), keep).dispose();
    for (const [name, gradient] of gradients) {
      tf.tidy(() => {
        // Half of the direction is the gradient's own, for a strong signal. The random half finds what it lacks.
        const unit = (x: tf.Tensor): tf.Tensor => x.div(x.square().sum().sqrt().add(1e-12));
        const direction = unit(gradient).add(unit(randomTensor(gradient.shape, name)));
        const predicted = gradient.mul(direction).sum().dataSync()[0];
        function at(step: number): number {
          const moved = w(name).add(direction.mul(step));
          const read = Object.assign((other: string) => other === name ? moved : w(other), {
            frozen: w.frozen,
          });
          return tf.tidy(() => lossOf(subject, read, batch).dataSync()[0]);
        }
        // A long step may cross a kink, such as a ReLU's, and a short one is lost in rounding. One must fit.
        let found = NaN;
        const fits = [1e-2, 2e-3, 5e-4].some((step) => {
          found = (at(step) - at(-step)) / (2 * step);
          return Math.abs(found - predicted) <= 5e-4 + 0.03 * Math.abs(predicted);
        });
        assert.ok(
          fits,
          `The gradient of ${name} gives a slope of ${predicted}, and finite differences give ${found}.`,
        );
      });
    }
  } finally {
    tf.dispose([...gradients.values()]);
  }
}

/** The search must give each expression the log-probability that one of the decoders' heads gives it in training. */
export async function checkSearch({ trained: { networks }, examples }: Subject): Promise<void> {
  const { model } = networks, w = networks.view("source");
  const untaught = examples.map(({ taught: _, judged: __, ...example }) => example);
  const beams = await decode(model, w, untaught, SEARCH);
  untaught.forEach((example, i) => {
    assert.ok(beams[i].length > 0, "The search found no expression.");
    for (const { symbols, logProbability } of beams[i]) {
      decoderOf(model).symbols.expression(symbols, example.problem!, model.constants); // It must be well-formed.
      const batch = batchOf([{ ...example, target: symbols.map((symbol) => [symbol]) }]);
      const forced = tf.tidy(() =>
        forward(model, { w, batch, noise: NO_NOISE }).heads.filter(({ isAuxiliary }) => !isAuxiliary)
          .map(({ logP, right }) => -negativeLogLikelihood(logP, right).sum().dataSync()[0])
      );
      assert.ok(
        forced.some((value) => Math.abs(value - logProbability) <= TOLERANCE * Math.max(1, -value)),
        `The search gives the symbols [${symbols}] a log-probability of ${logProbability}, and teacher forcing ${forced}.`,
      );
    }
  });
}

/** A batch's loss must be the sum of its problems' shares, dropout included, and its search theirs one by one. */
export async function checkBatching(subject: Subject): Promise<void> {
  const { trained: { networks }, examples } = subject, w = networks.view("source");
  const [together, alone] = [examples.length, 1].map((size) =>
    partsOf(examples, size).reduce(
      (sum, part) => sum + tf.tidy(() => lossOf(subject, w, part).dataSync()[0]),
      0,
    )
  );
  assertClose([alone], [together], TOLERANCE / 10, "The loss, one problem at a time");
  const beams = await decode(networks.model, w, examples, SEARCH);
  for (const [i, example] of examples.entries()) {
    const [beam] = await decode(networks.model, w, [example], SEARCH);
    const [found, expected] = [beam, beams[i]].map((own) => own.map(({ logProbability }) => logProbability));
    assertClose(found, expected, TOLERANCE, `The beam of problem ${i}, by itself`);
  }
}
