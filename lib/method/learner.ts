/** Networks with what trains them. */
import * as tf from "@tensorflow/tfjs";
import { Adam } from "../tensor/adam.ts";
import { disposeAll, put, type Tensors } from "../tensor/tensors.ts";
import type { Config } from "../config/config.ts";
import type { Idea } from "./idea.ts";
import type { NetworkName, Networks } from "./networks.ts";
import { computeMask } from "./pruning.ts";

/** Learning rates. The encoder's projection is new, like the decoder, and learns at the decoder's rate. */
export interface Rates {
  readonly encoder: number;
  readonly decoder: number;
}

export class Learner implements Disposable {
  /** Shared weights share one optimiser, whose step count then rises twice a batch. */
  readonly optimizers: Readonly<Record<NetworkName, Adam>>;
  /** The gradient of the batch's parts so far. */
  readonly #accumulated: Tensors = new Map();

  constructor(readonly networks: Networks, readonly config: Config, readonly idea?: Idea) {
    const { source, subnetwork } = networks.weights, first = new Adam(source, config);
    this.optimizers = {
      source: first,
      subnetwork: subnetwork === source ? first : new Adam(subnetwork, config),
    };
  }

  /** Recomputes the mask from the present weights. */
  async prune(): Promise<void> {
    this.networks.replaceMask(await computeMask(this.networks.weights.source, this.config, this.idea));
  }

  /** Takes the gradients of one part of a batch: it adds them up, and with the last part takes a step. */
  receiver(student: NetworkName, rates: Rates, isLast: boolean): (name: string, gradient: tf.Tensor) => void {
    const optimizer = this.optimizers[student], sums = this.#accumulated;
    if (isLast) optimizer.beginStep();
    return (name, part) => {
      const gradient = sums.has(name) ? tf.add(sums.get(name)!, part) : part;
      if (!isLast) return put(sums, name, gradient.clone());
      sums.get(name)?.dispose();
      sums.delete(name);
      const inEncoder = name.startsWith("encoder.") && !name.startsWith("encoder.projection.");
      optimizer.update(name, gradient, inEncoder ? rates.encoder : rates.decoder);
    };
  }

  /** Frees the optimisers' state. The networks stay. */
  [Symbol.dispose](): void {
    for (const optimizer of Object.values(this.optimizers)) optimizer.dispose();
    disposeAll(this.#accumulated);
  }
}
