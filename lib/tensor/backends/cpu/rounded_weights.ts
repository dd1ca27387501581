/**
 * Weights in their 16-bit form. A decoder multiplies a few rows by the same weight at every level of a tree, and
 * rounding the weight would cost more than the product. So it is kept until the weight changes or is freed.
 */
import * as tf from "@tensorflow/tfjs";
import type { Run } from "./library.ts";

/** With more rows than this, rounding is a small part of the product. */
const FEW_ROWS = 256;

export class RoundedWeights {
  /** By the weight's data: its form as it is and transposed. One that was asked for only once is `seen`. */
  readonly #forms = new WeakMap<object, (tf.Tensor | null | "seen")[]>();

  constructor(private readonly run: Run) {}

  /** The weight or its transpose, rounded. Null if products with it are not rounded. */
  round(weight: tf.Tensor, transposed: boolean): tf.Tensor | null {
    const [rounded] = this.run("RoundWeight", [weight, Int32Array.of(Number(transposed))]);
    if (rounded.size > 0) return rounded;
    rounded.dispose();
    return null;
  }

  /** Call it when a weight's data changes in place, or is freed. */
  forget(dataId: object): void {
    const kept = this.#forms.get(dataId);
    if (!kept) return;
    this.#forms.delete(dataId);
    for (const form of kept) if (form instanceof tf.Tensor) form.dispose();
  }

  /** x·W + b or x·Wᵀ from a kept form of W, or null if there is none. Either way, the result is the same. */
  product(
    x: tf.Tensor2D,
    weight: tf.Tensor,
    transposed: boolean,
    bias?: tf.Tensor,
  ): tf.Tensor2D | null {
    const [depth, width] = transposed ? weight.shape.toReversed() : weight.shape;
    if (x.shape[0] > FEW_ROWS || x.shape[1] !== depth || bias && bias.size !== width) return null;
    const kept = this.#forms.get(weight.dataId) ?? [];
    this.#forms.set(weight.dataId, kept);
    const side = Number(transposed);
    if (kept[side] === undefined) kept[side] = "seen";
    else if (kept[side] === "seen") {
      const form = this.round(weight, transposed);
      kept[side] = form && tf.keep(form);
    }
    const form = kept[side];
    if (!(form instanceof tf.Tensor)) return null;
    return this.run("RoundedLinear", [x, form, Int32Array.of(width), bias ?? new Float32Array()])[0];
  }
}
