/** The source network and the sub-network, as weights and a mask. */
import * as tf from "@tensorflow/tfjs";
import type { PretrainedWeights } from "../model/encoders/encoder.ts";
import { layoutOf, type Model } from "../model/model.ts";
import { initialValues, type Layout, type Weights } from "../model/weights.ts";
import { seedOf } from "../support/random.ts";
import type { HostTensor } from "../tensor/files/safetensors.ts";
import { Frozen } from "../tensor/frozen.ts";
import { masked } from "../tensor/ops/mask.ts";
import { retain } from "../tensor/tape.ts";
import { disposeAll, put, type Tensors, upload } from "../tensor/tensors.ts";
import type { Config } from "../config/config.ts";
import type { Mask } from "./pruning.ts";
import { type NetworkName, type Variant, VARIANTS } from "./variants.ts";

export type { NetworkName };

/** One thing for each network. A run of one network has no sub-network. */
export interface PerNetwork<T> {
  source: T;
  subnetwork: T | null;
}

export class Networks implements Disposable {
  /** θ. The two are one map unless the networks are separate. */
  readonly weights: Readonly<Record<NetworkName, Tensors>>;
  /** m. It is empty where nothing is pruned. */
  mask: Mask = new Map();
  readonly layout: Layout;
  readonly variant: Variant;
  /** The frozen weights that have been read, without the mask and with it. */
  readonly #frozen = { whole: new Map<string, Frozen>(), pruned: new Map<string, Frozen>() };

  /** Networks with no weights yet. */
  constructor(readonly model: Model, variant: Config["variant"]) {
    this.layout = layoutOf(model);
    this.variant = VARIANTS[variant];
    const source: Tensors = new Map();
    this.weights = { source, subnetwork: this.owners.includes("subnetwork") ? new Map() : source };
  }

  /** The networks that there are, the source first. */
  get names(): NetworkName[] {
    return (["source", "subnetwork"] as const).filter((name) => this.variant.turns.includes(name));
  }

  /** The networks that have weights of their own. */
  get owners(): readonly NetworkName[] {
    return this.variant.owners;
  }

  /** Whether the sub-network is anything other than the source. */
  get differ(): boolean {
    return this.owners.length > 1 || this.mask.size > 0;
  }

  /** The source's weights of the kinds that the mask covers. */
  get prunable(): Tensors {
    const weights = [...this.weights.source];
    return new Map(weights.filter(([name]) => this.variant.prunes.includes(this.layout[name].kind)));
  }

  /** A network's weights that are not frozen. */
  learning(network: NetworkName): Tensors {
    return new Map([...this.weights[network]].filter(([name]) => !this.layout[name].frozen));
  }

  /** Gives every owner this frozen weight. They share its memory, since nothing changes it. */
  putFrozen(name: string, weight: tf.Tensor): void {
    for (const owner of this.owners) put(this.weights[owner], name, retain(weight));
  }

  /** `pretrained` gives an owner's weights that are not to be random. */
  async initialise(
    seed: number,
    pretrained?: (owner: NetworkName) => ReturnType<PretrainedWeights>,
  ): Promise<void> {
    for (const owner of this.owners) {
      const weights = this.weights[owner];
      const add = (name: string, values: HostTensor): void => {
        if (!this.layout[name].frozen) put(weights, name, upload(values));
        else if (!weights.has(name)) tf.tidy(() => this.putFrozen(name, upload(values)));
      };
      for await (const [name, values] of pretrained?.(owner) ?? []) add(name, values);
      for (const [name, spec] of Object.entries(this.layout)) {
        if (!weights.has(name)) add(name, initialValues(name, spec, seedOf(seed, owner)));
      }
    }
  }

