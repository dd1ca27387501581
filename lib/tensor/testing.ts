/** What tests of tensors share. */
import assert from "node:assert/strict";
import * as tf from "@tensorflow/tfjs";
import { Random } from "../support/random.ts";

/** Seeded standard normal numbers times `scale`. */
export function randomTensor(shape: number[], seed: number | string, scale = 1): tf.Tensor2D {
  const random = new Random(seed, ...shape);
  const values = Float32Array.from(
    { length: shape.reduce((a, b) => a * b, 1) },
    () => scale * random.normal(),
  );
  return tf.tensor<tf.Rank>(values, shape) as tf.Tensor2D;
}

/** Asserts that each number is within `tolerance` of the expected one, relatively where that is above 1. */
export function assertClose(
  actual: tf.Tensor | ArrayLike<number>,
  expected: tf.Tensor | ArrayLike<number>,
  tolerance: number,
  what = "values",
): void {
  const [a, b] = [actual, expected].map((x) => x instanceof tf.Tensor ? x.dataSync() : x);
  assert.equal(a.length, b.length, `${what}: lengths`);
  for (let i = 0; i < a.length; i++) {
    if (Math.abs(a[i] - b[i]) <= tolerance * Math.max(1, Math.abs(b[i]))) continue;
    assert.fail(`${what}[${i}]: expected ${b[i]}, found ${a[i]}`);
  }
}
