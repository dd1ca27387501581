// The results and the model that ship with the kit.
import assert from "node:assert/strict";
import { cpSync, readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { readResults } from "../lib/study/results.ts";
import { loadSolver } from "../lib/solving/solver.ts";
import { identify } from "../lib/store/checkpoint.ts";
import { runName } from "../lib/config/identity.ts";
import { readSettings } from "../lib/config/settings.ts";
import { inspectPlan } from "../lib/study/running/run_plan.ts";
import { ignoreUnless } from "../lib/support/testdata/needs.ts";
import { REFERENCE, SHIPPED_MODELS } from "./cli/paths.ts";
import { Caller } from "./testdata/caller.ts";

const SHIPPED = {
  "bert-zh": "bert-f0364bddeaac",
  model: "cpu-5b66e63cf1c3",
  "model-en": "cpu-5d58e1487729",
  "roberta-en": "bert-b58bfb948e33",
};
const results = await readResults(REFERENCE, { onWarning: assert.fail });

Deno.test("export rebuilds the committed tables exactly from the run records", async () => {
  using caller = new Caller();
  const { files } = await caller.json(["export", "--from", REFERENCE, "--out", "again"]);
  // The page holds all of Plotly, so it is not committed.
  const names = files.map((file) => basename(file)).filter((name) => name !== "report.html");
  assert.equal(names.length, 12);
  for (const name of names) {
    const [rebuilt, committed] = [caller.path("again"), REFERENCE].map((folder) => join(folder, name));
    assert.equal(await Deno.readTextFile(rebuilt), await Deno.readTextFile(committed), name);
  }
});

Deno.test("the front page is short, and every plot that it or the manual shows is there", () => {
  const read = (path) => Deno.readTextFileSync(join(REFERENCE, path));
  assert.ok(read("tables.md").split("\n").length <= 160);
  const shown = ["tables.md", "appendix.md", "../../README.md", "../../docs/results.md"]
    .flatMap((path) => read(path).match(/(?<=plots\/)[^)]+\.png/g) ?? []);
  assert.deepEqual(new Set(shown), new Set(readdirSync(join(REFERENCE, "plots"))));
});

Deno.test("the records are compressed", () => {
  const plain = results.flatMap(({ folder }) => readdirSync(folder)).filter((name) => !name.endsWith(".gz"));
  assert.deepEqual(new Set(plain), new Set(["config.json", "record.json"]));
});

Deno.test("with --reuse, the sweep of α takes the reference runs, with no dataset and no training", async () => {
  using caller = new Caller();
  const env = { SCR_DATA: caller.path("no-data"), SCR_CACHE: caller.path("no-cache") };
  const told = await caller.run(["sweep-alpha", "--dry-run", "--reuse", REFERENCE], { env });
  assert.match(told.stdout, /3 finished, 0 to do/);
  const { code, stdout, stderr } = await caller.run(["sweep-alpha", "--reuse", REFERENCE], { env });
  assert.equal(code, 0, stderr);
  assert.match(stdout, /\| 0\.0005 +\| 85\.1 +\| 72\.6 ± 2\.8 +\| \*\*70\.7\*\*/);
  await caller.refused(["sweep-alpha", "--reuse", "nowhere"], /no finished run to reuse in nowhere/);
});

Deno.test("a plan tells of the runs that ship, and those that it reuses keep no one from training them", async () => {
  using caller = new Caller();
  const plan = "ablate --preset tiny --arms scr,plain".split(" ");
  const { files } = await caller.json([...plan, "--reuse", REFERENCE]);
  assert.match(Deno.readTextFileSync(caller.path(files[0])), /tiny-bf9d77c62846/);
  const { stdout, stderr } = await caller.run([...plan, "--seeds", "6", "--dry-run"]);
  assert.match(stdout, /0 finished, 12 to do/);
  assert.match(stderr, /ships the results of 10 of the 12 runs.*--reuse/);

  cpSync(caller.path("results/reused"), caller.path("results/runs"), { recursive: true });
  const { source } = await caller.json(["solve", "--small", "仓库里有大米480袋，运走了25%，还剩多少袋？"]);
  assert.equal(source.answer, 360, "solve passes over runs that have no checkpoint");
});

