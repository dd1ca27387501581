import assert from "node:assert/strict";
import { dirname, join } from "node:path";
import { readRun } from "../store/folder.ts";
import { Random } from "../support/random.ts";
import { planCrossValidation, planTables } from "./plans.ts";
import { copyRecords, readResults } from "./results.ts";
import { studiesOf } from "./studies.ts";
import { madeUp, scratch, store } from "./testdata/made_up.ts";

const small = { problems: 2 };
const unique = (results) => [...new Map(results.map((result) => [result.record.name, result])).values()];
const run = (plan, options = {}) =>
  unique(plan.map((settings) => madeUp(settings, { ...small, ...options })));
const outline = (results) =>
  studiesOf(results).map(({ changes, results }) => [changes.join(), results.length]);

Deno.test("all the tables' runs are one study, round whatever settings they were given", () => {
  assert.deepEqual(outline(run(planTables({ preset: "tiny" }))), [["", 20]]);
  assert.deepEqual(outline(run(planTables({ preset: "tiny", alpha: 0.01, epochs: 777 }))), [[
    "alpha 0.01,epochs 777",
    21,
  ]]);
  assert.deepEqual(outline(run(planTables({ preset: "gts", dataset: "bundled" }))), [["", 20]]);
});

Deno.test("another setting, dataset version or method revision is another study", () => {
  const pair = [{ arm: "scr" }, { arm: "plain" }];
  assert.deepEqual(outline([...run(pair), ...run([{ dropout: 0.77 }])]), [["", 2], ["dropout 0.77", 1]]);
  assert.deepEqual(outline([...run(pair), ...run([{ seed: 2 }], { revision: 0 })]), [["", 2], [
    "method revision 0",
    1,
  ]]);
  assert.deepEqual(outline([...run(pair), ...run([{ seed: 2 }], { data: "d2" })]), [["data d1", 2], [
    "data d2",
    1,
  ]]);
});

Deno.test("folds of a file that changed midway are not pooled", () => {
  const folds = planCrossValidation({ preset: "tiny" });
  assert.deepEqual(outline([...run(folds.slice(0, 3)), ...run(folds.slice(3), { data: "d2" })]), [[
    "data d1",
    3,
  ], ["data d2", 2]]);
});

Deno.test("a lone fold is a study's test split", () => {
  assert.deepEqual(outline(run([{ fold: 2 }, { fold: 2, arm: "plain" }])), [["fold 2", 2]]);
});

Deno.test("any heap of runs is placed whole, in whatever order it comes", () => {
  const random = new Random("heaps");
  for (let trial = 0; trial < 20; trial++) {
    const results = run(Array.from({ length: 8 }, () => ({
      variant: random.pick(["shared", "shared", "released"]),
      alpha: random.pick([0, 0.005, 0.1]),
      pruningRate: random.pick([0, 0.2, 0.7]),
      fold: random.pick([null, null, 0, 1]),
      quantityEmbedding: random.pick(["rank", "rank", "none"]),
      idea: random.pick([null, null, "mine"]),
    })));
    const studies = studiesOf(results);
    assert.equal(unique(studies.flatMap((study) => study.results)).length, results.length);
    assert.deepEqual(studiesOf(random.shuffled(results)), studies);
  }
});

Deno.test("reading a folder skips the reference runs and damaged ones, and a copy reads the same", async () => {
  using out = scratch();
  const [own, damaged, reference] = run([1, 2, 3].map((seed) => ({ seed })));
  await store([reference], join(out.path, "reference"));
  await assert.rejects(readResults(out.path), /no finished run/);

  await store([own, damaged], out.path);
  await Deno.writeTextFile(join(out.path, "runs", damaged.record.name, "record.json"), "{");
  const warnings = [];
  const found = await readResults(out.path, { onWarning: (message) => warnings.push(message) });
  assert.deepEqual(found.map((result) => ({ ...result, folder: "" })), [own]);
  assert.match(warnings.join(), new RegExp(`${damaged.record.name}.*damaged`));

  using copy = scratch();
  await copyRecords(found, copy.path);
  assert.deepEqual({ ...(await readResults(copy.path))[0], folder: "" }, own);

  await copyRecords(found, copy.path, true);
  assert.deepEqual(
    { ...(await readResults(copy.path))[0], folder: "" },
    own,
    "compressed, it reads the same",
  );
  const packed = join(copy.path, "runs", own.record.name, "predictions.csv.gz");
  await Deno.truncate(packed, 40);
  await assert.rejects(readRun(dirname(packed)), /predictions\.csv\.gz is damaged/);
});

Deno.test("many seeds of a small study do not put it before a broader one", () => {
  const seeds = run([1, 2, 3].map((seed) => ({ seed, dropout: 0.77 })));
  assert.deepEqual(outline([...seeds, ...run([{ arm: "scr" }, { arm: "plain" }])]), [["", 2], [
    "dropout 0.77",
    3,
  ]]);
});
