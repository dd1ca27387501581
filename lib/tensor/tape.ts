/** Puts our own ops on TensorFlow.js's tape, beside its ops. `gradients.ts` walks it. */
import * as tf from "@tensorflow/tfjs";

/**
 * Part of a gradient that is cheaper to compute together with the other parts of its kind. A weight
 * used at ten levels of a tree then costs one matrix product, not ten products and their sum.
 */
export interface Deferred {
  readonly tensors: readonly tf.Tensor2D[];
  readonly places?: Int32Array;
  readonly sum: (parts: readonly Deferred[], shape: number[]) => tf.Tensor;
}

export type Gradient = tf.Tensor | Deferred;

export interface TapeNode {
  readonly kernelName?: string;
  readonly inputs: Readonly<Record<string, tf.Tensor>>;
  readonly outputs: readonly tf.Tensor[];
  readonly saved: readonly tf.Tensor[];
  readonly gradient?: (dys: (tf.Tensor | null)[]) => Record<string, () => Gradient>;
}

/** The engine's fields that we use. They are not public, so TensorFlow.js's version is pinned. */
interface TapeState {
  activeTape: TapeNode[] | null;
  gradientDepth: number;
}

const state = (): TapeState => tf.engine().state as unknown as TapeState;

export function isRecording(): boolean {
  return tf.engine().isTapeOn();
}

/** Runs `compute` with its ops recorded on `tape`, or on none. */
export function recordOn<T>(tape: TapeNode[] | null, compute: () => T): T {
  const { activeTape, gradientDepth } = state();
  Object.assign(state(), { activeTape: tape, gradientDepth: tape ? 1 : 0 });
  try {
    return compute();
  } finally {
    Object.assign(state(), { activeTape, gradientDepth });
  }
}

/** Computes a tensor that carries no gradient, and frees all else that it took. */
export function unrecorded<T extends tf.Tensor>(compute: () => T): T {
  return recordOn(null, () => tf.tidy(compute));
}

/** Another handle on `x`'s data, which outlives every `tf.tidy` until it is disposed. */
export function retain<T extends tf.Tensor>(x: T): T {
  const engine = tf.engine();
  engine.backend.incRef(x.dataId);
  return tf.keep(engine.makeTensorFromTensorInfo(x) as T);
}

interface Recipe {
  readonly from: tf.Tensor2D;
  readonly make: (from: tf.Tensor2D) => tf.Tensor2D;
}

const recipes = new WeakMap<tf.Tensor, Recipe>();

/** Says that `y` is cheap to make again. An op that would save it for its gradient then saves `from` instead. */
export function remakeable(y: tf.Tensor2D, recipe: Recipe): tf.Tensor2D {
  if (isRecording()) recipes.set(y, recipe);
  return y;
}

/** Records that `y` came from `inputs`. `backward` gives their gradients from `y`'s and the `saved` tensors. */
export function record<T extends tf.Tensor>(
  y: T,
  inputs: readonly tf.Tensor[],
  saved: readonly tf.Tensor[],
  backward: (dy: T, saved: readonly tf.Tensor2D[]) => readonly Gradient[],
): T {
  if (!isRecording()) return y;
  const remakes = saved.map((x) => recipes.get(x)?.from.isDisposed ? undefined : recipes.get(x));
  const retained = saved.map((x, i) => retain(remakes[i]?.from ?? x)) as tf.Tensor2D[];
  const restored = (): tf.Tensor2D[] => retained.map((x, i) => remakes[i]?.make(x) ?? x);
  state().activeTape!.push({
    inputs: Object.fromEntries(inputs.entries()),
    outputs: [y],
    saved: retained,
    gradient: ([dy]) => Object.fromEntries(backward(dy as T, restored()).map((dx, i) => [i, () => dx])),
  });
  return y;
}
