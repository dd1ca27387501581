/** The mask m, which is a value: pruning never changes the weights. */
import * as tf from "@tensorflow/tfjs";
import { InputError } from "../support/errors.ts";
import { orderStatistic } from "../tensor/order.ts";
import { put, type Tensors } from "../tensor/tensors.ts";
import type { Config } from "../config/config.ts";
import type { Idea } from "./idea.ts";

type Pruning = Pick<Config, "pruningRate" | "threshold">;

/** True for each entry of `weights` that the sub-network keeps. It drops the least important share; ties are kept. */
export async function computeMask(weights: Tensors, pruning: Pruning, idea?: Idea): Promise<Tensors> {
  const importance = (name: string): tf.Tensor =>
    tf.tidy(() => {
      const weight = weights.get(name)!;
      if (!idea?.importance) return weight.abs();
      const scores = idea.importance(weight, name);
      if (scores instanceof tf.Tensor && tf.util.arraysEqual(scores.shape, weight.shape)) {
        return scores.toFloat();
      }
      throw new InputError(
        `The importance of "${idea.name}" must be a tensor of ${name}'s shape, [${weight.shape}].`,
      );
    });

  const mask: Tensors = new Map();
  if (pruning.pruningRate === 0) return mask;
  const names = [...weights.keys()];
  for (const group of pruning.threshold === "global" ? [names] : names.map((name) => [name])) {
    const scores = group.map(importance);
    try {
      const count = scores.reduce((sum, { size }) => sum + size, 0);
      const threshold = await orderStatistic(scores, Math.floor(pruning.pruningRate * count));
      group.forEach((name, i) => put(mask, name, tf.tidy(() => scores[i].greaterEqual(threshold))));
    } finally {
      tf.dispose(scores);
    }
  }
  return mask;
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
