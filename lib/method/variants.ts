/** How the two networks stand to each other. Every other file of the method looks it up here. */
import type { Config } from "../config/config.ts";
import type { WeightKind } from "../model/weights.ts";

export type NetworkName = "source" | "subnetwork";

export interface Variant {
  /** The networks that take a step on each batch, in order. */
  readonly turns: readonly NetworkName[];
  /** The networks that have weights of their own. */
  readonly owners: readonly NetworkName[];
  /** The kinds of weight that the mask covers. */
  readonly prunes: readonly WeightKind[];
  /** Whether the mask is computed anew for each epoch, or only before the first. */
  readonly prunesEachEpoch: boolean;
  /** Whether training sets θ ← m ⊙ θ before each pass of the sub-network, and so leaves its gradient unmasked. */
  readonly overwrites: boolean;
}

/** The method as the paper's text gives it. */
const shared: Variant = {
  turns: ["subnetwork", "source"],
  owners: ["source"],
  prunes: ["matrix"],
  prunesEachEpoch: true,
  overwrites: false,
};

export const VARIANTS: Readonly<Record<Config["variant"], Variant>> = {
  shared,
  separate: { ...shared, owners: ["source", "subnetwork"] },
  single: { ...shared, turns: ["source"] },
  // The method as the authors' code does it.
  released: {
    turns: ["source", "subnetwork"],
    owners: ["source"],
    prunes: ["matrix", "gain"],
    prunesEachEpoch: false,
    overwrites: true,
  },
};
