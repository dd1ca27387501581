/** The C++ kernels in `kernels/`, as the table that the ops look in. It is the same under every host. */
import * as tf from "@tensorflow/tfjs";
import { type Activation, type Drop, type Heads, type Kernels, provideKernels } from "../../kernels.ts";
import { streamOf } from "../../philox.ts";
import { asPairs, type Span } from "../../spans.ts";
import type { Run } from "./library.ts";
import { RoundedWeights } from "./rounded_weights.ts";

type Matrix = tf.Tensor2D;

/** A mask as `Drop` in kernels/dropout.h reads it. */
function maskOf(drop: Drop | null): [Int32Array, Int32Array, Float32Array] {
  if (!drop) return [Int32Array.of(0), Int32Array.of(0), Float32Array.of(0)];
  return [drop.keys, streamOf(drop.seed), Float32Array.of(drop.rate)];
}

function attentionLayout({ spans, heads, length, drop }: Heads): (Int32Array | Float32Array)[] {
  return [asPairs(spans), Int32Array.of(heads, length), ...maskOf(drop)];
}

function gruLayout(spans: readonly Span[], reversed: boolean, isTraining: boolean): Int32Array[] {
  return [asPairs(spans), Int32Array.of(Number(reversed), Number(isTraining))];
}

/** Calls `listener` whenever the last tensor of some data is disposed. */
function onFree(backend: tf.KernelBackend, listener: (dataId: object) => void): void {
  const disposeData = backend.disposeData.bind(backend);
  backend.disposeData = (dataId, force): boolean => {
    const isFreed = disposeData(dataId, force);
    if (isFreed) listener(dataId);
    return isFreed;
  };
}

/** Gives the kernels to the backend in use, which is their host and runs them with `run`. */
export function provideFusedKernels(run: Run): void {
  const rounded = new RoundedWeights(run);
  onFree(tf.backend(), (dataId) => rounded.forget(dataId));

  function activation(name: string): Activation {
    return { value: (x) => run(name, [x])[0], gradient: (x, dy) => run(`${name}Gradient`, [x, dy])[0] };
  }

  function addNorm(
    x: Matrix,
    branch: Matrix | null,
    drop: Drop | null,
    gain: tf.Tensor,
    bias: tf.Tensor,
    epsilon: number,
  ): ReturnType<Kernels["addNorm"]["value"]> {
    const inputs = [x, branch ?? new Float32Array(), ...maskOf(drop), gain, bias, Float32Array.of(epsilon)];
    const [y, standard, scales] = run("AddNorm", inputs, 3);
    return { y, standard, scales };
  }

  const addNormGradient: Kernels["addNorm"]["gradient"] = (standard, scales, gain, drop, dy) => {
    const [dx, dBranch, ...rest] = run("AddNormGradient", [standard, scales, gain, ...maskOf(drop), dy], 4);
    return [dx, drop ? dBranch : dx, ...rest];
  };

  provideKernels(tf.getBackend(), {
    linear: {
      value: (x, weight, bias) =>
        rounded.product(x, weight, false, bias) ??
          (bias ? run("Affine", [x, weight, bias]) : run("Linear", [x, weight]))[0],
      inputGradient: (dy, weight) =>
        rounded.product(dy, weight, true) ?? run("LinearInputGradient", [dy, weight])[0],
      weightGradient: (x, dy) => run("LinearWeightGradient", [x, dy])[0],
      biasGradient: (dy) => run("SumRows", [dy])[0],
    },
    adapted: {
      round: (weight, transposed) => rounded.round(weight, transposed),
      value(x, weight, bias, a, b) {
        const [y, h] = run("Adapted", [x, weight, bias, a, b], 2);
        return { y, h };
      },
      gradient: (x, weight, h, a, b, dy) => run("AdaptedGradient", [x, weight, h, a, b, dy], 4),
    },
    gruStep: {
      value: (x, s, h) => run("GruStep", [x, s, h])[0],
      gradient: (x, s, h, dy) => run("GruStepGradient", [x, s, h, dy], 3),
    },
    gated: activation("Gate"),
    gelu: activation("Gelu"),
    dropout: (x, drop) => run("Dropout", [x, ...maskOf(drop)])[0],
    masked: (x, mask) => run("Masked", [x, mask])[0],
    beside: {
      value: (matrices) => run("Beside", [matrices])[0],
      gradient: (dy, columns) => columns.map((span) => run("Columns", [dy, asPairs([span])])[0]),
    },
    collect: {
      value: (tables, sources, places) => run("Collect", [sources, places, tables])[0],
      gradient: (parts, places, height) => run("Scatter", [Int32Array.of(height), places, parts])[0],
    },
    layerNorm: {
      value: (x, gain, bias, epsilon) => addNorm(x, null, null, gain, bias, epsilon),
      gradient: (standard, scales, gain, dy) => addNormGradient(standard, scales, gain, null, dy).slice(1),
    },
    addNorm: { value: addNorm, gradient: addNormGradient },
    selfAttention: {
      value(qkv, heads) {
        const [y, weights] = run("SelfAttention", [qkv, ...attentionLayout(heads)], 2);
        return { y, weights };
      },
      gradient: (qkv, heads, weights, dy) =>
        run("SelfAttentionGradient", [qkv, ...attentionLayout(heads), weights, dy])[0],
    },
    additiveScores: {
      value: (queries, keys, v, spans) => run("AdditiveScores", [queries, keys, v, asPairs(spans)])[0],
      gradient: (queries, keys, v, spans, dy) =>
        run("AdditiveScoresGradient", [queries, keys, v, asPairs(spans), dy], 3),
    },
    attend: {
      value(scores, values, spans) {
        const [y, weights] = run("Attend", [scores, values, asPairs(spans)], 2);
        return { y, weights };
      },
      gradient: (weights, values, spans, dy) =>
        run("AttendGradient", [weights, values, asPairs(spans), dy], 2),
    },
    gru: {
      value(inputs, weight, bias, spans, reversed, isTraining) {
        const [states, gates] = run(
          "Gru",
          [inputs, weight, bias, ...gruLayout(spans, reversed, isTraining)],
          2,
        );
        return { states, gates };
      },
      gradient: (states, gates, weight, spans, reversed, dy) =>
        run("GruGradient", [states, gates, weight, ...gruLayout(spans, reversed, true), dy], 3),
    },
    adam({ weight, mean, square, gradient, coefficients }) {
      rounded.forget(weight.dataId);
      run("Adam", [weight, mean, square, gradient, coefficients], 0);
    },
    countDigits(x, high) {
      const counts = tf.tidy(() => run("CountDigits", [x, Int32Array.of(high ?? -1)])[0].dataSync());
      return new Uint32Array(counts.buffer);
    },
  });
}
