// The kernels on arm64, under emulation, against their portable definitions. It needs Debian's packages
// g++-aarch64-linux-gnu and qemu-user, and runs as `deno test -A --no-check FILE`. `.ci/run` does so.
import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import * as tf from "@tensorflow/tfjs";
import { Adam } from "../../../adam.ts";
import { withoutKernels } from "../../../kernels.ts";
import { opCases, resultsOf } from "../../../ops/cases.ts";
import { linear } from "../../../ops/linear.ts";
import { gather } from "../../../ops/rows.ts";
import { orderStatistic } from "../../../order.ts";
import { readSources } from "../../../setup/compiler.ts";
import { buildOnce, keyOf } from "../../../setup/store.ts";
import { assertClose, randomTensor } from "../../../testing.ts";
import { compileAndLink, recipeFor, SOURCE_FOLDER } from "../build.ts";
import { provideFusedKernels } from "../fused.ts";

const compiler = Deno.env.get("CXX") || "aarch64-linux-gnu-g++";
const sources = { ...await readSources(SOURCE_FOLDER), ...await readSources(import.meta.dirname) };
// The flags are those that a Mac gets.
const recipe = {
  ...recipeFor({ os: "darwin", arch: "aarch64" }, ""),
  link: ["-static", "-pthread"],
  output: "call",
};
const folder = await buildOnce(
  keyOf("arm64-for-tests", sources, recipe, compiler),
  (folder) => compileAndLink(compiler, sources, recipe, folder),
);

const HEADER_BYTES = 20;
const bytesOf = (array) => new Uint8Array(array.buffer, array.byteOffset, array.byteLength);
let threads = 3;

function run(name, inputs, outputCount = 1) {
  const operands = inputs.flat();
  // The `cpu` backend hands out its own arrays, so a change to them is a change in place.
  const arrays = operands.map((x) => bytesOf(x instanceof tf.Tensor ? x.dataSync() : x));
  const input = Buffer.concat(operands.flatMap(({ length, shape = [length] }, i) => [
    bytesOf(
      Int32Array.of(0, 0, tf.util.sizeFromShape(shape.slice(0, -1)), shape.at(-1) ?? 1, arrays[i].length),
    ),
    arrays[i],
  ]));
  const options = { input, maxBuffer: 1 << 26, stdio: "pipe" };
  const { buffer } = new Uint8Array(
    execFileSync("qemu-aarch64", [join(folder, "call"), name, `${threads}`], options),
  );
  const outputs = [];
  for (let at = 0, i = 0; at < buffer.byteLength; i++) {
    const [like, rank, rows, width, bytes] = new Int32Array(buffer, at, 5);
    const data = new Float32Array(buffer, at + HEADER_BYTES, bytes / 4).slice();
    at += HEADER_BYTES + bytes;
    if (outputCount === 0) arrays[i].set(bytesOf(data));
    else outputs.push(tf.tensor(data, like >= 0 ? operands[like].shape : [rows, width].slice(-rank)));
  }
  return outputs;
}

tf.env().set("IS_NODE", false); // Or it advises another backend.
await tf.setBackend("cpu");
provideFusedKernels(run);

function compare(chosen) {
  const expected = withoutKernels(() => resultsOf(chosen)), found = resultsOf(chosen);
  found.forEach((result, i) => assertClose(result, expected[i], 2e-4, `result ${i}`));
  return found;
}

// A width of 37 fills two tiles, then one vector, and leaves one number over.
for (const [name, chosen] of Object.entries(opCases(37, [9, 1, 20, 5]))) {
  Deno.test(`arm64, ${name}: the kernel matches the portable definition`, () => void compare(chosen));
}

Deno.test("arm64: a product of several blocks is right, and the same on any number of threads", () => {
  const chosen = [[[31, 401], [401, 150], [150]], linear], shared = compare(chosen);
  threads = 1;
  assert.deepEqual(resultsOf(chosen), shared);
});

Deno.test("arm64: Adam updates in place as its definition does", () => {
  const twoSteps = () => {
    const weights = new Map([["w", randomTensor([70, 61], 1)]]);
    const adam = new Adam(weights, { optimizer: "adamw", weightDecay: 0.1 });
    for (const step of [2, 3]) adam.step((update) => update("w", randomTensor([70, 61], step), 0.1));
    return weights.get("w");
  };
  assertClose(twoSteps(), withoutKernels(twoSteps), 1e-5);
});

Deno.test("arm64: counting digits finds an order statistic", async () => {
  const x = randomTensor([50, 20], 1);
  assert.equal(await orderStatistic([x], 123), x.dataSync().toSorted()[123]);
});

Deno.test("arm64: a kernel given the wrong shapes fails", () => {
  assert.throws(() => gather(tf.ones([2, 3]), [2]), /rows within their tables/);
});
