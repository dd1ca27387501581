import assert from "node:assert/strict";
import * as tf from "@tensorflow/tfjs";
import { ignoreUnless } from "../../../support/testdata/needs.ts";
import { Adam } from "../../adam.ts";
import { startBackend } from "../../backend.ts";
import { linear } from "../../ops/linear.ts";
import { findCompiler } from "../../setup/compiler.ts";
import { assertClose } from "../../testing.ts";

Deno.env.set("SCR_BACKEND", "wasm");
Deno.env.delete("SCR_KERNELS");
const { kernels } = await startBackend();
const needsKernels = { ignore: ignoreUnless(findCompiler(), "kernels") };

/** A tensor whose pages are never touched, and so cost no memory. */
const reserve = (bytes) =>
  tf.engine().makeTensorFromTensorInfo(tf.backend().makeOutput([bytes / 4], "float32"));

Deno.test("with a compiler, WASM has the fused kernels", needsKernels, () => assert.ok(kernels));

Deno.test("a kernel refuses a tensor of the wrong type", needsKernels, () =>
  tf.tidy(() => {
    assert.throws(
      () => linear(tf.ones([1, 2], "int32"), tf.ones([2, 2])),
      /input 0 to be float32, but it is int32/,
    );
  }));

Deno.test("tf.matMul sees a weight that was updated in place", () =>
  tf.tidy(() => {
    const x = tf.ones([1, 2]), weights = new Map([["w", tf.ones([2, 2])]]);
    assertClose(tf.matMul(x, weights.get("w")), [2, 2], 0);
    // Adam's first step moves each number by the learning rate.
    new Adam(weights, { optimizer: "adamw", weightDecay: 0 }).step((update) =>
      update("w", tf.ones([2, 2]), 0.25)
    );
    assertClose(tf.matMul(x, weights.get("w")), [1.5, 1.5], 1e-6);
  }));

Deno.test("tf.gather has a gradient", () =>
  tf.tidy(() => {
    const weighted = (x) => tf.gather(x, [2, 0, 2]).mul([[1, 2], [3, 4], [5, 6]]).sum();
    assertClose(tf.grad(weighted)(tf.ones([3, 2])), [3, 4, 0, 0, 6, 8], 0);
  }));

Deno.test("tensors work beyond 2 GB, and a full heap names the remedy and harms nothing", () =>
  tf.tidy(() => {
    const [row, column] = [tf.fill([1, 20_000], 2), tf.fill([20_000, 1], 3)];
    const filler = [reserve(1.6e9), reserve(1.6e9)];
    const high = linear(tf.fill([3000, 1], 3), tf.fill([1, 3000], 2));
    assert.ok(tf.backend().getMemoryOffset(high.dataId) > 2 ** 31);
    assertClose(high.add(1).max(), [7], 0);

    const full = { name: "DeviceError", message: /too large.*4 GB.*1600 MB more.*--micro-batch-size/ };
    assert.throws(() => linear(column, row), full);
    assert.throws(() => column.mul(row), full);
    assert.throws(() => reserve(2 ** 32 + 8), { name: "DeviceError" });
    tf.dispose(filler);
    assertClose(linear(row, column), [120_000], 0);
  }));
