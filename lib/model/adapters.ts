/** Low-rank adapters (LoRA; Hu et al. 2021): a frozen matrix W learns through a product of two thin ones, W + A·B. */
import * as tf from "@tensorflow/tfjs";
import { adapted } from "../tensor/ops/adapted.ts";
import type { Architecture, Base } from "./encoders/pretrained/architecture.ts";
import type { Model } from "./model.ts";
import { denseLayout, type Layout, normal, uniform, type Weights } from "./weights.ts";

/** A dense layer whose matrix is frozen. B starts at zero, so that the layer starts as it was pretrained. */
export function adaptedLayout(name: string, inputs: number, outputs: number, rank: number): Layout {
  return {
    ...denseLayout(name, inputs, outputs),
    [`${name}.weight`]: { ...uniform([inputs, outputs]), frozen: true },
    [`${name}.adapterIn`]: { ...uniform([inputs, rank]), kind: "adapter" },
    [`${name}.adapterOut`]: { ...normal([rank, outputs], 0), kind: "adapter" },
  };
}

/** x·W + b + (x·A)·B */
export function adaptedDense(w: Weights, name: string, x: tf.Tensor2D): tf.Tensor2D {
  const [bias, a, b] = ["bias", "adapterIn", "adapterOut"].map((part) => w(`${name}.${part}`));
  return adapted(x, w.frozen(`${name}.weight`), bias, a, b);
}

/** The weight called `name` with its adapter merged in, W + A·B. A weight that has no adapter stays as it is. */
export function mergedWeight(w: Weights, layout: Layout, name: string): tf.Tensor {
  const [a, b] = [".adapterIn", ".adapterOut"].map((part) => name.replace(/\.weight$/, part));
  if (!layout[name].frozen) return w(name);
  const { weight, mask } = w.frozen(name);
  const base = mask ? weight.mul(mask.toFloat()) : weight;
  return layout[a]?.kind === "adapter" ? base.add(tf.matMul(w(a), w(b))) : base;
}

/** What the model's frozen weights are. It has none without adapters. */
export function baseOf({ encoder }: Model): Base | undefined {
  return "base" in encoder ? encoder.base : undefined;
}

export function withBase(model: Model, base: Base): Model {
  return { ...model, encoder: { ...model.encoder as Architecture, base } };
}

export function withoutAdapters(model: Model): Model {
  if (!baseOf(model)) return model;
  return { ...model, encoder: { ...model.encoder as Architecture, adapterRank: undefined, base: undefined } };
}
