/** One network as a model by itself, with its mask applied: for an export, or for a warm start. */
import * as tf from "@tensorflow/tfjs";
import { baseOf, mergedWeight, withBase, withoutAdapters } from "../model/adapters.ts";
import type { Model } from "../model/model.ts";
import type { HostTensor } from "../tensor/files/safetensors.ts";
import type { NetworkName, Networks } from "./networks.ts";

export interface Alone {
  readonly model: Model;
  /** One of its weights, which the caller then owns. */
  weight(name: string): tf.Tensor;
  read(name: string): Promise<HostTensor>;
}

function aloneWith(model: Model, compute: (name: string) => tf.Tensor): Alone {
  const weight = (name: string): tf.Tensor => tf.tidy(() => compute(name).clone());
  async function read(name: string): Promise<HostTensor> {
    const tensor = weight(name);
    return { shape: tensor.shape, data: await tensor.data().finally(() => tensor.dispose()) };
  }
  return { model, weight, read };
}

/** The network with any adapters merged into their matrices, which are then no longer frozen. */
export function merged(networks: Networks, network: NetworkName): Alone {
  const { model, layout } = networks;
  const w = networks.view(network);
  return aloneWith(withoutAdapters(model), (name) => mergedWeight(w, layout, name));
}

/**
 * The network with its adapters as they are. The pruning of its frozen matrices becomes part of its base. That
 * takes thresholds, so under a mask of an idea's own the adapters are merged after all.
 */
export function unmerged(networks: Networks, network: NetworkName): Alone {
  const { model, layout, mask: { thresholds } } = networks;
  const base = baseOf(model);
  if (!base) return merged(networks, network);
  const w = networks.view(network);
  const prunedBelow = { ...base.prunedBelow };
  for (const name of Object.keys(layout).filter((name) => layout[name].frozen && w.frozen(name).mask)) {
    if (!thresholds) return merged(networks, network);
    prunedBelow[name] = Math.max(prunedBelow[name] ?? 0, thresholds[name]);
  }
  return aloneWith(withBase(model, { ...base, prunedBelow }), w);
}
