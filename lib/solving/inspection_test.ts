import assert from "node:assert/strict";
import * as tf from "@tensorflow/tfjs";
import { loadDataset } from "../data/datasets.ts";
import { printExpression } from "../expression/print.ts";
import { writeMiniatureEncoder } from "../model/encoders/pretrained/miniature.ts";
import { scratchFolder } from "../support/testdata/scratch.ts";
import { readLosses, readMatrix } from "./run_inspection.ts";
import { inspectEncoder } from "./encoder_inspection.ts";
import { loadSolver } from "./solver.ts";
import { train } from "../training/train.ts";

const sum = (values) => values.reduce((a, b) => a + b);

Deno.test("a run's mask and losses agree with its record and its solver, and leave no tensor", async () => {
  using scratch = scratchFolder();
  const { folder, record } = await train({ preset: "smoke" }, { out: scratch.path("run") });
  using solver = await loadSolver(folder);
  const before = tf.memory().numTensors, name = "decoder.merge.weight";

  const { kept } = await readMatrix(folder, name);
  assert.ok(Math.abs(1 - sum(kept) / kept.length - record.sparsity[name]) < 1e-6);
  await assert.rejects(readMatrix(folder, "decoder.merge.weigth"), /mean "?decoder.merge.weight/);

  const problem = (await loadDataset(record.config)).train.find(({ quantities }) => quantities.length === 2);
  const nodes = await readLosses(folder, problem), [divergence] = await solver.divergence([problem]);
  assert.ok(Math.abs(sum(nodes.map(({ kl }) => kl)) / nodes.length - divergence) < 1e-5);
  const { source } = await solver.solve(problem, { top: 100 });
  const gold = [source, ...source.alternatives].find((a) =>
    a.expression === printExpression(problem.expression)
  );
  assert.ok(Math.abs(sum(nodes.map(({ nll }) => nll[0])) + Math.log(gold.probability)) < 1e-4);
  await assert.rejects(readLosses(folder, { ...problem, expression: null }), /gold tree/);
  assert.equal(tf.memory().numTensors, before);
});

Deno.test("an encoder shows its tokens, its pretrained weights and each layer's states", async () => {
  using scratch = scratchFolder();
  const text = "ada has 9 pens and 4 cups";
  await writeMiniatureEncoder(scratch.path(), [text]);
  const { tokens, shapes, states } = await inspectEncoder(scratch.path(), text);
  assert.equal(tokens.map(({ text }) => text).join(" "), `[CLS] ${text} [SEP]`);
  assert.deepEqual(tokens.filter(({ quantity }) => quantity).map(({ row }) => row), [1, 0]);
  assert.deepEqual([shapes["encoder.layer1.qkv.weight"], shapes["encoder.quantity"]], [[32, 96], undefined]);
  assert.deepEqual([states.length, states[0].length, states[0][0].length], [3, 9, 32]);
  assert.notDeepEqual(states[1], states[2]);
  // Each layer ends in a LayerNorm, here with gain 1.
  for (const state of states.flat()) assert.ok(Math.abs(Math.hypot(...state) - Math.sqrt(32)) < 1e-3);
  await assert.rejects(inspectEncoder(scratch.path(), "a ".repeat(600)), /602 tokens.*512/);
});
