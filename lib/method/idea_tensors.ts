/** The tensors that an idea keeps from step to step, and weights that it gives in place of a network's. */
import * as tf from "@tensorflow/tfjs";
import { InputError } from "../support/errors.ts";
import { didYouMean } from "../support/suggest.ts";
import { unrecorded } from "../tensor/tape.ts";
import type { NamedTensors } from "./idea.ts";
import type { Networks } from "./networks.ts";

/** A map that owns its tensors. It keeps a copy of each, since the optimiser changes a weight's memory in place. */
export class KeptTensors extends Map<string, tf.Tensor> {
  override set(name: string, tensor: tf.Tensor): this {
    if (typeof name !== "string" || !(tensor instanceof tf.Tensor) || tensor.dtype !== "float32") {
      throw new InputError(
        `An idea's tensors take a name and a float32 tensor, and were given something else for ${
          String(name)
        }. ` +
          `Convert a tensor with toFloat(), and keep other values in state.`,
      );
    }
    const copy = tf.keep(unrecorded(() => tensor.mul(1)));
    this.get(name)?.dispose();
    return super.set(name, copy);
  }

  override delete(name: string): boolean {
    this.get(name)?.dispose();
    return super.delete(name);
  }

  override clear(): void {
    for (const name of this.keys()) this.delete(name);
  }
}

/** `given`, if each of them can stand in for a weight that learns. `what` is what an error calls them. */
export function checkedWeights(
  given: NamedTensors,
  { layout }: Networks,
  what: string,
): ReadonlyMap<string, tf.Tensor> {
  if (typeof given !== "object" || given === null || given instanceof tf.Tensor) {
    throw new InputError(`${what} must be a map from weights' names to tensors.`);
  }
  const weights: ReadonlyMap<string, tf.Tensor> = given instanceof Map
    ? given
    : new Map(Object.entries(given));
  for (const [name, tensor] of weights) {
    const refuse = (fault: string): InputError => new InputError(`${what} hold "${name}", which ${fault}`);
    if (!Object.hasOwn(layout, name)) {
      throw refuse(`is no weight of the model.${didYouMean(String(name), Object.keys(layout))}`);
    }
    const { shape, frozen } = layout[name];
    if (frozen) throw refuse("is frozen. Take the names from trainable().");
    if (
      !(tensor instanceof tf.Tensor) || tensor.dtype !== "float32" ||
      !tf.util.arraysEqual(tensor.shape, [...shape])
    ) {
      throw refuse(`must be a float32 tensor of that weight's shape, [${shape}].`);
    }
  }
  return weights;
}
