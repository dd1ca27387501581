import assert from "node:assert/strict";
import * as tf from "@tensorflow/tfjs";
import * as fc from "fast-check";
import { startBackend } from "../backend.ts";
import { differentiate } from "../gradients.ts";
import { hasKernels, statelessUniform, withoutKernels } from "../backends/tensorflow/native.ts";
import { fillUniform, streamOf } from "../philox.ts";
import { IMPOSSIBLE, spansOf } from "../spans.ts";
import { assertClose, randomTensor } from "../testing.ts";
import { gated, gelu } from "./activations.ts";
import { additiveScores, attend } from "./additive.ts";
import { dropout } from "./dropout.ts";
import { gru } from "./gru.ts";
import { linear } from "./linear.ts";
import { masked } from "./mask.ts";
import { layerNorm } from "./norm.ts";
import { beside, collect, gather } from "./rows.ts";
import { selfAttention } from "./self_attention.ts";

const { backend } = await startBackend();

const SEED = Int32Array.of(7, 11);
const keys = (count) => Int32Array.from({ length: count }, (_, i) => 3 * i + 1);

/** Each op on inputs of width `d` whose rows are sequences of these `lengths`: [input shapes, the op]. */
function cases(d, lengths) {
  const spans = spansOf(lengths), rows = lengths.reduce((a, b) => a + b), longest = Math.max(...lengths);
  const asked = [...spans, spans[0], spans.at(-1)];
  const attention = (keep) => (qkv) => selfAttention(qkv, spans, 2, keep());
  return {
    "linear": [[[rows, d], [d, 2 * d + 1], [2 * d + 1]], linear],
    "linear, one weight used twice": [[[rows, d], [d, d]], (x, w) => linear(tf.tanh(linear(x, w)), w)],
    "gated": [[[rows, 2 * d]], gated],
    "gelu": [[[rows, d]], gelu],
    "layerNorm": [[[rows, d + 2], [d + 2], [d + 2]], (x, gain, bias) => layerNorm(x, gain, bias, 1e-2)],
    "masked": [[[rows, d]], (x) => masked(x, randomTensor([rows, d], "mask").greater(0))],
    "dropout": [[[rows, d]], (x) => dropout(x, 0.3, SEED, keys(rows))],
    "beside": [[[rows, d], [rows, 3], [rows, d]], beside],
    "gather": [[[rows, d]], (x) => gather(x, [0, rows - 1, 0]).mul(gather(x, [rows - 1, 0, 0]))],
    "collect": [
      [[rows, d], [2, d]],
      (a, b) => collect([[b, 1], [a, rows - 1], [b, 1], [a, 0]].map(([table, index]) => ({ table, index }))),
    ],
    "additive attention": [
      [[asked.length, d], [rows, d], [d, 1], [rows, d + 1]],
      (queries, keys, v, values) => attend(additiveScores(queries, keys, v, asked), values, asked),
    ],
    "selfAttention": [[[rows, 6 * d]], attention(() => null)],
    "selfAttention with dropout": [
      [[rows, 6 * d]],
      attention(() => dropout(tf.ones([rows, 2 * (longest + 1)]), 0.3, SEED, keys(rows))),
    ],
    "gru": [[[rows, 3 * d], [d, 3 * d], [3 * d]], (x, w, b) => gru(x, w.div(Math.sqrt(d)), b, spans, false)],
    "gru, reversed": [
      [[rows, 3 * d], [d, 3 * d], [3 * d]],
      (x, w, b) => gru(x, w.div(Math.sqrt(d)), b, spans, true),
    ],
  };
}

const project = (y) => y.mul(randomTensor(y.shape, "projection")).sum();

/** The op's value, then the gradient of a random projection of it for each input. */
function valueAndGradients(op, inputs) {
  const results = [tf.tidy(() => op(...inputs)).dataSync()];
  const named = new Map(inputs.map((x, i) => [String(i), x]));
  differentiate(() => project(op(...inputs)), named, (i, dx) => results[1 + Number(i)] = dx.dataSync());
  return results;
}

