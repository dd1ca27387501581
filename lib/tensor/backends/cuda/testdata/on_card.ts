// Tests of the backend from inside. ../cuda_test.ts runs them in a process that has the stand-in for a card.
import assert from "node:assert/strict";
import * as tf from "@tensorflow/tfjs";
import { resolveConfig } from "../../../../config/settings.ts";
import { Learner } from "../../../../method/learner.ts";
import { Networks } from "../../../../method/networks.ts";
import { trainStep } from "../../../../method/step.ts";
import { TOY_EXAMPLES, TOY_MODELS } from "../../../../model/testdata/toy.ts";
import { OutOfDeviceMemory } from "../../../../support/errors.ts";
import { startBackend } from "../../../backend.ts";
import { kernels } from "../../../kernels.ts";
import { opCases, resultsOf } from "../../../ops/cases.ts";
import { linear } from "../../../ops/linear.ts";
import { gather } from "../../../ops/rows.ts";
import { assertClose, randomTensor } from "../../../testing.ts";
import { PLAIN_CASES } from "../check/plain_cases.ts";
import { PLAIN_OPS } from "../plain.ts";
import { cardUsage } from "../usage.ts";

assert.equal((await startBackend()).backend, "cuda");
const gpu = tf.backend();

Deno.test("the card's check has a case for every op and kernel, and each runs its own on the card", async () => {
  assert.deepEqual(Object.keys(PLAIN_CASES).sort(), Object.keys(PLAIN_OPS).sort());
  const checked = Object.keys(opCases(1, [1])).map((name) => name.split(/\W/)[0]);
  assert.deepEqual(Object.keys(kernels()).filter((name) => !checked.includes(name)), [
    "adamTogether",
    "countDigits",
  ]);

  const before = [gpu.numDataIds(), cardUsage().onProcessor];
  for (const [name, chosen] of Object.entries(PLAIN_CASES)) {
    const { kernelNames } = await tf.profile(() => void resultsOf(chosen));
    assert.ok(kernelNames.includes(name), name);
  }
  assert.deepEqual([gpu.numDataIds(), cardUsage().onProcessor], before);
});

Deno.test("an op that the card lacks goes through the processor, with its gradient, and is counted", () => {
  const before = [gpu.numDataIds(), tf.findBackend("cpu").numDataIds()];
  const counted = cardUsage().onProcessor;
  tf.tidy(() => {
    const x = tf.tensor1d([0.5, -1, 2]);
    assertClose(tf.grad((x) => x.sin().sum())(x), [0.5, -1, 2].map(Math.cos), 1e-6);
    const { values, indices } = tf.topk(x, 2);
    assert.deepEqual([values.arraySync(), indices.add(tf.scalar(1, "int32")).arraySync()], [[2, 0.5], [
      3,
      1,
    ]]);
    assert.deepEqual(tf.concat([tf.tensor1d(["a"]), tf.tensor1d(["b"])]).arraySync(), ["a", "b"]);
  });
  const now = cardUsage().onProcessor;
  assert.deepEqual(["Sin", "Cos", "TopK"].map((name) => now[name] - (counted[name] ?? 0)), [1, 1, 1]);
  assert.deepEqual([gpu.numDataIds(), tf.findBackend("cpu").numDataIds()], before);
});

Deno.test("arrays arrive whole when they fill the staging area, or are too large for it", () =>
  tf.tidy(() => {
    const parts = Array.from(
      { length: 40 },
      (_, i) => tf.tensor1d(new Float32Array(300_000).fill(i)).slice(299_999),
    );
    assertClose(tf.concat(parts), [...parts.keys()], 0);
    const rows = Array.from({ length: 300_000 }, (_, i) => i % 3);
    assertClose(gather(tf.tensor2d([[4], [5], [6]]), rows), rows.map((row) => 4 + row), 0);
    assertClose(tf.tensor1d(new Float32Array(600_000).fill(7)).slice(599_999), [7], 0);
  }));

/** What `compute` gives, and the number of jobs in each of its launches. */
function launched(compute) {
  const jobs = [];
  const { launch } = gpu;
  gpu.launch = (name, count, ...rest) => (jobs.push(count), launch.call(gpu, name, count, ...rest));
  try {
    return [compute().arraySync(), jobs];
  } finally {
    delete gpu.launch;
  }
}

