/** One pass of a network over a batch. */
import type * as tf from "@tensorflow/tfjs";
import { seedOf } from "../support/random.ts";
import type { Drop } from "../tensor/kernels.ts";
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

/** The mask at one place, or null for none. A row's follows from its site in the whole batch, however that is split. */
export function dropAt(
  { batch: { whole }, noise }: Pass,
  part: "encoder" | "decoder",
  place: string,
  sites: readonly Site[],
): Drop | null {
  if (noise[part] === 0) return null;
  const keys = new Int32Array(sites.length);
  sites.forEach(({ problem, index }, i) => keys[i] = index * whole.examples.length + whole.first + problem);
  return { rate: noise[part], seed: Int32Array.of(noise.seed >>> 1, seedOf(part, place) >>> 1), keys };
}

export function dropoutOf(pass: Pass, part: "encoder" | "decoder"): Dropout {
  return (place, x, sites) => dropout(x, dropAt(pass, part, place, sites));
}
