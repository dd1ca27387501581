/** The mask m, which is a value: pruning never changes the weights. */
import * as tf from "@tensorflow/tfjs";
import { InputError } from "../support/errors.ts";
import { orderStatistic } from "../tensor/order.ts";
import { put, type Tensors, tidyAsync } from "../tensor/tensors.ts";
import type { Config } from "../config/config.ts";
import type { EpochContext, Idea } from "./idea.ts";

type Pruning = Pick<Config, "pruningRate" | "threshold">;

/** True for each entry that the sub-network keeps. */
export interface Mask extends Tensors {
  /** By weight, the least magnitude that is kept. It is there only if magnitudes alone chose the mask. */
  thresholds?: Record<string, number>;
}

/** The mask that drops the least important share of `weights`. Ties are kept. */
export async function computeMask(weights: Tensors, pruning: Pruning, idea?: Idea<object>): Promise<Mask> {
  const importance = (name: string): tf.Tensor =>
    tf.tidy(() => {
      const weight = weights.get(name)!;
      if (!idea?.importance) return weight.clone();
      const scores = idea.importance(weight, name);
      if (scores instanceof tf.Tensor && tf.util.arraysEqual(scores.shape, weight.shape)) {
        return scores.toFloat();
      }
      throw new InputError(
        `The importance of "${idea.name}" must be a tensor of ${name}'s shape, [${weight.shape}].`,
      );
    });

  // Magnitudes are taken one matrix at a time, since all at once they would double the weights' memory.
  const measure = idea?.importance ? tf.clone : tf.abs;
  const mask: Mask = new Map();
  const thresholds: Record<string, number> = {};
  if (pruning.pruningRate === 0) return mask;
  const names = [...weights.keys()];
  for (const group of pruning.threshold === "global" ? [names] : names.map((name) => [name])) {
    const scores = group.map(importance);
    try {
      const count = scores.reduce((sum, { size }) => sum + size, 0);
      const threshold = await orderStatistic(scores, Math.floor(pruning.pruningRate * count), measure);
      group.forEach((name, i) => put(mask, name, tf.tidy(() => measure(scores[i]).greaterEqual(threshold))));
      for (const name of group) thresholds[name] = threshold;
    } finally {
      tf.dispose(scores);
    }
  }
  return idea?.importance ? mask : Object.assign(mask, { thresholds });
}

/** The mask that an idea makes by itself. */
export function ideaMask(
  weights: Tensors,
  idea: Idea<object>,
  context: EpochContext<object>,
): Promise<Tensors> {
  return tidyAsync(async () => {
    const made = await idea.mask!({ ...context, prunable: weights });
    const entries: [string, tf.Tensor][] = made instanceof Map ? [...made] : Object.entries(made ?? {});
    for (const [name, kept] of entries) {
      const shape = weights.get(name)?.shape;
      if (shape && kept instanceof tf.Tensor && tf.util.arraysEqual(kept.shape, shape)) continue;
      const expected = shape
        ? `must be a tensor of its shape, [${shape}]`
        : "cannot be made: it is not among `prunable`";
      throw new InputError(`The mask of "${idea.name}" for ${name} ${expected}.`);
    }
    return new Map(entries.map(([name, kept]) => [name, tf.keep(kept.toFloat().notEqual(0))]));
  });
}

/** The share of each matrix that `mask` drops. */
export async function sparsityOf(mask: Tensors): Promise<Record<string, number>> {
  const sparsity: Record<string, number> = {};
  for (const [name, kept] of mask) {
    const flags = await kept.data();
    let count = 0;
    for (let i = 0; i < flags.length; i++) count += flags[i];
    sparsity[name] = Number((1 - count / flags.length).toFixed(6));
  }
  return sparsity;
}
