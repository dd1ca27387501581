/** One step of a GRU from any state, in PyTorch's form. The op `gru` runs whole sequences from a zero state. */
import * as tf from "@tensorflow/tfjs";
import { dense, denseLayout, type Layout, type Weights } from "../weights.ts";

export function gruLayout(name: string, inputs: number, d: number): Layout {
  return { ...denseLayout(`${name}.input`, inputs, 3 * d, d), ...denseLayout(`${name}.state`, d, 3 * d) };
}

/** The next state, for input x [rows, inputs] and state h [rows, d]. */
export function gruCell(w: Weights, name: string, x: tf.Tensor2D, h: tf.Tensor2D): tf.Tensor2D {
  const [xr, xz, xn] = tf.split(dense(w, `${name}.input`, x), 3, 1);
  const [hr, hz, hn] = tf.split(dense(w, `${name}.state`, h), 3, 1);
  const reset = tf.sigmoid(xr.add(hr));
  const update = tf.sigmoid(xz.add(hz));
  const candidate = tf.tanh(xn.add(reset.mul(hn)));
  return candidate.add(update.mul(h.sub(candidate)));
}
