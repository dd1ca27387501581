import assert from "node:assert/strict";
import { fromCsv } from "../lib/support/csv.ts";
import { ignoreUnless } from "../lib/support/testdata/needs.ts";
import { Caller, problemFile } from "./testdata/caller.ts";

const scoresOf = ({ problems, source, subnetwork }) => ({ problems, source, subnetwork });

Deno.test("eval repeats train's scores, and scores whole splits of a dataset that is named", async () => {
  using caller = new Caller();
  const trained = await caller.json(["train", "--preset", "smoke", "--out", "run"]);
  const scored = await caller.json(["eval", "--run", "run", "--predictions", "answers.csv"]);
  assert.deepEqual(scoresOf(scored), scoresOf(trained));
  assert.deepEqual([scored.preset, scored.otherSplits.balanced], ["smoke", trained.otherSplits.balanced]);

  const rows = fromCsv(await Deno.readTextFile(caller.path("answers.csv")));
  assert.deepEqual(Object.keys(rows[0]), ["id", "network", "expression", "answer", "correct"]);
  for (const network of ["source", "subnetwork"]) {
    const right = rows.filter((row) => row.network === network && row.correct === "true");
    assert.ok(Math.abs(100 * right.length / scored.problems - scored[network].answerAccuracy) < 1e-9);
  }

  const { error, meanProbability, riskCoverage } = scored.calibration.subnetwork;
  assert.ok(error + 1e-9 >= Math.abs(meanProbability - scored.subnetwork.answerAccuracy));
  assert.ok(Math.abs(riskCoverage.at(-1).risk + scored.subnetwork.answerAccuracy - 100) < 1e-9);

  const whole = await caller.json(["eval", "--run", "run", "--dataset", "bundled", "--split", "validation"]);
  assert.ok(whole.split === "validation" && whole.problems > scored.problems);
  await caller.refused(["eval", "--run", "run", "--split", "balansed"], /Did you mean "balanced"/);
  await caller.refused(["eval", "--run", "run", "--predictions", "run/predictions.csv"], /Write to another/);
});

Deno.test("a file is scored whole, unless the run trained on it", async () => {
  using caller = new Caller();
  const files = {
    "own.csv": problemFile(40),
    "copy.csv": problemFile(40),
    "new.csv": problemFile(20, "question,equation", 100),
    "bare.txt": "Noor has 3 stamps and finds 4 more. How many has she now?",
  };
  for (const [name, text] of Object.entries(files)) await Deno.writeTextFile(caller.path(name), text);
  await caller.json(["train", "--preset", "smoke", "--dataset", "own.csv", "--arm", "plain", "--out", "run"]);
  const score = async (...args) => {
    const { split, problems, subnetwork } = await caller.json(["eval", "--run", "run", "--dataset", ...args]);
    assert.equal(subnetwork, null);
    return [split, problems];
  };
  assert.deepEqual(await score("new.csv"), ["all", 20]);
  assert.deepEqual(await score("own.csv"), ["test", 4]);
  assert.deepEqual(await score("copy.csv"), ["test", 4]);
  assert.deepEqual(await score("own.csv", "--split", "all"), ["all", 40]);
  await caller.refused(["eval", "--run", "run", "--dataset", "bare.txt"], /no equations or answers/);

  await Deno.writeTextFile(caller.path("own.csv"), problemFile(41));
  assert.match((await caller.run(["eval", "--run", "run"])).stderr, /has changed since the run/);
});

Deno.test("Ape210k gets its filtered score too", {
  ignore: ignoreUnless(Deno.env.get("SCR_DATA"), "datasets"),
}, async () => {
  using caller = new Caller();
  await caller.json([
    "train",
    "--preset",
    "smoke",
    "--dataset",
    "ape210k-valid",
    "--arm",
    "plain",
    "--out",
    "run",
  ]);
  const { problems, otherSplits } = await caller.json(["eval", "--run", "run", "--dataset", "ape210k"]);
  assert.equal(problems, 5000);
  assert.ok(otherSplits.filtered.problems > 3000 && otherSplits.filtered.problems < 5000);
});
