import assert from "node:assert/strict";
import { dirname, join, resolve } from "node:path";
import * as kit from "../mod.ts";
import { fromCsv } from "../support/csv.ts";
import { scratch } from "../training/testdata/runs.ts";
import { sweepOf } from "./sweeps.ts";

const shown = [];
Deno.jupyter = { broadcast: (_, { data }) => void shown.push(data["text/plain"]) };
Deno.env.set("SCR_BROWSER", "off");
const SMOKE = { preset: "smoke", limit: 16, evalLimit: 4, epochs: 1 };
const columnOf = (path, name) => [...new Set(fromCsv(Deno.readTextFileSync(path)).map((line) => line[name]))];

Deno.test("each sweep and each plan keeps its scores in a folder of its own", async () => {
  using dir = scratch();
  const out = dir.at(), sweeps = [];
  for (const [dropout, seeds] of [[[0.1, 0.2], [1]], [[0.3], [1]], [[0.3], [1, 2]]]) {
    sweeps.push((await kit.runSweep(SMOKE, { dropout }, { out, seeds })).sweep);
  }
  const files = await kit.exportReport(out);
  const csvs = sweeps.map(({ name }) => join(out, "sweeps", name, "sweep.csv"));
  assert.deepEqual(files.filter((file) => file.endsWith("sweep.csv")), csvs);
  assert.deepEqual(csvs.map((csv) => columnOf(csv, "dropout")), [["0.1", "0.2"], ["0.3"], ["0.3"]]);
  const { tables } = await kit.buildReport(await kit.readResults(out), await kit.readSweeps(out));
  assert.equal(tables[0].blocks.length, 2, "more seeds of a grid take its place in the report");

  const links = await Array.fromAsync([[0.1, 0.3], [0.2, 0.3]], async (values) => {
    await kit.show.plan(kit.planSweep(SMOKE, "dropout", values), { results: out });
    return resolve(shown.at(-1).match(/are in (.*sweep\.csv)/)[1]);
  });
  assert.deepEqual(links.map((csv) => columnOf(csv, "dropout")), [["0.1", "0.3"], ["0.2", "0.3"]]);
  assert.equal(dirname(dirname(links[0])), join(out, "sweeps"));
});

Deno.test("a grid or a plan that would report one run as several is refused", async () => {
  using dir = scratch();
  const { folder: initFrom } = await kit.train({ ...SMOKE, hiddenSize: 32 }, { out: dir.at("parent") });
  const options = { out: dir.at("out") }, warm = { ...SMOKE, initFrom };
  for (const hiddenSize of [[16, 32], [16]]) {
    await assert.rejects(kit.runSweep(warm, { hiddenSize }, options), /a warm start keeps its model/);
  }
  await assert.rejects(
    kit.runPlan(kit.planGrid(warm, { hiddenSize: [16, 32] }), options),
    /varies hiddenSize/,
  );
  await assert.rejects(kit.runSweep(SMOKE, { microBatchSize: [2, 4] }, options), /same runs at 2 and at 4/);
  await assert.rejects(kit.runSweep(SMOKE, { arm: ["plain"], alpha: [0.1, 0.2] }, options), /same runs/);
});

Deno.test("a grid's files go by their names, and two of one name are told apart", () => {
  const values = [["/home/ada/a/x.csv", ["/home/ada/y.csv"]], ["/home/ada/b/x.csv", ["/home/ada/z.csv"]]];
  const { points } = sweepOf(
    values.map(([test, extraDatasets]) => ({ values: { test, extraDatasets }, runs: [] })),
  );
  assert.deepEqual(points.map(({ values }) => values), [["x.csv (1)", "y.csv"], ["x.csv (2)", "z.csv"]]);
});
