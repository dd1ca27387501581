/** A matrix that does not learn. What is made from it is made once, at first use, and kept until it is disposed. */
import * as tf from "@tensorflow/tfjs";
import { kernels } from "./kernels.ts";
import { masked } from "./ops/mask.ts";
import { recordOn, unrecorded } from "./tape.ts";

export class Frozen implements Disposable {
  #masked?: tf.Tensor;
  readonly #rounded = new Map<boolean, tf.Tensor | null>();

  /** The weight and its mask stay their owner's. */
  constructor(readonly weight: tf.Tensor, readonly mask?: tf.Tensor) {}

  /** m ⊙ W */
  get values(): tf.Tensor {
    const { weight, mask } = this;
    return mask ? this.#masked ??= tf.keep(unrecorded(() => masked(weight, mask))) : weight;
  }

  /** m ⊙ W as the `adapted` kernel reads it: for x·W, or for dy·Wᵀ. */
  forProducts(transposed: boolean): tf.Tensor {
    if (!this.#rounded.has(transposed)) {
      const { weight, mask } = this;
      recordOn(null, () =>
        tf.tidy(() => {
          const rounded = kernels().adapted!.round(mask ? masked(weight, mask) : weight, transposed);
          this.#rounded.set(transposed, rounded && tf.keep(rounded));
        }));
    }
    return this.#rounded.get(transposed) ?? this.values;
  }

  [Symbol.dispose](): void {
    for (const made of [this.#masked, ...this.#rounded.values()]) made?.dispose();
  }
}