for (const name of Object.keys(cases(1, [1]))) {
  Deno.test(`${name}: the gradient matches finite differences, and nothing leaks`, () => {
    const [shapes, op] = cases(3, [3, 1, 2])[name];
    const before = tf.memory().numTensors;
    tf.tidy(() => {
      const inputs = shapes.map((shape, i) => randomTensor(shape, i, 0.7));
      const [, ...gradients] = valueAndGradients(op, inputs);
      inputs.forEach((x, i) => {
        const step = randomTensor(x.shape, "direction", 5e-3);
        const at = (moved) => project(op(...inputs.with(i, moved))).dataSync()[0];
        const predicted = step.flatten().dot(tf.tensor1d(gradients[i])).dataSync()[0];
        assertClose([predicted / 5e-3], [(at(x.add(step)) - at(x.sub(step))) / 1e-2], 5e-3, `input ${i}`);
      });
    });
    assert.equal(tf.memory().numTensors, before);
  });

  Deno.test(`${name}: the kernel matches the portable definition`, { ignore: !hasKernels() }, () => {
    const lengths = fc.array(fc.integer({ min: 1, max: 20 }), { minLength: 1, maxLength: 8 });
    const property = fc.property(fc.integer({ min: 1, max: 140 }), lengths, (d, lengths) =>
      tf.tidy(() => {
        const [shapes, op] = cases(d, lengths)[name];
        const inputs = shapes.map((shape, i) => randomTensor(shape, i, 0.5));
        const expected = withoutKernels(() => valueAndGradients(op, inputs));
        valueAndGradients(op, inputs).forEach((found, i) =>
          assertClose(found, expected[i], 2e-4, `result ${i}`)
        );
      }));
    fc.assert(property, { seed: 1, numRuns: 8 });
  });
}

Deno.test("linear matches TensorFlow.js across several blocks of depth and width", () =>
  tf.tidy(() => {
    const inputs = [[403, 801], [801, 530], [530]].map((shape) => randomTensor(shape, 1, 0.1));
    const plain = (x, w, b) => tf.matMul(x, w).add(b);
    const expected = [plain(...inputs), ...tf.grads((...xs) => project(plain(...xs)))(inputs)];
    valueAndGradients(linear, inputs).forEach((found, i) => assertClose(found, expected[i], 1e-4));
  }));

Deno.test("activations hold at extremes, and pass NaN on", () =>
  tf.tidy(() => {
    assertClose(gated(tf.tensor2d([[1e4, -1e4, 0, 1e4, 1e4, -1e4]])), [1, -1, 0], 1e-6);
    assertClose(gelu(tf.tensor2d([[-50, 0, 1, 50]])), [0, 0, 0.8413447, 50], 1e-6);
    if (backend === "tensorflow") assert.ok(Number.isNaN(gated(tf.tensor2d([[NaN, 0]])).dataSync()[0]));
  }));

Deno.test("additive scores are worked out on paper, and impossible past a span's end", () =>
  tf.tidy(() => {
    const [queries, keys] = [tf.tensor2d([[1], [0]]), tf.tensor2d([[-1], [1], [0.5]])];
    const scores = additiveScores(queries, keys, tf.tensor2d([[2]]), spansOf([2, 1]));
    assertClose(scores, [0, 2 * Math.tanh(2), 2 * Math.tanh(0.5), IMPOSSIBLE], 1e-6);
  }));

Deno.test("dropout drops its rate, keeps the mean, and depends on a row's key alone", () =>
  tf.tidy(() => {
    const all = dropout(tf.ones([200, 101]), 0.25, SEED, keys(200));
    assertClose([all.equal(0).toFloat().mean().dataSync()[0], all.mean().dataSync()[0]], [0.25, 1], 0.015);
    const some = dropout(tf.ones([2, 101]), 0.25, SEED, Int32Array.of(keys(200)[57], keys(200)[3]));
    assertClose(some, gather(all, [57, 3]), 0);
  }));

Deno.test("our Philox draws TensorFlow's numbers", { ignore: backend !== "tensorflow" }, () =>
  tf.tidy(() => {
    const ours = new Float32Array(90);
    fillUniform(ours, streamOf(SEED), 10);
    assert.deepEqual(ours, statelessUniform(10, 10, SEED).dataSync().slice(10));
  }));

Deno.test("a kernel given the wrong shapes throws", { ignore: !hasKernels() }, () =>
  tf.tidy(() => {
    assert.throws(() => linear(tf.ones([2, 3]), tf.ones([4, 5])), /a row of the weight for each column/);
    assert.throws(() => gather(tf.ones([2, 3]), [2]), /rows within their tables/);
  }));
