import assert from "node:assert/strict";
import * as tf from "@tensorflow/tfjs";
import { writeMiniatureEncoder } from "../model/encoders/pretrained/miniature.ts";
import { tryLock } from "../support/lock.ts";
import { readPredictions, readRun } from "../store/folder.ts";
import { guessingLoss, neverLearned } from "../store/progress.ts";
import { resolveConfig } from "../config/settings.ts";
import { loadSolver } from "../solving/solver.ts";
import { loadSplits } from "../config/splits.ts";
import { contentsOf, resultOf, scratch, stopAt } from "./testdata/runs.ts";
import { train } from "./train.ts";

const SMOKE = { preset: "smoke", limit: 40, evalLimit: 8 }; // Two epochs of three batches.

for (const arm of ["scr", "without-pruning", "plain", "released"]) {
  Deno.test(`${arm}: a run that is stopped at every stage ends as an unbroken one does`, async () => {
    using dir = scratch();
    const settings = { ...SMOKE, arm }, out = dir.at("broken");
    const unbroken = await train(settings, { out: dir.at("unbroken") });
    await stopAt(settings, out, ({ kind }) => kind === "start");
    for (const batch of [1, 3]) {
      await stopAt(settings, out, ({ kind, done }) => kind === "batch" && done === batch);
    }
    await stopAt(settings, out, ({ kind }) => kind === "epoch");
    await stopAt(settings, out, ({ kind, done }) => kind === "batch" && done === 5);
    await stopAt(settings, out, ({ message }) => message === "Scoring the test split");
    assert.equal(await readRun(out), null);
    assert.deepEqual(await resultOf(await train(settings, { out })), await resultOf(unbroken));
  });
}

Deno.test("another seed gives another run, a finished run is only read, and nothing leaks", async () => {
  using dir = scratch();
  const first = await train(SMOKE, { out: dir.at("1") }), before = tf.memory().numTensors;
  const second = await train({ ...SMOKE, seed: 2 }, { out: dir.at("2") });
  assert.equal(tf.memory().numTensors, before);
  assert.notDeepEqual(second.history[0].batchLosses, first.history[0].batchLosses);
  assert.deepEqual(
    await train(SMOKE, { out: dir.at("1"), onEvent: () => assert.fail("It trained again") }),
    first,
  );
});

Deno.test("a transformer's checkpoint needs no other file, and scores as its run did", async () => {
  using dir = scratch();
  const { train: problems, test } = await loadSplits(resolveConfig(SMOKE));
  await writeMiniatureEncoder(dir.at("encoder"), problems.map(({ text }) => text));
  const settings = { ...SMOKE, encoder: dir.at("encoder") }, out = dir.at("run");
  const warnings = [];
  await stopAt(
    settings,
    out,
    ({ kind, message, done }) => (kind === "warning" && warnings.push(message), done === 2),
  );
  assert.match(warnings.join(), /learning rate 0.01, which is meant for training from scratch/);
  await Deno.remove(dir.at("encoder"), { recursive: true });
  const { record } = await train(settings, { out });
  await Deno.rename(dir.at("run", "checkpoint.safetensors"), dir.at("alone.safetensors"));
  using solver = await loadSolver(dir.at("alone.safetensors"));
  const { scores, predictions } = await solver.evaluate(test);
  assert.deepEqual([scores, predictions], [record.scores.test, (await readPredictions(out)).test]);
  await assert.rejects(solver.solve(`Mia has 3 pens${" ?".repeat(600)}`), /tokens, and this encoder reads/);
});

Deno.test("a loss that is not finite is a result", async () => {
  using dir = scratch();
  const idea = { name: "infinite", consistency: (logP) => logP.exp().sum(1).div(0) };
  const { record } = await train(SMOKE, { out: dir.at(), idea });
  assert.deepEqual([record.status, record.scores, record.config.idea], ["diverged", {}, "infinite"]);
  assert.deepEqual((await readRun(dir.at())).record, record);
  assert.deepEqual(await readPredictions(dir.at()), {});
  await assert.rejects(
    train(record.config, { out: dir.at("again") }),
    /need the functions of the idea "infinite"/,
  );
});

Deno.test("a long run whose loss stays near that of guessing never learned", () => {
  const examples = [{ target: [[0], [5], [6]] }, { target: [[5]] }];
  assert.ok(Math.abs(guessingLoss(examples) - 1.5 * Math.LN2) < 1e-12); // 1.04
  const run = (source, subnetwork, batches) => [{ nll: { source, subnetwork }, batchLosses: Array(batches) }];
  const verdicts = [run(0.9, 0.9, 200), run(0.9, 0.95, 200), run(0.95, null, 200), run(2, 2, 199)];
  assert.deepEqual(verdicts.map((history) => neverLearned(history, examples)), [false, true, true, false]);
});

Deno.test("a run warns of a matrix that pruning has all but emptied", async () => {
  using dir = scratch();
  const { record } = await train({ ...SMOKE, threshold: "global", pruningRate: 0.8 }, { out: dir.at() });
  assert.match(record.warnings[0], /over 90% of .*decoder\./);
});

Deno.test("a folder that is in use, or holds something else, is refused and left alone", async () => {
  using dir = scratch();
  const out = dir.at("run");
  await stopAt(SMOKE, out, ({ done }) => done === 2);
  const before = contentsOf(out);
  await assert.rejects(train({ ...SMOKE, alpha: 0.05 }, { out }), /alpha is 0.005 there and 0.05 here/);
  const rows = Array.from({ length: 30 }, (_, i) => `Mia has ${i + 2} pens and buys 50 more.,${i + 2}+50`);
  await Deno.writeTextFile(dir.at("own.csv"), ["text,equation", ...rows].join("\n"));
  await assert.rejects(train({ ...SMOKE, dataset: dir.at("own.csv") }, { out }), /on other data/);
  {
    using _lock = await tryLock(dir.at("run", ".lock"));
    await assert.rejects(train(SMOKE, { out }), { name: "RunInUse" });
  }
  assert.deepEqual(contentsOf(out), before);
  await assert.rejects(train(SMOKE, { out: dir.at("own.csv") }), /is a file/);
  await Deno.writeTextFile(dir.at("predictions.csv"), "mine");
  await assert.rejects(train(SMOKE, { out: dir.at() }), /holds a predictions.csv but no config.json/);
});

Deno.test("a damaged or newer checkpoint is refused and left alone", async () => {
  using dir = scratch();
  await stopAt(SMOKE, dir.at(), ({ done }) => done === 2);
  const path = dir.at("checkpoint.safetensors"), whole = await Deno.readFile(path);
  const flipped = (at) => whole.with(at, whole[at] ^ 1);
  const version = new TextDecoder("latin1").decode(whole).indexOf('"version":"3"') + 11;
  const everywhere = Array.from({ length: 12 }, (_, i) => flipped(Math.floor((whole.length - 1) * i / 11)));
  for (const bytes of [new Uint8Array(), whole.slice(0, -9), ...everywhere, whole.with(version, 0x39)]) {
    await Deno.writeFile(path, bytes);
    const message = bytes[version] === 0x39 ? /newer version/ : /checkpoint.safetensors/;
    await assert.rejects(train(SMOKE, { out: dir.at() }), { name: "FormatError", message });
    assert.deepEqual(await Deno.readFile(path), bytes);
  }
});
