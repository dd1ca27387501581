/** A model's weights: their names and shapes, their first values, and the layers that read them. */
import type * as tf from "@tensorflow/tfjs";
import { Random } from "../support/random.ts";
import { gated } from "../tensor/ops/activations.ts";
import { linear } from "../tensor/ops/linear.ts";
import type { HostTensor } from "../tensor/files/safetensors.ts";

/** A network is its weights, by name. The sub-network is the same model given other weights. */
export type Weights = (name: string) => tf.Tensor;

/** Embeddings are matrices too. A gain is a LayerNorm's. */
export type WeightKind = "matrix" | "bias" | "gain";

/** The weights that share a learning rate. */
export type RateGroup = "encoder" | "decoder";

export interface WeightSpec {
  readonly shape: readonly number[];
  /** Decides whether it is pruned. */
  readonly kind: WeightKind;
  readonly rate: RateGroup;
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
  const data = new Float32Array(shape.reduce((a, b) => a * b));
  for (let i = 0; i < data.length; i++) data[i] = draw(random);
  return { shape: [...shape], data };
}
