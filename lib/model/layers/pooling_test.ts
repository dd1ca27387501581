import assert from "node:assert/strict";
import * as tf from "@tensorflow/tfjs";
import { startBackend } from "../../tensor/backend.ts";
import { differentiate } from "../../tensor/gradients.ts";
import { spansOf } from "../../tensor/spans.ts";
import { maxOver } from "./pooling.ts";

await startBackend();

Deno.test("a maximum stays within its span, and rows that tie share its gradient", () => {
  const x = tf.tensor2d([[3, -1], [3, -2], [0, -5], [-7, -8]]), spans = spansOf([3, 1]);
  assert.deepEqual(maxOver(x, spans).arraySync(), [[3, -1], [-7, -8]]);
  let gradient;
  differentiate(() => maxOver(x, spans).sum(), new Map([["x", x]]), (_, dx) => gradient = dx.arraySync());
  assert.deepEqual(gradient, [[0.5, 1], [0.5, 0], [0, 0], [1, 1]]);
});
