/**
 * The fused kernels. A backend gives those that it has, and an op whose kernel is missing runs its portable
 * definition, in `ops/`. No kernel is recorded on the tape: the op does that. Gradients come in the order
 * of the op's inputs.
 */
import * as tf from "@tensorflow/tfjs";
import type { Span } from "./spans.ts";

type Matrix = tf.Tensor2D;

/** Dropout's mask: row i keeps the columns whose numbers, in row `keys[i]` of the seed's, are at least `rate`. */
export interface Drop {
  readonly rate: number;
  readonly seed: Int32Array;
  readonly keys: Int32Array;
}

/** How self-attention divides its rows and columns. Its weights, and their mask, are [rows, heads × length]. */
export interface Heads {
  readonly spans: readonly Span[];
  readonly heads: number;
  /** At least the longest span. */
  readonly length: number;
  readonly drop: Drop | null;
}

/** Each row's mean is 0 and its variance 1 in `standard`, after multiplying by its entry of `scales`. */
export interface Normalised {
  readonly y: Matrix;
  readonly standard: Matrix;
  readonly scales: tf.Tensor;
}

/** One weight's step of Adam. The weight and its moments change in place. */
export interface Update {
  readonly weight: tf.Tensor;
  readonly mean: tf.Tensor;
  readonly square: tf.Tensor;
  readonly gradient: tf.Tensor;
  /** β₁, β₂, 1 − β₁, 1 − β₂, the step size, ε, the factor that shrinks the weight, and the L2 term's. */
  readonly coefficients: Float32Array;
}

export interface Activation {
  value(x: Matrix): Matrix;
  gradient(x: Matrix, dy: Matrix): Matrix;
}

export interface Kernels {
  linear: {
    value(x: Matrix, weight: tf.Tensor, bias?: tf.Tensor): Matrix;
    inputGradient(dy: Matrix, weight: Matrix): Matrix;
    weightGradient(x: Matrix, dy: Matrix): Matrix;
    biasGradient(dy: Matrix): tf.Tensor;
  };
  adapted: {
    /** A weight, or its transpose, in the form that the other two then take. Null if they take it as it is. */
    round(weight: tf.Tensor, transposed: boolean): tf.Tensor | null;
    /** `h` is x·A. */
    value(
      x: Matrix,
      weight: tf.Tensor,
      bias: tf.Tensor,
      a: tf.Tensor,
      b: tf.Tensor,
    ): { y: Matrix; h: Matrix };
    gradient(x: Matrix, weight: tf.Tensor, h: Matrix, a: Matrix, b: Matrix, dy: Matrix): tf.Tensor[];
  };
  gruStep: {
    value(x: Matrix, s: Matrix, h: Matrix): Matrix;
    gradient(x: Matrix, s: Matrix, h: Matrix, dy: Matrix): Matrix[];
  };
  gated: Activation;
  gelu: Activation;
  /** Its own gradient, as is `masked`. */
  dropout(x: Matrix, drop: Drop): Matrix;
  masked(x: tf.Tensor, mask: tf.Tensor): tf.Tensor;
  beside: {
    value(matrices: readonly Matrix[]): Matrix;
    gradient(dy: Matrix, columns: readonly Span[]): Matrix[];
  };
  collect: {
    /** Row i is row `places[i]` of table `sources[i]`. */
    value(tables: readonly Matrix[], sources: Int32Array, places: Int32Array): Matrix;
    /** Adds row i of the stacked `parts` into row `places[i]` of zeros, unless that is -1. */
    gradient(parts: readonly Matrix[], places: Int32Array, height: number): Matrix;
  };
  layerNorm: {
    value(x: Matrix, gain: tf.Tensor, bias: tf.Tensor, epsilon: number): Normalised;
    gradient(standard: Matrix, scales: tf.Tensor, gain: tf.Tensor, dy: Matrix): tf.Tensor[];
  };
  addNorm: {
    value(
      x: Matrix,
      branch: Matrix,
      drop: Drop | null,
      gain: tf.Tensor,
      bias: tf.Tensor,
      epsilon: number,
    ): Normalised;
    gradient(
      standard: Matrix,
      scales: tf.Tensor,
      gain: tf.Tensor,
      drop: Drop | null,
      dy: Matrix,
    ): tf.Tensor[];
  };
  selfAttention: {
    value(qkv: Matrix, heads: Heads): { y: Matrix; weights: Matrix };
    gradient(qkv: Matrix, heads: Heads, weights: Matrix, dy: Matrix): Matrix;
  };
  additiveScores: {
    value(queries: Matrix, keys: Matrix, v: tf.Tensor, spans: readonly Span[]): Matrix;
    gradient(queries: Matrix, keys: Matrix, v: tf.Tensor, spans: readonly Span[], dy: Matrix): tf.Tensor[];
  };
  attend: {
    value(scores: Matrix, values: Matrix, spans: readonly Span[]): { y: Matrix; weights: Matrix };
    gradient(weights: Matrix, values: Matrix, spans: readonly Span[], dy: Matrix): Matrix[];
  };
  gru: {
    /** `gates` is only for the gradient, and may be empty unless `isTraining`. */
    value(
      inputs: Matrix,
      weight: tf.Tensor,
      bias: tf.Tensor,
      spans: readonly Span[],
      reversed: boolean,
      isTraining: boolean,
    ): { states: Matrix; gates: Matrix };
    gradient(
      states: Matrix,
      gates: Matrix,
      weight: Matrix,
      spans: readonly Span[],
      reversed: boolean,
      dy: Matrix,
    ): tf.Tensor[];
  };
  /** Updates one weight as soon as its gradient is whole, so that no full set of gradients is held. */
  adam(update: Update): void;
  /** Updates all of a step's weights at its end. A step that fails before then has changed nothing. */
  adamTogether(updates: readonly Update[]): void;
  /** A histogram of 16 bits of a tensor's numbers, as `order.ts` defines it. */
  countDigits(tensor: tf.Tensor, high: number | null): ArrayLike<number>;
}

const NONE: Partial<Kernels> = {};
const byBackend = new Map<string, Partial<Kernels>>();
let isPortable = false;

/** A backend calls this once, when it loads. */
export function provideKernels(backend: string, provided: Partial<Kernels>): void {
  byBackend.set(backend, provided);
}

/** The kernels of the backend in use. */
export function kernels(): Partial<Kernels> {
  return isPortable ? NONE : byBackend.get(tf.getBackend()) ?? NONE;
}

/** Runs `compute` on the portable definitions alone. */
export function withoutKernels<T>(compute: () => T): T {
  const was = isPortable;
  isPortable = true;
  try {
    return compute();
  } finally {
    isPortable = was;
  }
}
