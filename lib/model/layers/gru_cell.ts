/** One step of a GRU from any state, in PyTorch's form. The op `gru` runs whole sequences from a zero state. */
import type * as tf from "@tensorflow/tfjs";
import { gruStep } from "../../tensor/ops/gru.ts";
import { dense, denseLayout, type Layout, type Weights } from "../weights.ts";

export function gruLayout(name: string, inputs: number, d: number): Layout {
  return { ...denseLayout(`${name}.input`, inputs, 3 * d, d), ...denseLayout(`${name}.state`, d, 3 * d) };
}

/** The next state, for input x [rows, inputs] and state h [rows, d]. */
export function gruCell(w: Weights, name: string, x: tf.Tensor2D, h: tf.Tensor2D): tf.Tensor2D {
  return gruStep(dense(w, `${name}.input`, x), dense(w, `${name}.state`, h), h);
}
