/** Stacked bidirectional GRU layers, in PyTorch's form. */
import * as tf from "@tensorflow/tfjs";
import { gru } from "../../tensor/ops/gru.ts";
import { beside, gather } from "../../tensor/ops/rows.ts";
import type { Span } from "../../tensor/spans.ts";
import { dense, type Layout, type Weights } from "../weights.ts";
import { gruLayout } from "./gru_cell.ts";

const DIRECTIONS = ["forward", "backward"];

export interface Recurrence {
  /** Its weights are `NAME.layer0.forward` and so on. */
  readonly name: string;
  readonly layers: number;
}

/** Each direction's states have this `width`. */
export function bidirectionalLayout({ name, layers }: Recurrence, inputs: number, width: number): Layout {
  const layout = {};
  for (let layer = 0; layer < layers; layer++) {
    for (const direction of DIRECTIONS) {
      Object.assign(
        layout,
        gruLayout(`${name}.layer${layer}.${direction}`, layer === 0 ? inputs : 2 * width, width),
      );
    }
  }
  return layout;
}

/** One direction of one layer, along each span from a zero state: [rows, width] */
export function recurrent(
  w: Weights,
  name: string,
  x: tf.Tensor2D,
  spans: readonly Span[],
  reversed = false,
): tf.Tensor2D {
  return tf.tidy(() =>
    gru(dense(w, `${name}.input`, x), w(`${name}.state.weight`), w(`${name}.state.bias`), spans, reversed)
  );
}

/** The top layer's states in each direction. A layer reads both directions of the one below, after `D`. */
export function bidirectional(
  w: Weights,
  { name, layers }: Recurrence,
  inputs: tf.Tensor2D,
  spans: readonly Span[],
  D: (layer: string, x: tf.Tensor2D) => tf.Tensor2D = (_, x) => x,
): tf.Tensor2D[] {
  let states: tf.Tensor2D[] = [];
  for (let layer = 0; layer < layers; layer++) {
    const x = D(`layer${layer}`, layer === 0 ? inputs : beside(...states));
    states = DIRECTIONS.map((direction) =>
      recurrent(w, `${name}.layer${layer}.${direction}`, x, spans, direction === "backward")
    );
  }
  return states;
}

/** Each direction's state once it has read a whole span: the last forward one, and the first backward one. */
export function finalStates(
  [forward, backward]: readonly tf.Tensor2D[],
  spans: readonly Span[],
): tf.Tensor2D[] {
  return [
    gather(forward, spans.map(({ start, count }) => start + count - 1)),
    gather(backward, spans.map(({ start }) => start)),
  ];
}
