// The results and the model that ship with the kit.
import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { buildReport } from "../lib/report/report.ts";
import { readResults } from "../lib/study/results.ts";
import { startBackend } from "../lib/tensor/backend.ts";
import { openCheckpoint } from "../lib/store/checkpoint.ts";
import { runName } from "../lib/config/identity.ts";
import { readSettings } from "../lib/config/settings.ts";
import { inspectPlan } from "../lib/study/running/run_plan.ts";
import { ignoreUnless } from "../lib/support/testdata/needs.ts";
import { SHIPPED_MODELS } from "./cli/paths.ts";
import { Caller } from "./testdata/caller.ts";

const REFERENCE = dirname(SHIPPED_MODELS.zh);
const SHIPPED = { zh: "cpu-5b66e63cf1c3", en: "cpu-5d58e1487729" };
const results = await readResults(REFERENCE, { onWarning: assert.fail });

Deno.test("export rebuilds the committed tables exactly from the run records", async () => {
  using caller = new Caller();
  const { files } = await caller.json(["export", "--from", REFERENCE, "--out", "again"]);
  // The page holds all of Plotly, so it is not committed.
  const names = files.map((file) => basename(file)).filter((name) => name !== "report.html");
  assert.equal(names.length, 11);
  for (const name of names) {
    const [rebuilt, committed] = [caller.path("again"), REFERENCE].map((folder) => join(folder, name));
    assert.equal(await Deno.readTextFile(rebuilt), await Deno.readTextFile(committed), name);
  }
});

// A plot's number follows its study's place in the report, which a new record can change.
Deno.test("the manual shows the curves of the 40-epoch runs", async () => {
  const manual = await Deno.readTextFile(new URL("../docs/results.md", import.meta.url));
  const [, shown] = manual.match(/over 40 epochs\]\(.*\/(curves.*)\.png\)/);
  const { figures } = await buildReport(results);
  const { data } = figures.find(({ name }) => name === shown);
  assert.deepEqual(new Set(data.filter(({ x }) => x.length > 0).map(({ x }) => x.length)), new Set([40]));
});

Deno.test("a plan takes copies of the reference records as finished runs", async () => {
  using caller = new Caller();
  cpSync(join(REFERENCE, "runs"), caller.path("results/runs"), { recursive: true });
  const plan = "ablate --preset tiny --arms scr,plain --seeds 6 --dry-run".split(" ");
  const { runs } = await caller.json(plan);
  const left = runs.filter(({ status }) => status !== "ok").map(({ label }) => label);
  assert.deepEqual([runs.length, left.sort()], [12, ["plain, seed 6", "scr, seed 6"]]);
  const { source } = await caller.json(["solve", "仓库里有大米480袋，运走了25%，还剩多少袋？"]);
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
  await startBackend();
  let bytes = 0;
  for (const [language, folder] of Object.entries(SHIPPED_MODELS)) {
    const path = join(folder, "checkpoint.safetensors");
    using checkpoint = await openCheckpoint(path);
    using _networks = checkpoint.trained.networks;
    assert.equal(checkpoint.trained.name, SHIPPED[language]);
    assert.ok(results.some(({ record }) => record.name === SHIPPED[language]));
    bytes += (await Deno.stat(path)).size;
  }
  assert.ok(bytes < 25e6);
});

Deno.test("with no run of your own, solve answers Chinese and English", async () => {
  using caller = new Caller();
  const problems = [
    "仓库里有大米480袋，运走了25%，还剩多少袋？",
    "A box holds 12 pens. How many pens are in 5 boxes?",
  ];
  await Deno.writeTextFile(caller.path("both.txt"), problems.join("\n"));
  const solved = await caller.json(["solve", "--file", "both.txt"]);
  assert.deepEqual(solved.map(({ source, agree }) => [source.answer, agree]), [[360, true], [60, true]]);
});
