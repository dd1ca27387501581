// The folders in testdata/version-N are as the first release of that format wrote them. Never write them again: add a migration.
import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { assertClose } from "../tensor/testing.ts";
import { readPredictions, readRun } from "../store/folder.ts";
import { runName } from "../config/identity.ts";
import { readSettings, resolveConfig } from "../config/settings.ts";
import { loadSolver } from "../solving/solver.ts";
import { readResults } from "../study/results.ts";
import { readSweeps } from "../study/sweeps.ts";
import { scratch } from "./testdata/runs.ts";
import { train } from "./train.ts";

const stored = (path) => fileURLToPath(new URL(`./testdata/version-1/${path}`, import.meta.url));
const json = (path) => JSON.parse(Deno.readTextFileSync(stored(path)));

Deno.test("version 1: a finished run opens whole, and keeps its name", async () => {
  for (const name of ["finished", "transformer"]) {
    const { record, history } = await readRun(stored(name));
    assert.partialDeepStrictEqual(record, json(`${name}/record.json`));
    assert.partialDeepStrictEqual(history, json(`${name}/history.json`).epochs);
    assert.equal((await readPredictions(stored(name))).test.length, 2 * record.scores.test.problems);
    const config = resolveConfig(await readSettings(stored(`${name}/config.json`)));
    assert.equal(runName(config, record.data.fingerprint), record.name);
  }
});

Deno.test("version 1: each checkpoint solves as it did", async () => {
  for (const [name, expected] of Object.entries(json("solutions.json"))) {
    using solver = await loadSolver(stored(name));
    const { source, subnetwork } = await solver.solve(
      "Mia has 1,250 pens and buys 3 more. How many has she?",
    );
    [source, subnetwork].forEach(({ expression, probability }, i) => {
      assert.equal(expression, expected[i].expression);
      assertClose([probability], [expected[i].probability], 1e-5, name);
    });
  }
});

Deno.test("version 1: a stopped run resumes to the end that it would have had", async () => {
  using dir = scratch();
  cpSync(stored("stopped"), dir.at("run"), { recursive: true });
  const settings = { ...await readSettings(dir.at("run", "config.json")), dataset: stored("problems.csv") };
  const { history } = await train(settings, { out: dir.at("run") });
  const losses = (epochs) => epochs.flatMap(({ batchLosses }) => batchLosses);
  assertClose(losses(history), losses(json("finished/history.json").epochs), 1e-3);
});

Deno.test("version 2: a sweep's finished run opens whole, and a stopped one resumes to the same end", async () => {
  using dir = scratch();
  cpSync(stored("../version-2"), dir.at(), { recursive: true });
  const [{ points }] = await readSweeps(dir.at());
  const [{ record, history, probes, folder }] = await readResults(dir.at("runs"));
  const { checksum: _, ...written } = JSON.parse(Deno.readTextFileSync(`${folder}/record.json`));
  const added = {
    dropOverlap: false,
    encoderWeights: null,
    adapterRank: null,
    quantityForms: false,
    answerCheck: false,
    blocks: null,
    encoderSource: null,
    decoderSource: null,
    relatedDistractors: 0,
    typedText: false,
  };
  assert.deepEqual([record, points[0].runs, probes.splits.test.length], [
    { ...written, config: { ...written.config, ...added } },
    [record.name],
    record.scores.test.problems,
  ]);

  const files = { dataset: stored("problems.csv"), ideaFile: dir.at("idea.ts") };
  const resumed = await train({ ...await readSettings(dir.at("stopped", "config.json")), ...files }, {
    out: dir.at("stopped"),
  });
  assert.deepEqual([resumed.record.name, resumed.record.selectedEpoch], [record.name, record.selectedEpoch]);
  const figures = (epochs) => epochs.flatMap(({ batchLosses, logged }) => [...batchLosses, logged.steps]);
  assertClose(figures(resumed.history), figures(history), 1e-3);
});
