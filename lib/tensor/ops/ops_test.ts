import assert from "node:assert/strict";
import * as tf from "@tensorflow/tfjs";
import * as fc from "fast-check";
import { ignoreUnless } from "../../support/testdata/needs.ts";
import { startBackend } from "../backend.ts";
import { statelessUniform } from "../backends/tensorflow/native.ts";
import { withoutKernels } from "../kernels.ts";
import { fillUniform, streamOf } from "../philox.ts";
import { IMPOSSIBLE, spansOf } from "../spans.ts";
import { assertClose, randomTensor } from "../testing.ts";
import { gated, gelu } from "./activations.ts";
import { additiveScores } from "./additive.ts";
import { opCases, project, resultsOf, sampleDrop, valueAndGradients } from "./cases.ts";
import { dropout } from "./dropout.ts";
import { linear } from "./linear.ts";
import { gather } from "./rows.ts";

const { backend, kernels } = await startBackend();
const needsKernels = { ignore: ignoreUnless(kernels, "kernels") };

for (const name of Object.keys(opCases(1, [1]))) {
  Deno.test(`${name}: the gradient matches finite differences, and nothing leaks`, () => {
    const [shapes, op] = opCases(3, [3, 1, 2])[name];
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

  Deno.test(`${name}: the kernel matches the portable definition`, needsKernels, () => {
    const lengths = fc.array(fc.integer({ min: 1, max: 20 }), { minLength: 1, maxLength: 8 });
    const property = fc.property(fc.integer({ min: 1, max: 140 }), lengths, (d, lengths) => {
      const chosen = opCases(d, lengths)[name];
      const expected = withoutKernels(() => resultsOf(chosen));
      const before = tf.engine().backend.numDataIds();
      resultsOf(chosen).forEach((found, i) => assertClose(found, expected[i], 2e-4, `result ${i}`));
      assert.equal(tf.engine().backend.numDataIds(), before, "leaked buffers");
    });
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
    if (backend !== "wasm" || kernels) assert.ok(Number.isNaN(gated(tf.tensor2d([[NaN, 0]])).dataSync()[0]));
  }));

Deno.test("additive scores are worked out on paper, and impossible past a span's end", () =>
  tf.tidy(() => {
    const [queries, keys] = [tf.tensor2d([[1], [0]]), tf.tensor2d([[-1], [1], [0.5]])];
    const scores = additiveScores(queries, keys, tf.tensor2d([[2]]), spansOf([2, 1]));
    assertClose(scores, [0, 2 * Math.tanh(2), 2 * Math.tanh(0.5), IMPOSSIBLE], 1e-6);
  }));

Deno.test("dropout drops its rate, keeps the mean, and depends on a row's key alone", () =>
  tf.tidy(() => {
    const drop = sampleDrop(200, 0.25);
    const all = dropout(tf.ones([200, 101]), drop);
    assertClose([all.equal(0).toFloat().mean().dataSync()[0], all.mean().dataSync()[0]], [0.25, 1], 0.015);
    const some = dropout(tf.ones([2, 101]), { ...drop, keys: Int32Array.of(drop.keys[57], drop.keys[3]) });
    assertClose(some, gather(all, [57, 3]), 0);
  }));

Deno.test("our Philox draws TensorFlow's numbers", {
  ignore: ignoreUnless(backend === "tensorflow", "tensorflow"),
}, () =>
  tf.tidy(() => {
    const ours = new Float32Array(90), { seed } = sampleDrop(1);
    fillUniform(ours, streamOf(seed), 10);
    assert.deepEqual(ours, statelessUniform(10, 10, seed).dataSync().slice(10));
  }));

Deno.test("a kernel given the wrong shapes throws", needsKernels, () =>
  tf.tidy(() => {
    assert.throws(() => linear(tf.ones([2, 3]), tf.ones([4, 5])), /a row of the weight for each column/);
    assert.throws(() => gather(tf.ones([2, 3]), [2]), /rows within their tables/);
  }));
