import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import * as tf from "@tensorflow/tfjs";
import { ARMS } from "../config/arms.ts";
import { resolveConfig } from "../config/settings.ts";
import { loadSplits } from "../config/splits.ts";
import { writeMiniatureEncoder } from "../model/encoders/pretrained/miniature.ts";
import { exportModel } from "../solving/export_model.ts";
import { loadSolver } from "../solving/solver.ts";
import { openModel } from "../store/locate.ts";
import { withVariables } from "../support/testdata/variables.ts";
import { openSafetensors } from "../tensor/files/safetensors.ts";
import { assertClose } from "../tensor/testing.ts";
import { contentsOf, resultOf, scratch, stopAt, tensorsIn } from "./testdata/runs.ts";
import { train } from "./train.ts";

const SMOKE = { preset: "smoke", limit: 40, evalLimit: 6 }; // Two epochs of three batches.
const { train: problems, test } = await loadSplits(resolveConfig(SMOKE));
const texts = problems.map(({ text }) => text);
const FROZEN = /encoder\.(word|position|type|layer\d\.\w+\.weight)$/;

/** The rate is high so that the adapters come to matter within six batches. */
async function adapterSettings(dir) {
  await writeMiniatureEncoder(dir.at("base"), texts);
  return {
    ...SMOKE,
    encoder: dir.at("base"),
    adapterRank: 3,
    quantityForms: true,
    encoderLearningRate: 0.02,
  };
}

/** The probability of each test problem's likeliest expression. */
async function probabilities(run, network = "source") {
  using solver = await loadSolver(run);
  return (await solver.solveAll(test)).map((solution) => Math.log(solution[network].probability));
}

for (const arm of Object.keys(ARMS)) {
  Deno.test(`${arm}: adapters resume exactly, and the checkpoint holds nothing frozen`, async () => {
    using dir = scratch();
    const settings = { ...await adapterSettings(dir), arm, selection: "validation" }, out = dir.at("broken");
    const unbroken = await train(settings, { out: dir.at("unbroken") }), before = tf.memory().numTensors;
    for (const batch of [2, 5]) {
      await stopAt(settings, out, ({ kind, done }) => kind === "batch" && done === batch);
    }
    const names = Object.keys(await tensorsIn(out));
    assert.deepEqual(names.filter((name) => FROZEN.test(name) || /mask\/.*adapter/.test(name)), []);
    assert.ok(names.includes("adam/source/mean/encoder.layer1.up.adapterOut"));
    assert.deepEqual(await resultOf(await train(settings, { out })), await resultOf(unbroken));
    assert.equal(tf.memory().numTensors, before);
    assert.equal(unbroken.record.sparsity["encoder.layer0.up.weight"] > 0, ARMS[arm].pruningRate > 0);
  });
}

Deno.test("a base that differs or is gone is refused, and the run is left alone", async () => {
  using dir = scratch();
  const settings = await adapterSettings(dir), out = dir.at("run");
  await stopAt(settings, out, ({ done }) => done === 2);
  const before = contentsOf(out),
    path = dir.at("base", "model.safetensors"),
    whole = await Deno.readFile(path);
  await Deno.writeFile(path, whole.with(-500, whole.at(-500) ^ 1));
  await assert.rejects(loadSolver(out), { name: "InputError", message: /only its adapters.*are different/ });
  await assert.rejects(train(settings, { out }), { name: "InputError" });
  await Deno.remove(dir.at("base"), { recursive: true });
  await assert.rejects(loadSolver(out), {
    name: "InputError",
    message: /only its adapters.*neither a folder/,
  });
  assert.deepEqual(contentsOf(out), before);
});

Deno.test("a warm start keeps the adapters, or merges them and trains every weight", async () => {
  using dir = scratch();
  const parent = await train({ ...await adapterSettings(dir), arm: "plain" }, { out: dir.at("parent") });
  const expected = await probabilities(parent);
  const still = {
    initFrom: parent.folder,
    limit: 8,
    evalLimit: 2,
    arm: "plain",
    learningRate: 1e-12,
    encoderLearningRate: 1e-12,
  };
  const kept = await train(still, { out: dir.at("kept") });
  const merged = await train({ ...still, adapterRank: null }, { out: dir.at("merged") });
  assert.deepEqual([kept.record.config.adapterRank, merged.record.config.adapterRank], [3, null]);
  assertClose(await probabilities(kept), expected, 1e-5);
  await assert.rejects(train({ ...still, adapterRank: 4 }), /adapterRank is 4, but the run in .* has 3/);
  await Deno.remove(dir.at("base"), { recursive: true });
  assertClose(await probabilities(merged), expected, 1e-4);
  const names = Object.keys(await tensorsIn(merged.folder));
  assert.ok(names.includes("source/encoder.layer0.up.weight") && !names.join().includes("adapter"));
  await assert.rejects(train({ ...still, initFrom: merged.folder, adapterRank: 3 }), /has no adapters/);
});

