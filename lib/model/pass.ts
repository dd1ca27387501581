/** One pass of a network over a batch. */
import type * as tf from "@tensorflow/tfjs";
import { seedOf } from "../support/random.ts";
import { dropout } from "../tensor/ops/dropout.ts";
import type { Batch, Site } from "./batch.ts";
import type { Example } from "./example.ts";
import type { Weights } from "./weights.ts";

/** Dropout's rates, and the seed of this pass's masks. */
export interface Noise {
  readonly encoder: number;
  readonly decoder: number;
  readonly seed: number;
}

export const NO_NOISE: Noise = { encoder: 0, decoder: 0, seed: 0 };

export interface Pass<E extends Example = Example> {
  readonly w: Weights;
  readonly batch: Batch<E>;
  readonly noise: Noise;
}

/** D in the equations. `place` names where in the model it stands, and `sites` says what each row of x is. */
export type Dropout = (place: string, x: tf.Tensor2D, sites: readonly Site[]) => tf.Tensor2D;

/** A row's mask follows from its site in the whole batch, so splitting the batch changes nothing. */
export function dropoutOf({ batch: { whole }, noise }: Pass, part: "encoder" | "decoder"): Dropout {
  if (noise[part] === 0) return (_place, x) => x;
  return (place, x, sites) => {
    const keys = new Int32Array(sites.length);
    sites.forEach(({ problem, index }, i) => keys[i] = index * whole.size + whole.first + problem);
    return dropout(x, noise[part], Int32Array.of(noise.seed >>> 1, seedOf(part, place) >>> 1), keys);
  };
}
