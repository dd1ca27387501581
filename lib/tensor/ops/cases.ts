/** Each op on small inputs. The tests run these on every backend, and a card runs them before it is trusted. */
import * as tf from "@tensorflow/tfjs";
import { Frozen } from "../frozen.ts";
import { differentiate } from "../gradients.ts";
import type { Drop } from "../kernels.ts";
import { longestOf, rowCountOf, spansOf } from "../spans.ts";
import { randomTensor } from "../testing.ts";
import { gated, gelu } from "./activations.ts";
import { adapted } from "./adapted.ts";
import { additiveScores, attend } from "./additive.ts";
import { dropout } from "./dropout.ts";
import { gru, gruStep } from "./gru.ts";
import { linear } from "./linear.ts";
import { masked } from "./mask.ts";
import { addNorm, layerNorm } from "./norm.ts";
import { beside, collect, gather } from "./rows.ts";
import { selfAttention } from "./self_attention.ts";

/** The shapes of an op's inputs, and the op. */
export type Case = readonly [shapes: readonly number[][], op: (...inputs: tf.Tensor2D[]) => tf.Tensor];

/** A mask for `rows` rows, whose keys are not simply their places. */
export function sampleDrop(rows: number, rate = 0.3): Drop {
  return { rate, seed: Int32Array.of(7, 11), keys: Int32Array.from({ length: rows }, (_, i) => 3 * i + 1) };
}

/** For inputs of width `d` whose rows are sequences of these `lengths`. A case's name starts with its kernel's. */
export function opCases(d: number, lengths: readonly number[]): Record<string, Case> {
  const spans = spansOf(lengths);
  const rows = rowCountOf(spans);
  const longest = longestOf(spans);
  const asked = [...spans, spans[0], spans.at(-1)!];
  const drop = sampleDrop(rows);
  const normShapes = [[rows, d + 2], [rows, d + 2], [d + 2], [d + 2]];
  const gruShapes = [[rows, 3 * d], [d, 3 * d], [3 * d]];
  const isReal = (): tf.Tensor =>
    tf.tensor(asked.map(({ count }) => Array.from({ length: longest }, (_, k) => +(k < count))));
  return {
    "linear": [[[rows, d], [d, 2 * d + 1], [2 * d + 1]], linear],
    "linear, one weight used twice": [[[rows, d], [d, d]], (x, w) => linear(tf.tanh(linear(x, w)), w)],
    "adapted": [[[rows, d], [2 * d + 1], [d, 3], [3, 2 * d + 1]], (x, bias, a, b) => {
      const shape = [d, 2 * d + 1];
      using weight = new Frozen(randomTensor(shape, "frozen", 0.5), randomTensor(shape, "mask").greater(0));
      return adapted(x, weight, bias, a, b);
    }],
    "gruStep": [[[rows, 3 * d], [rows, 3 * d], [rows, d]], gruStep],
    "gated": [[[rows, 2 * d]], gated],
    "gelu": [[[rows, d]], gelu],
    "gelu, made again for the next op's gradient": [[[rows, d], [d, 3]], (x, w) => linear(gelu(x), w)],
    "layerNorm": [normShapes.slice(1), (x, gain, bias) => layerNorm(x, gain, bias, 1e-2)],
    "addNorm": [normShapes, (x, branch, gain, bias) => addNorm(x, branch, null, gain, bias, 1e-2)],
    "addNorm with dropout": [
      normShapes,
      (x, branch, gain, bias) => addNorm(x, branch, drop, gain, bias, 1e-2),
    ],
    "masked": [[[rows, d]], (x) => masked(x, randomTensor([rows, d], "mask").greater(0))],
    "dropout": [[[rows, d]], (x) => dropout(x, drop)],
    "beside": [[[rows, d], [rows, 3], [rows, d]], beside],
    "collect from one table": [
      [[rows, d]],
      (x) => gather(x, [0, rows - 1, 0]).mul(gather(x, [rows - 1, 0, 0])),
    ],
    "collect": [
      [[rows, d], [2, d]],
      (a, b) =>
        collect([{ table: b, index: 1 }, { table: a, index: rows - 1 }, { table: b, index: 1 }, {
          table: a,
          index: 0,
        }]),
    ],
    "additiveScores": [
      [[asked.length, d], [rows, d], [d, 1]],
      (queries, keys, v) => additiveScores(queries, keys, v, asked).mul(isReal()),
    ],
    "attend": [
      [[asked.length, d], [rows, d], [d, 1], [rows, d + 1]],
      (queries, keys, v, values) => attend(additiveScores(queries, keys, v, asked), values, asked),
    ],
    "selfAttention": [
      [[rows, 6 * d]],
      (qkv) => selfAttention(qkv, { spans, heads: 2, length: longest, drop: null }),
    ],
    "selfAttention with dropout": [
      [[rows, 6 * d]],
      (qkv) => selfAttention(qkv, { spans, heads: 2, length: longest + 1, drop }),
    ],
    "gru": [gruShapes, (x, w, b) => gru(x, w.div(Math.sqrt(d)), b, spans, false)],
    "gru, reversed": [gruShapes, (x, w, b) => gru(x, w.div(Math.sqrt(d)), b, spans, true)],
  };
}

/** A fixed random projection of y, whose gradient tries all of y. */
export function project(y: tf.Tensor): tf.Scalar {
  return y.mul(randomTensor(y.shape, "projection")).sum();
}

/** The op's value, then the gradient of its projection for each input. */
export function valueAndGradients(op: Case[1], inputs: readonly tf.Tensor2D[]): ArrayLike<number>[] {
  const results: ArrayLike<number>[] = [];
  tf.tidy(() => {
    results.push(op(...inputs).dataSync());
    const named = new Map(inputs.map((x, i) => [String(i), x]));
    differentiate(() => project(op(...inputs)), named, (i, dx) => results[1 + Number(i)] = dx.dataSync());
  });
  return results;
}

/** `valueAndGradients` on seeded inputs. */
export function resultsOf([shapes, op]: Case): ArrayLike<number>[] {
  const inputs = shapes.map((shape, i) => randomTensor(shape, i, 0.5));
  try {
    return valueAndGradients(op, inputs);
  } finally {
    tf.dispose(inputs);
  }
}