Deno.test("an exported sub-network stays small and answers as it did, in 16-bit floats too", async () => {
  using dir = scratch();
  // Only a base that has a name on a hub can be left out. This one is in Python's cache of the hub.
  const settings = { ...await adapterSettings(dir), encoder: "someone/base" }, commit = "a".repeat(40);
  cpSync(dir.at("base"), dir.at("models--someone--base", "snapshots", commit), { recursive: true });
  Deno.mkdirSync(dir.at("models--someone--base", "refs"));
  Deno.writeTextFileSync(dir.at("models--someone--base", "refs", "main"), commit);
  using _variables = withVariables({ HF_HUB_CACHE: dir.at(), HF_HUB_OFFLINE: "1" });
  const run = await train(settings, { out: dir.at("run") });
  const expected = await probabilities(run, "subnetwork");
  assert.notDeepEqual(expected, await probabilities(run));
  await exportModel(run, dir.at("exact"));
  await exportModel(run, dir.at("half"), { float16: true });
  assertClose(await probabilities(dir.at("exact")), expected, 1e-6);
  assertClose(await probabilities(dir.at("half")), expected, 1e-2);
  const [exact, half] = await Promise.all(["exact", "half"].map((name) => tensorsIn(dir.at(name))));
  assert.deepEqual(Object.keys(exact).filter((name) => FROZEN.test(name)), []);
  for (const name in exact) assert.deepEqual(half[name].data, exact[name].data.map(Math.f16round));

  // PyTorch's layout is [out, in], and holds m ⊙ W + A·B.
  using trained = await openModel(run);
  using file = await openSafetensors(dir.at("exact", "encoder", "model.safetensors"));
  const { weights: { source }, mask } = trained.networks;
  const [W, A, B] = ["weight", "adapterIn", "adapterOut"].map((part) =>
    source.get(`encoder.layer1.up.${part}`).arraySync()
  );
  const m = mask.get("encoder.layer1.up.weight").arraySync();
  const byHand = B[0].flatMap((_, j) =>
    W.map((row, i) => m[i][j] * row[j] + A[i].reduce((sum, a, r) => sum + a * B[r][j], 0))
  );
  assertClose((await file.read("encoder.layer.1.intermediate.dense.weight")).data, byHand, 1e-6);

  const { added_tokens } = JSON.parse(await Deno.readTextFile(dir.at("exact", "encoder", "tokenizer.json")));
  const { id } = added_tokens.find(({ content }) => content === "[NUM2:percent]");
  const [rank, form] = [["quantity", 2], ["form", 1]].map(([name, row]) =>
    source.get(`encoder.${name}`).arraySync()[row].map((value, k) =>
      value * mask.get(`encoder.${name}`).arraySync()[row][k]
    )
  );
  const words = (await file.read("embeddings.word_embeddings.weight")).data;
  assertClose(words.subarray(32 * id, 32 * id + 32), rank.map((value, k) => value + form[k]), 1e-6);
});

Deno.test("an idea's own mask of a frozen matrix is stored, and exported merged", async () => {
  using dir = scratch();
  const idea = { name: "by sign", importance: (weight) => weight.neg() };
  const run = await train(await adapterSettings(dir), { out: dir.at("run"), idea });
  assert.ok("mask/encoder.layer0.up.weight" in await tensorsIn(run.folder));
  const expected = await probabilities(run, "subnetwork");
  await exportModel(run, dir.at("alone"));
  await Deno.remove(dir.at("base"), { recursive: true });
  assertClose(await probabilities(dir.at("alone")), expected, 1e-4);
});

Deno.test("the encoder's default rate follows the adapters, which need a pretrained encoder", () => {
  const rateOf = (settings) => resolveConfig(settings).encoderLearningRate;
  assert.deepEqual([
    rateOf({ preset: "bert", adapterRank: null }),
    rateOf({ preset: "paper", adapterRank: 8 }),
  ], [5e-5, 6e-4]);
  assert.equal(resolveConfig({ preset: "bert", encoder: "recurrent" }).adapterRank, null);
  assert.throws(() => resolveConfig({ preset: "cpu", adapterRank: 8 }), /"adapterRank" has no effect/);
});
