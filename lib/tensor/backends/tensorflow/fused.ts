/** The C++ kernels in `kernels/`, as the table that the ops look in. */
import * as tf from "@tensorflow/tfjs";
import { type Activation, type Drop, type Heads, provideKernels } from "../../kernels.ts";
import { streamOf } from "../../philox.ts";
import { asPairs, type Span } from "../../spans.ts";
import { unrecorded } from "../../tape.ts";
import { runKernel as run } from "./native.ts";

type Matrix = tf.Tensor2D;

function activation(name: string): Activation {
  return { value: (x) => run(name, [x])[0], gradient: (x, dy) => run(`${name}Gradient`, [x, dy])[0] };
}

function dropout(x: Matrix, { rate, seed, keys }: Drop): Matrix {
  return run("Dropout", [x, keys, streamOf(seed), Float32Array.of(rate)])[0];
}

/** Dropout's factors for the attention weights, the spans, and the sizes. */
function attentionLayout(
  rows: number,
  { spans, heads, length, drop }: Heads,
): [Matrix, Int32Array, Int32Array] {
  const factors = unrecorded((): Matrix =>
    drop ? dropout(tf.fill([rows, heads * length], 1), drop) : tf.zeros([0, 0])
  );
  return [factors, asPairs(spans), Int32Array.of(heads, length)];
}

function gruLayout(spans: readonly Span[], reversed: boolean, isTraining: boolean): Int32Array[] {
  return [asPairs(spans), Int32Array.of(Number(reversed), Number(isTraining))];
}

provideKernels("tensorflow", {
  linear: {
    value: (x, weight, bias) => bias ? run("Affine", [x, weight, bias])[0] : run("Linear", [x, weight])[0],
    inputGradient: (dy, weight) => run("LinearInputGradient", [dy, weight])[0],
    weightGradient: (x, dy) => run("LinearWeightGradient", [x, dy])[0],
    biasGradient: (dy) => run("SumRows", [dy])[0],
  },
  gated: activation("Gate"),
  gelu: activation("Gelu"),
  dropout,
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
    value(x, gain, bias, epsilon) {
      const [y, standard, scales] = run("LayerNorm", [x, gain, bias, Float32Array.of(epsilon)], 3);
      return { y, standard, scales };
    },
    gradient: (standard, scales, gain, dy) => run("LayerNormGradient", [standard, scales, gain, dy], 3),
  },
  selfAttention: {
    value(qkv, heads) {
      const [y, weights] = run("SelfAttention", [qkv, ...attentionLayout(qkv.shape[0], heads)], 2);
      return { y, weights };
    },
    gradient: (qkv, heads, weights, dy) =>
      run("SelfAttentionGradient", [qkv, ...attentionLayout(qkv.shape[0], heads), weights, dy])[0],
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
    gradient: (weights, values, spans, dy) => run("AttendGradient", [weights, values, asPairs(spans), dy], 2),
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
    run("Adam", [weight, mean, square, gradient, coefficients], 0);
  },
});
