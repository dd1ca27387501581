/** A model's weights: their names and shapes, their first values, and the layers that read them. */
import type * as tf from "@tensorflow/tfjs";
import { Random } from "../support/random.ts";
import type { Frozen } from "../tensor/frozen.ts";
import { gated } from "../tensor/ops/activations.ts";
import { linear } from "../tensor/ops/linear.ts";
import type { HostTensor } from "../tensor/files/safetensors.ts";

/** A network is its weights, by name. The sub-network is the same model given other weights. */
export interface Weights {
  (name: string): tf.Tensor;
  /** A frozen weight, for an op that can use what has been prepared from it. */
  frozen(name: string): Frozen;
}

/** Embeddings are matrices too. A gain is a LayerNorm's. Adapters and an idea's weights are kinds of their own. */
export type WeightKind = "matrix" | "bias" | "gain" | "adapter" | "idea";

/** The weights that share a learning rate. */
export type RateGroup = "encoder" | "decoder";

export interface WeightSpec {
  readonly shape: readonly number[];
  /** Decides whether it is pruned. */
  readonly kind: WeightKind;
  readonly rate: RateGroup;
  /** A frozen weight keeps its pretrained values. It has no gradient, and no place in a checkpoint. */
  readonly frozen?: boolean;
  /** Where a warm start lengthens an axis, how many entries at its end stay at its end. */
  readonly tail?: number;
  /** Draws one first value. */
  readonly draw: (random: Random) => number;
}

/** The weights that a part of the model needs. Matrices are [inputs, outputs]. */
export type Layout = Readonly<Record<string, WeightSpec>>;

function specOf(shape: readonly number[], draw: WeightSpec["draw"]): WeightSpec {
  return { shape, kind: shape.length === 2 ? "matrix" : "bias", rate: "decoder", draw };
}

/** The same weights, learning at the encoder's rate. Others learn at the decoder's. */
export function atEncoderRate(layout: Layout): Layout {
  return Object.fromEntries(
    Object.entries(layout).map(([name, spec]) => [name, { ...spec, rate: "encoder" }]),
  );
}

/** PyTorch's initialisation of a layer: uniform within ±1/√fanIn. */
export function uniform(shape: readonly number[], fanIn = shape[0]): WeightSpec {
  return specOf(shape, (random) => (2 * random.uniform() - 1) / Math.sqrt(fanIn));
}

export function normal(shape: readonly number[], deviation = 1): WeightSpec {
  return specOf(shape, (random) => deviation * random.normal());
}

export function denseLayout(name: string, inputs: number, outputs: number, fanIn = inputs): Layout {
  return {
    [`${name}.weight`]: uniform([inputs, outputs], fanIn),
    [`${name}.bias`]: uniform([outputs], fanIn),
  };
}

/** A dense layer before a ReLU. Its first values keep the signal's size (He et al. 2015), so that many can be stacked. */
export function reluLayout(name: string, inputs: number, outputs: number): Layout {
  return {
    ...denseLayout(name, inputs, outputs),
    [`${name}.weight`]: uniform([inputs, outputs], inputs / 6),
  };
}

/** W·x + b */
export function dense(w: Weights, name: string, x: tf.Tensor2D): tf.Tensor2D {
  return linear(x, w(`${name}.weight`), w(`${name}.bias`));
}

export function normLayout(name: string, width: number): Layout {
  return {
    [`${name}.gain`]: { ...specOf([width], () => 1), kind: "gain" },
    [`${name}.bias`]: specOf([width], () => 0),
  };
}

export function gateLayout(name: string, inputs: number, outputs: number): Layout {
  return denseLayout(name, inputs, 2 * outputs);
}

/** tanh(W·x + b) ⊙ σ(W′·x + b′), with W and W′ side by side in one matrix. */
export function gate(w: Weights, name: string, x: tf.Tensor2D): tf.Tensor2D {
  return gated(dense(w, name, x));
}

/** A weight's first values. They depend on its name and the seed, not on the other weights. */
export function initialValues(name: string, { shape, draw }: WeightSpec, seed: number): HostTensor {
  const random = new Random(seed, name);
  const data = new Float32Array(shape.reduce((a, b) => a * b, 1));
  for (let i = 0; i < data.length; i++) data[i] = draw(random);
  return { shape: [...shape], data };
}

/** `fresh`, with a parent's values in all the places that the parent has. At most one axis has grown. */
export function inherited(fresh: HostTensor, parent: HostTensor, { tail = 0 }: WeightSpec): HostTensor {
  const axis = fresh.shape.findIndex((size, i) => size !== parent.shape[i]);
  if (axis < 0) return parent;
  const inner = fresh.shape.slice(axis + 1).reduce((a, b) => a * b, 1);
  const [from, to] = [parent, fresh].map(({ shape }) => shape[axis] * inner);
  const head = from - tail * inner;
  const data = fresh.data.slice();
  for (let block = 0; block * from < parent.data.length; block++) {
    const values = parent.data.subarray(block * from, (block + 1) * from);
    data.set(values.subarray(0, head), block * to);
    data.set(values.subarray(head), (block + 1) * to - tail * inner);
  }
  return { shape: fresh.shape, data };
}
