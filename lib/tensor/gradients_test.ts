import assert from "node:assert/strict";
import * as tf from "@tensorflow/tfjs";
import * as fc from "fast-check";
import { startBackend } from "./backend.ts";
import { differentiate } from "./gradients.ts";
import { linear } from "./ops/linear.ts";
import { orderStatistic } from "./order.ts";
import { unrecorded } from "./tape.ts";
import { assertClose, randomTensor } from "./testing.ts";

await startBackend();

Deno.test("each weight gets one gradient, equal to TensorFlow.js's, and an unused weight gets zeros", () =>
  tf.tidy(() => {
    const [a, b, unused] = ["a", "b", "unused"].map((seed) => randomTensor([4, 4], seed));
    const loss = (a, b) => {
      const [left] = tf.split(tf.matMul(a, b).tanh(), 2, 1);
      return tf.logSoftmax(left).mul(a.greater(0).toFloat().sum()).sum().add(a.square().mean());
    };
    const found = [];
    const value = differentiate(
      () => loss(a, b),
      new Map(Object.entries({ a, b, unused })),
      (name, gradient) => {
        found.push([name, gradient.dataSync()]);
      },
    );
    const count = a.greater(0).toFloat().sum();
    const [da, db] = tf.grads((a, b) =>
      tf.logSoftmax(tf.matMul(a, b).tanh().slice([0, 0], [4, 2])).mul(count).sum().add(a.square().mean())
    )([a, b]);
    assertClose(value, loss(a, b), 1e-6);
    assert.deepEqual(found.map(([name]) => name).sort(), ["a", "b", "unused"]);
    for (const [name, gradient] of found) {
      assertClose(gradient, { a: da, b: db, unused: tf.zerosLike(a) }[name], 1e-5);
    }
  }));

Deno.test("an unrecorded value carries no gradient", () =>
  tf.tidy(() => {
    const x = tf.tensor1d([3]);
    let gradient;
    differentiate(() => x.mul(unrecorded(() => x.square())).sum(), new Map([["x", x]]), (_, dx) => {
      gradient = dx.dataSync();
    });
    assertClose(gradient, [9], 0);
  }));

Deno.test("a loss that throws leaks nothing and leaves the tape off", () => {
  const w = randomTensor([2, 2], 1), before = tf.memory().numTensors;
  const failing = () => (linear(w.tanh(), w), assert.fail("on purpose"));
  assert.throws(() => differentiate(failing, new Map([["w", w]]), () => {}), /on purpose/);
  assert.deepEqual([tf.memory().numTensors, tf.engine().isTapeOn()], [before, false]);
});

Deno.test("an order statistic is that place in the sorted values", async () => {
  const lists = fc.array(fc.array(fc.float({ noNaN: true }), { minLength: 1, maxLength: 30 }), {
    minLength: 1,
  });
  const property = fc.asyncProperty(lists, fc.nat(), async (lists, place) => {
    const sorted = Float32Array.from(lists.flat()).sort(), tensors = lists.map((list) => tf.tensor1d(list));
    assert.equal(await orderStatistic(tensors, place % sorted.length), sorted[place % sorted.length]);
    tf.dispose(tensors);
  });
  await fc.assert(property, { seed: 1, numRuns: 60 });
});