Deno.test("a long axis is reduced in two stages, by many threads, and each entry counts once", () => {
  const before = gpu.numDataIds();
  tf.tidy(() => {
    // Sums of small whole numbers are exact in any order. 0 to 6 add up to 21.
    const sevens = (count) => Float32Array.from({ length: 7 * count }, (_, i) => i % 7);
    const [whole, columns] = [tf.tensor1d(sevens(300_000)), tf.tensor2d(sevens(5000), [5000, 7])];
    assert.deepEqual(launched(() => whole.sum()), [21 * 300_000, [8224, 1]]);
    assert.deepEqual(launched(() => columns.mean(0)), [[0, 1, 2, 3, 4, 5, 6], [7 * 416, 7]]);
    for (const length of [2048, 2049]) {
      const ramp = tf.range(0, length);
      assert.deepEqual(launched(() => ramp.sum()), [
        length * (length - 1) / 2,
        length > 2048 ? [288, 1] : [1],
      ]);
      assert.deepEqual([ramp.sub(length).max().arraySync(), ramp.add(1).min().arraySync()], [-1, 1]);
    }
    const spoilt = tf.tensor1d(sevens(1000).with(6999, NaN));
    assert.deepEqual([tf.sum, tf.max, tf.min].map((op) => op(spoilt).arraySync()), [NaN, NaN, NaN]);
  });
  assert.equal(gpu.numDataIds(), before);
});

Deno.test("empty tensors pass through", () =>
  tf.tidy(() => {
    const none = tf.zeros([0, 3]);
    assert.deepEqual(linear(none, tf.ones([3, 2]), tf.ones([2])).exp().arraySync(), []);
    assertClose(tf.matMul(none, none, true, false), Array(9).fill(0), 0);
    assertClose(tf.concat([none, tf.ones([1, 3])]).sum(0), [1, 1, 1], 0);
  }));

Deno.test("a product with a bias is right where cuBLASLt refuses its shape", () =>
  tf.tidy(() => {
    const [x, w, b] = [[5000, 3], [3, 2], [2]].map((shape) => randomTensor(shape, 1));
    const expected = linear(x, w, b).dataSync();
    Deno.env.set("STAND_IN_NO_LT", "1");
    assertClose(linear(x, w, b), expected, 1e-6);
    Deno.env.delete("STAND_IN_NO_LT");
  }));

/** One batch, in which the allocation of this number fails. */
async function batchWith(arm, failing) {
  const config = resolveConfig({ preset: "smoke", arm, dropout: 0.3, encoderDropout: 0.2 });
  using networks = new Networks(TOY_MODELS.transformer, config.variant),
    learner = new Learner(networks, config);
  await networks.initialise(1);
  await learner.prune();
  const { pool } = gpu.queue;
  const { allocate } = pool;
  let allocations = 0;
  pool.allocate = (bytes) => {
    if (++allocations === failing) throw new OutOfDeviceMemory("On purpose.");
    return allocate.call(pool, bytes);
  };
  await trainStep(learner, TOY_EXAMPLES.slice(0, 2), 0, { encoder: 1e-2, decoder: 1e-2 }).finally(() =>
    delete pool.allocate
  );
  const { means, steps } = learner.optimizers.source;
  const moments = [...means.keys()].sort().flatMap((name) => [...means.get(name).dataSync()]);
  return { allocations, steps, moments, size: learner.microBatchSize };
}

Deno.test("wherever in a batch the memory runs out, each weight is still updated once a step", async () => {
  const before = gpu.numDataIds();
  for (const arm of ["scr", "released"]) {
    const whole = await batchWith(arm, 0);
    // Through both steps' peer passes, forward and backward passes, to the last gradient of all.
    for (let part = 1; part <= 12; part++) {
      const failing = Math.round(whole.allocations * part / 12);
      const { steps, moments, size } = await batchWith(arm, failing);
      assert.deepEqual([steps, size], [2, 1]);
      assertClose(moments, whole.moments, 1e-5, `${arm}, allocation ${failing}`);
    }
  }
  assert.equal(gpu.numDataIds(), before);
});
