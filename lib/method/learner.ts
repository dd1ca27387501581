/** Networks with what trains them. */
import * as tf from "@tensorflow/tfjs";
import type { RateGroup } from "../model/weights.ts";
import { Adam } from "../tensor/adam.ts";
import { differentiate } from "../tensor/gradients.ts";
import { disposeAll, put, type Tensors } from "../tensor/tensors.ts";
import type { Config } from "../config/config.ts";
import type { Idea } from "./idea.ts";
import type { NetworkName, Networks } from "./networks.ts";
import { computeMask } from "./pruning.ts";

/** The learning rate of each group of weights. */
export type Rates = Readonly<Record<RateGroup, number>>;

/** Hands over each gradient, all scaled down alike until their joint norm is at most `most`. */
function clip(gradients: Tensors, most: number, use: (name: string, gradient: tf.Tensor) => void): void {
  tf.tidy(() => {
    const squares = [...gradients.values()].map((gradient) => tf.tidy(() => gradient.square().sum()));
    const scale = tf.minimum(1, tf.div(most, tf.addN(squares).sqrt().add(1e-6)));
    for (const [name, gradient] of gradients) tf.tidy(() => use(name, gradient.mul(scale)));
  });
}

export class Learner implements Disposable {
  /** Shared weights share one optimiser, whose step count then rises twice a batch. */
  readonly optimizers: Readonly<Record<NetworkName, Adam>>;
  /** Problems at a time. It is halved whenever the GPU's memory runs out. */
  microBatchSize: number;

  constructor(readonly networks: Networks, readonly config: Config, readonly idea?: Idea) {
    this.microBatchSize = config.microBatchSize ?? Infinity;
    const { source, subnetwork } = networks.weights;
    const first = new Adam(source, config);
    this.optimizers = {
      source: first,
      subnetwork: subnetwork === source ? first : new Adam(subnetwork, config),
    };
  }

  /** Call it before the first batch of each epoch, counted from 0. */
  async beginEpoch(epoch: number): Promise<void> {
    if (epoch === 0 || this.networks.variant.prunesEachEpoch) await this.prune();
  }

  /** Recomputes the mask from the present weights. */
  async prune(): Promise<void> {
    this.networks.replaceMask(await computeMask(this.networks.prunable, this.config, this.idea));
  }

  /** One optimiser step on the sum of `losses`, which are the parts of a batch and are computed in turn. */
  descend(student: NetworkName, rates: Rates, losses: readonly (() => tf.Scalar)[]): void {
    const { clipNorm } = this.config;
    const weights = this.networks.weights[student];
    const sums: Tensors = new Map();
    const plusEarlier = (name: string, part: tf.Tensor): tf.Tensor => sums.get(name)?.add(part) ?? part;
    try {
      // Only clipping needs all of the last part's gradients at once. Otherwise each is used as it comes.
      for (const loss of clipNorm === null ? losses.slice(0, -1) : losses) {
        differentiate(loss, weights, (name, part) => put(sums, name, plusEarlier(name, part).clone()))
          .dispose();
      }
      this.optimizers[student].step((update) => {
        const use = (name: string, gradient: tf.Tensor): void => {
          update(name, gradient, rates[this.networks.layout[name].rate]);
          sums.get(name)?.dispose();
        };
        if (clipNorm !== null) clip(sums, clipNorm, use);
        else {differentiate(losses.at(-1)!, weights, (name, part) => use(name, plusEarlier(name, part)))
            .dispose();}
      });
    } finally {
      disposeAll(sums);
    }
  }

  /** Frees the optimisers' state. The networks stay. */
  [Symbol.dispose](): void {
    for (const optimizer of Object.values(this.optimizers)) optimizer.dispose();
  }
}
