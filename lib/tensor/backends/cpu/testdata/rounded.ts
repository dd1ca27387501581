/** The 16-bit products, against float64. rounded_test.ts runs this in a process that has them on. */
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import * as tf from "@tensorflow/tfjs";
import { Random } from "../../../../support/random.ts";
import { Adam } from "../../../adam.ts";
import { startBackend } from "../../../backend.ts";
import { Frozen } from "../../../frozen.ts";
import { kernels, withoutKernels } from "../../../kernels.ts";
import { adapted } from "../../../ops/adapted.ts";
import { opCases, resultsOf } from "../../../ops/cases.ts";
import { linear } from "../../../ops/linear.ts";
import { randomTensor } from "../../../testing.ts";

const { precision } = await startBackend();
const everything = createHash("sha256");
const seen = (values) => (everything.update(new Uint8Array(values.buffer)), values);

/** a·b in each of the three ways that the kernels lay their sides out. */
const LAYOUTS = {
  value: (a, b) => kernels().linear.value(a, b),
  inputGradient: (a, b) => kernels().linear.inputGradient(a, b.transpose()),
  weightGradient: (a, b) => kernels().linear.weightGradient(a.transpose(), b),
};

/** The largest error of a·b, as a share of the lengths of the row and the column that it came from. */
function worstError(a, b, [rows, depth, columns]) {
  const lengthOf = (at) => Math.sqrt(Array.from({ length: depth }, (_, k) => at(k) ** 2).reduce((x, y) => x + y));
  const across = Array.from({ length: rows }, (_, i) => lengthOf((k) => a[i * depth + k]));
  const down = Array.from({ length: columns }, (_, j) => lengthOf((k) => b[k * columns + j]));
  const found = Object.values(LAYOUTS).map((product) =>
    tf.tidy(() => seen(product(tf.tensor2d(a, [rows, depth]), tf.tensor2d(b, [depth, columns])).dataSync()))
  );
  let worst = 0;
  for (let i = 0; i < rows; i++) {
    for (let j = 0; j < columns; j++) {
      let exact = 0;
      for (let k = 0; k < depth; k++) exact += a[i * depth + k] * b[k * columns + j];
      for (const c of found) {
        const error = Math.abs(c[i * columns + j] - exact);
        worst = Math.max(worst, error === 0 ? 0 : error / (across[i] * down[j]));
      }
    }
  }
  return worst;
}

/** Each gives the entry at a depth of a row of a, or of a column of b. */
const DATA = {
  normal: (random) => random.normal(),
  outliers: (random) => random.normal() * (random.uniform() < 0.003 ? 1e4 : 1),
  zeros: (random, line) => line % 3 === 0 || random.uniform() < 0.5 ? 0 : random.normal(),
  // These reach the bounds: the largest sum, and the largest integer.
  equal: () => -3,
  single: (_, line, k) => k === line % 2 ? 7 : 0,
  scales: (random, line, _, side) => random.normal() * 10 ** (side === "a" ? 5 * (line % 11) - 25 : line % 4),
};

function checkErrors() {
  for (const size of [[1, 128, 64], [7, 129, 65], [67, 769, 83], [70, 161, 301], [65, 1601, 70]]) {
    const [rows, depth, columns] = size;
    for (const [name, entry] of Object.entries(DATA)) {
      const random = new Random(name, ...size);
      const a = Float32Array.from({ length: rows * depth }, (_, i) => entry(random, Math.floor(i / depth), i % depth, "a"));
      const b = Float32Array.from({ length: depth * columns }, (_, i) => entry(random, i % columns, Math.floor(i / columns), "b"));
      const error = worstError(a, b, size);
      // Each entry is off by at most half a unit, so each side by √768 / 2 of its length of 32,700.
      assert.ok(error < (name === "equal" ? Math.sqrt(768) / 32700 : 8e-5), `${name} ${size}: ${error}`);
      if (name === "normal") assert.ok(error > 5e-6, `${size} was not rounded`);
    }
  }
}

function checkNonFinite() {
  for (const bad of [NaN, Infinity, -Infinity]) {
    for (const [name, product] of Object.entries(LAYOUTS)) {
      const [a, b] = [[70, 900], [900, 80]].map((shape) => randomTensor(shape, 1).dataSync().slice());
      a[3 * 900 + 899] = b[5 * 80 + 66] = bad;
      const c = product(tf.tensor2d(a, [70, 900]), tf.tensor2d(b, [900, 80])).dataSync();
      const isSpoilt = (i) => Math.floor(i / 80) === 3 || i % 80 === 66;
      assert.ok(c.every((value, i) => Number.isFinite(value) !== isSpoilt(i)), `${name} with ${bad}`);
    }
  }
}

function checkRowsAlone() {
  const [x, weight, bias, a, b] = [[53, 801], [801, 150], [150], [801, 5], [5, 150]].map((shape) => randomTensor(shape, 2));
  using frozen = new Frozen(weight);
  for (const layer of [(x) => linear(x, weight, bias), (x) => adapted(x, frozen, bias, a, b)]) {
    const all = layer(x);
    for (let count = 1; count <= 7; count++) {
      assert.deepEqual(layer(x.slice(11, count)).dataSync(), all.slice(11, count).dataSync());
    }
  }
}

/** A weight's rounded form is kept from its second use on. It must follow the weight, and go with it. */
function checkKeptWeights() {
  const [x, bias, dy] = [[9, 200], [130], [9, 130]].map((shape) => randomTensor(shape, 3));
  const before = tf.memory().numTensors;
  tf.tidy(() => {
    const weights = new Map([["w", randomTensor([200, 130], 4).mul(1)]]);
    const adam = new Adam(weights, { optimizer: "adamw", weightDecay: 0 });
    const products = (w) => [linear(x, w, bias).dataSync(), kernels().linear.inputGradient(dy, w).dataSync()];
    for (const step of [0, 1]) {
      const fresh = products(weights.get("w").mul(1));
      for (let use = 0; use < 3; use++) assert.deepEqual(products(weights.get("w")), fresh);
      if (step === 0) adam.step((update) => update("w", tf.ones([200, 130]), 0.5));
    }
    adam.dispose();
  });
  assert.equal(tf.memory().numTensors, before);
}

function checkOps() {
  const cases = opCases(131, [40, 3, 70, 29]);
  for (const name of ["linear", "adapted", "gru", "gru, reversed"]) {
    const expected = withoutKernels(() => resultsOf(cases[name]));
    const errors = resultsOf(cases[name]).map((found, i) =>
      tf.norm(tf.sub(seen(found), expected[i])).div(tf.norm(expected[i])).dataSync()[0]
    );
    assert.ok(errors.every((error) => error < 5e-4) && errors[0] > 5e-6, `${name}: ${errors}`);
  }
}

if (precision === "int16") for (const check of [checkErrors, checkNonFinite, checkRowsAlone, checkKeptWeights, checkOps]) tf.tidy(check);
console.log(JSON.stringify({ precision, results: everything.digest("hex") }));
