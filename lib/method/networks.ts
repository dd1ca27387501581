/** The source network and the sub-network, as weights and a mask. */
import type * as tf from "@tensorflow/tfjs";
import { layoutOf, type Model } from "../model/model.ts";
import { initialValues, type Weights } from "../model/weights.ts";
import { seedOf } from "../support/random.ts";
import { masked } from "../tensor/ops/mask.ts";
import type { HostTensor } from "../tensor/files/safetensors.ts";
import { disposeAll, put, type Tensors, upload } from "../tensor/tensors.ts";
import type { Config } from "../config/config.ts";

export type NetworkName = "source" | "subnetwork";

/** One thing for each network. A run of one network has no sub-network. */
export interface PerNetwork<T> {
  source: T;
  subnetwork: T | null;
}

/** Yields pretrained weights, to take the place of random ones. */
export type PretrainedWeights = () => AsyncIterable<[name: string, tensor: HostTensor]>;

export class Networks implements Disposable {
  /** θ. The two are one map unless the networks are separate. */
  readonly weights: Readonly<Record<NetworkName, Tensors>>;
  /** m. It is empty where nothing is pruned. */
  mask: Tensors = new Map();

  /** Networks with no weights yet. */
  constructor(readonly model: Model, readonly variant: Config["variant"]) {
    const source: Tensors = new Map();
    this.weights = { source, subnetwork: variant === "separate" ? new Map() : source };
  }

  get names(): NetworkName[] {
    return this.variant === "single" ? ["source"] : ["source", "subnetwork"];
  }

  /** The networks that have weights of their own. */
  get owners(): NetworkName[] {
    return this.variant === "separate" ? ["source", "subnetwork"] : ["source"];
  }

  async initialise(seed: number, pretrained?: PretrainedWeights): Promise<void> {
    for (const owner of this.owners) {
      const weights = this.weights[owner];
      for await (const [name, values] of pretrained?.() ?? []) put(weights, name, upload(values));
      for (const [name, spec] of Object.entries(layoutOf(this.model))) {
        if (!weights.has(name)) put(weights, name, upload(initialValues(name, spec, seedOf(seed, owner))));
      }
    }
  }

  /**
   * θ for the source and m ⊙ θ for the sub-network. A masked weight is computed at its first use, inside
   * the caller's `tf.tidy` and on the tape, so the sub-network's gradient is m ⊙ ∇ by the chain rule.
   */
  view(network: NetworkName): Weights {
    const weights = this.weights[network], pruned: Tensors = new Map();
    return (name: string): tf.Tensor => {
      const mask = network === "subnetwork" ? this.mask.get(name) : undefined;
      if (!mask) return weights.get(name)!;
      if (pruned.get(name)?.isDisposed ?? true) pruned.set(name, masked(weights.get(name)!, mask));
      return pruned.get(name)!;
    };
  }

  /** As `view`, but masked once and kept until disposed: for many passes with no training between them. */
  frozen(network: NetworkName): Weights & Disposable {
    const view = this.view(network), pruned: Tensors = new Map();
    for (const name of network === "subnetwork" ? this.mask.keys() : []) put(pruned, name, view(name));
    return Object.assign(view, { [Symbol.dispose]: () => disposeAll(pruned) });
  }

  /** As `view`, except that the authors' code prunes θ itself, and so leaves the gradient unmasked. */
  trainingView(network: NetworkName): Weights {
    return this.view(this.variant === "released" ? "source" : network);
  }

  /** Only in the authors' code: θ ← m ⊙ θ before each training pass of the sub-network. */
  beforePass(network: NetworkName): void {
    if (this.variant !== "released" || network !== "subnetwork") return;
    const weights = this.weights.source;
    for (const [name, mask] of this.mask) put(weights, name, masked(weights.get(name)!, mask));
  }

  replaceMask(mask: Tensors): void {
    disposeAll(this.mask);
    this.mask = mask;
  }

  [Symbol.dispose](): void {
    for (const tensors of [this.weights.source, this.weights.subnetwork, this.mask]) disposeAll(tensors);
  }
}