  /** A variant that overwrites θ prunes both networks. It cannot overwrite a frozen weight, which is masked instead. */
  #frozenIn(network: NetworkName, name: string): Frozen {
    const mask = network === "subnetwork" || this.variant.overwrites ? this.mask.get(name) : undefined;
    const known = mask ? this.#frozen.pruned : this.#frozen.whole;
    if (!known.has(name)) known.set(name, new Frozen(this.weights.source.get(name)!, mask));
    return known.get(name)!;
  }

  /** The mask's entries for the weights that learn. */
  get #learningMask(): [string, tf.Tensor][] {
    return [...this.mask].filter(([name]) => !this.layout[name].frozen);
  }

  /**
   * θ for the source and m ⊙ θ for the sub-network. A masked weight is computed at its first use, inside
   * the caller's `tf.tidy` and on the tape, so the sub-network's gradient is m ⊙ ∇ by the chain rule.
   * A frozen one is masked once for each mask.
   */
  view(network: NetworkName): Weights {
    const weights = this.weights[network];
    const pruned: Tensors = new Map();
    const frozen = (name: string): Frozen => this.#frozenIn(network, name);
    const read = (name: string): tf.Tensor => {
      if (this.layout[name]?.frozen) return frozen(name).values;
      const mask = network === "subnetwork" ? this.mask.get(name) : undefined;
      if (!mask) return weights.get(name)!;
      if (pruned.get(name)?.isDisposed ?? true) pruned.set(name, masked(weights.get(name)!, mask));
      return pruned.get(name)!;
    };
    return Object.assign(read, { frozen });
  }

  /** As `view`, but masked once and kept until disposed: for many passes with no training between them. */
  held(network: NetworkName): Weights & Disposable {
    const view = this.view(network);
    const pruned: Tensors = new Map();
    for (const [name] of network === "subnetwork" ? this.#learningMask : []) put(pruned, name, view(name));
    return Object.assign(view, { [Symbol.dispose]: () => disposeAll(pruned) });
  }

  /** As `view`, unless the variant overwrites θ, which then is the sub-network. */
  trainingView(network: NetworkName): Weights {
    return this.view(this.variant.overwrites ? "source" : network);
  }

  /** Only where the variant overwrites: θ ← m ⊙ θ before each training pass of the sub-network. */
  beforePass(network: NetworkName): void {
    if (!this.variant.overwrites || network !== "subnetwork") return;
    const weights = this.weights.source;
    for (const [name, mask] of this.#learningMask) put(weights, name, masked(weights.get(name)!, mask));
  }

  /** Takes a step. If it fails, what `beforePass` overwrote is put back, so that it can be taken again. */
  async undoingOnFailure<T>(step: () => Promise<T>): Promise<T> {
    const { source } = this.weights;
    const names = this.variant.overwrites ? this.#learningMask.map(([name]) => name) : [];
    const before = names.map((name) => retain(source.get(name)!));
    try {
      return await step();
    } catch (error) {
      names.forEach((name, i) => put(source, name, retain(before[i])));
      throw error;
    } finally {
      for (const weight of before) weight.dispose();
    }
  }

  /** Takes a copy of the other's weights and mask. Both must have the same frozen weights, if this has any yet. */
  copyFrom(other: Networks): void {
    for (const owner of this.owners) {
      for (const [name, weight] of other.weights[owner]) {
        // A clone would share the memory that the optimiser changes.
        if (!this.layout[name].frozen) put(this.weights[owner], name, weight.mul(1));
        else if (!this.weights[owner].has(name)) this.putFrozen(name, weight);
      }
    }
    const mask = new Map([...other.mask].map(([name, kept]) => [name, retain(kept)]));
    this.replaceMask(Object.assign(mask, { thresholds: other.mask.thresholds }));
  }

  replaceMask(mask: Mask): void {
    release(this.#frozen.pruned);
    disposeAll(this.mask);
    this.mask = mask;
  }

  [Symbol.dispose](): void {
    Object.values(this.#frozen).forEach(release);
    for (const tensors of [this.weights.source, this.weights.subnetwork, this.mask]) disposeAll(tensors);
  }
}

function release(frozen: Map<string, Frozen>): void {
  for (const weight of frozen.values()) weight[Symbol.dispose]();
  frozen.clear();
}
