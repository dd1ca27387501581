// The results and the model that ship with the kit.
import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { readResults } from "../lib/study/results.ts";
import { startBackend } from "../lib/tensor/backend.ts";
import { openCheckpoint } from "../lib/store/checkpoint.ts";
import { runName } from "../lib/config/identity.ts";
import { REFERENCE_MODEL } from "./cli/paths.ts";
import { Caller } from "./testdata/caller.ts";

const REFERENCE = dirname(REFERENCE_MODEL);
const SHIPPED = "cpu-c1ba8921bc17";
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

Deno.test("the reference runs come from the method's present revision", () => {
  for (const { record } of results) {
    assert.equal(runName(record.config, record.data.fingerprint), record.name);
  }
});

Deno.test("the reference model is that of a committed run, and is small", async () => {
  const path = join(REFERENCE_MODEL, "checkpoint.safetensors");
  await startBackend();
  using checkpoint = await openCheckpoint(path);
  using _networks = checkpoint.trained.networks;
  assert.equal(checkpoint.trained.name, SHIPPED);
  assert.ok(results.some(({ record }) => record.name === SHIPPED));
  assert.ok((await Deno.stat(path)).size < 15e6);
});

Deno.test("with no run of your own, solve answers Chinese and says how to get a model for English", async () => {
  using caller = new Caller();
  const { source, agree } = await caller.json(["solve", "仓库里有大米480袋，运走了25%，还剩多少袋？"]);
  assert.deepEqual([source.answer, agree], [360, true]);
  await caller.refused(
    ["solve", "Noor has 12 stamps and finds 5 more."],
    /not know English.*quickstart.*--run/s,
  );
});
