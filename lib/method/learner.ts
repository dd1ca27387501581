/** Networks with what trains them. */
import * as tf from "@tensorflow/tfjs";
import type { RateGroup } from "../model/weights.ts";
import { Adam } from "../tensor/adam.ts";
import { differentiate } from "../tensor/gradients.ts";
import { disposeAll, put, type Tensors } from "../tensor/tensors.ts";
import type { Config } from "../config/config.ts";
import type { EpochContext, Idea } from "./idea.ts";
import { KeptTensors } from "./idea_tensors.ts";
import type { NetworkName, Networks } from "./networks.ts";
import { computeMask, ideaMask } from "./pruning.ts";

/** The learning rate of each group of weights. */
export type Rates = Readonly<Record<RateGroup, number>>;

type UseGradient = (name: string, gradient: tf.Tensor) => void;

/** Hands over each gradient, all scaled down alike until their joint norm is at most `most`. */
function clip(gradients: Tensors, most: number, use: UseGradient): void {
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
  /** The tensors that the idea keeps. */
  readonly ideaTensors = new KeptTensors();

  constructor(readonly networks: Networks, readonly config: Config, readonly idea?: Idea<object>) {
    this.microBatchSize = config.microBatchSize ?? Infinity;
    const { source, subnetwork } = networks.weights;
    const first = new Adam(source, config);
    this.optimizers = {
      source: first,
      subnetwork: subnetwork === source ? first : new Adam(subnetwork, config),
    };
  }

  /** Call it before the first batch of each epoch, counted from 0. */
  async beginEpoch(epoch: number, context?: EpochContext<object>): Promise<void> {
    if (epoch === 0 || this.networks.variant.prunesEachEpoch) await this.prune(context);
  }

  /** Recomputes the mask from the present weights. */
  async prune(context?: EpochContext<object>): Promise<void> {
    const { networks, config, idea } = this;
    const mask = idea?.mask && context && config.pruningRate > 0
      ? await ideaMask(networks.prunable, idea, context)
      : await computeMask(networks.prunable, config, idea);
    networks.replaceMask(mask);
  }

  /** The gradient of the sum of `losses`, which are the parts of a batch and are computed in turn. The caller frees it. */
  gradientOf(student: NetworkName, losses: readonly (() => tf.Scalar)[]): Tensors {
    const sums: Tensors = new Map();
    const add = (name: string, part: tf.Tensor): void =>
      put(sums, name, sums.get(name)?.add(part) ?? part.clone());
    try {
      for (const loss of losses) differentiate(loss, this.networks.learning(student), add).dispose();
      return sums;
    } catch (error) {
      disposeAll(sums);
      throw error;
    }
  }

  /** One optimiser step on a whole gradient. */
  apply(student: NetworkName, rates: Rates, gradients: Tensors): void {
    const { clipNorm } = this.config;
    this.#step(student, rates, (use) => {
      if (clipNorm !== null) clip(gradients, clipNorm, use);
      else for (const [name, gradient] of gradients) use(name, gradient);
    });
  }

  /** One optimiser step on the sum of `losses`. Unless it is clipped, the last part's gradient is used as it comes. */
  descend(student: NetworkName, rates: Rates, losses: readonly (() => tf.Scalar)[]): void {
    const isClipped = this.config.clipNorm !== null;
    const sums = this.gradientOf(student, isClipped ? losses : losses.slice(0, -1));
    try {
      if (isClipped) return this.apply(student, rates, sums);
      this.#step(student, rates, (use) => {
        const finish = (name: string, part: tf.Tensor): void => {
          use(name, sums.get(name)?.add(part) ?? part);
          sums.get(name)?.dispose();
        };
        differentiate(losses.at(-1)!, this.networks.learning(student), finish).dispose();
      });
    } finally {
      disposeAll(sums);
    }
  }

  #step(student: NetworkName, rates: Rates, backward: (use: UseGradient) => void): void {
    const { layout } = this.networks;
    this.optimizers[student].step((update) =>
      backward((name, gradient) => update(name, gradient, rates[layout[name].rate]))
    );
  }

  /** Frees the optimisers' state and the idea's tensors. The networks stay. */
  [Symbol.dispose](): void {
    for (const optimizer of Object.values(this.optimizers)) optimizer.dispose();
    this.ideaTensors.clear();
  }
}