Deno.test("each reference run is found from its own config.json", {
  ignore: ignoreUnless(Deno.env.get("SCR_DATA"), "datasets"),
}, async () => {
  const plan = await Array.fromAsync(results, ({ folder }) => readSettings(join(folder, "config.json")));
  const { runs } = await inspectPlan(plan, { out: REFERENCE });
  assert.deepEqual(runs.map(({ name }) => name), results.map(({ record }) => record.name));
});

Deno.test("the reference runs come from the method's present revision", () => {
  for (const { record } of results) {
    assert.equal(runName(record.config, record.data.fingerprint), record.name);
  }
});

Deno.test("the shipped models are those of committed runs, and are small", async () => {
  for (const folder of Object.values(SHIPPED_MODELS).flatMap(Object.values)) {
    const path = join(folder, "checkpoint.safetensors");
    const { name } = await identify(path);
    assert.equal(name, SHIPPED[basename(folder)]);
    assert.ok(results.some(({ record }) => record.name === name));
    assert.ok((await Deno.stat(path)).size < 20e6);
  }
});

const BOTH = [
  "仓库里有大米480袋，运走了25%，还剩多少袋？",
  "A box holds 12 pens. How many pens are in 5 boxes?",
];

Deno.test("with --small, or with no way to the encoder, solve answers from the small models", async () => {
  using caller = new Caller();
  await Deno.writeTextFile(caller.path("both.txt"), BOTH.join("\n"));
  const solved = await caller.json(["solve", "--small", "--file", "both.txt"]);
  const answers = solved.map(({ source, agree, preset }) => [source.answer, agree, preset]);
  assert.deepEqual(answers, [[360, true, "cpu"], [60, true, "cpu"]]);

  const env = { HF_HUB_OFFLINE: "1", HF_HOME: caller.path("hub"), SCR_CACHE: caller.path("cache") };
  const offline = await caller.run(["solve", "--json", "--file", "both.txt"], {
    env: { ...env, SCR_BACKEND: "wasm", SCR_KERNELS: "off" },
  });
  assert.deepEqual(JSON.parse(offline.stdout).map(({ preset }) => preset), ["cpu", "cpu"]);
  assert.deepEqual(offline.stderr.match(/(?<=^Using the small model.*? since )\S+/gm), [
    "google-bert/bert-base-chinese",
    "FacebookAI/roberta-base",
  ]);
});

Deno.test("solve answers English with the pretrained model, which key words do not fool", {
  ignore: ignoreUnless(Deno.env.get("SCR_TEST_HUB") === "1", "hub"),
}, async () => {
  using caller = new Caller();
  const problem = "Mia has 12 shells. She has 5 more shells than Leo. How many shells does Leo have?";
  const { preset, subnetwork } = await caller.json(["solve", problem]);
  assert.deepEqual([preset, subnetwork.expression], ["bert", "12-5"]);
});

Deno.test("solve answers Chinese with the pretrained model, which passes over an irrelevant number", {
  ignore: ignoreUnless(Deno.env.get("SCR_TEST_HUB") === "1", "hub"),
}, async () => {
  using caller = new Caller();
  const problem = "仓库里有大米480袋，面粉130袋，大米运走了25%，还剩多少袋大米？";
  const { preset, subnetwork } = await caller.json(["solve", problem]);
  assert.deepEqual([preset, subnetwork.answer], ["bert", 360]);
});

Deno.test("an implausible answer has low confidence, however sure the model is", async () => {
  using solver = await loadSolver(SHIPPED_MODELS.zh.small);
  const solveFor = (count) => solver.solve(`把${count}本书平均分给4个小朋友，每人分到多少本？`);
  const [whole, broken] = [await solveFor(12), await solveFor(13)];
  assert.equal(whole.subnetwork.probability, broken.subnetwork.probability);
  assert.deepEqual([whole.confidence, broken.confidence], ["high", "low"]);
});
