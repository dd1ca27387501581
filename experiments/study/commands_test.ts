import assert from "node:assert/strict";
import { existsSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { fromCsv } from "../../lib/support/csv.ts";
import { tryLock } from "../../lib/support/lock.ts";
import { Caller, problemFile } from "../testdata/caller.ts";
import { until } from "./testdata/cluster.ts";

Deno.test("killed and run again, a plan repeats no finished run, and its records rebuild its tables", async () => {
  using caller = new Caller();
  const command = ["ablate", "--preset", "smoke", "--arms", "plain,scr", "--epochs", "10"];
  const { runs: [first, second] } = await caller.json([...command, "--dry-run"]);
  assert.deepEqual([first.status, second.status, readdirSync(caller.folder)], ["new", "new", []]);

  const child = caller.spawn(command);
  await until("the second run", () => existsSync(join(second.folder, ".lock")));
  child.kill("SIGKILL");
  await child.output();
  (await until("the orphan to stop", () => tryLock(join(second.folder, ".lock"))))[Symbol.dispose]();

  const written = () =>
    readdirSync(first.folder).map((name) => [name, statSync(join(first.folder, name)).mtimeMs]);
  const before = written();
  const { code, stdout, stderr } = await caller.run(command);
  assert.equal(code, 0, stderr);
  assert.deepEqual(written(), before);
  assert.doesNotMatch(stderr, /plain/);
  assert.match(stdout, /preset smoke \(epochs 10\) on bundled[^]*## Table 4/);

  const { files } = await caller.json(["export", "--out", "shared", "--with-runs"]);
  for (const file of files) {
    assert.equal(
      Deno.readTextFileSync(caller.path(file)),
      Deno.readTextFileSync(caller.path(file.replace("shared", "results"))),
    );
  }
  assert.deepEqual(
    readdirSync(caller.path(`shared/runs/${first.name}`)).filter((name) => !/\.(json|csv)$/.test(name)),
    [],
  );
});

Deno.test("export probes a run that train made, on a user's file", async () => {
  using caller = new Caller();
  await Deno.writeTextFile(caller.path("stamps.csv"), problemFile(60));
  const { source } = await caller.json([
    "train",
    "--preset",
    "smoke",
    "--dataset",
    "stamps.csv",
    "--epochs",
    "6",
    "--out",
    "mine",
  ]);
  const { code, stderr } = await caller.run(["export", "--from", "mine", "--probe"]);
  assert.equal(code, 0, stderr);
  assert.match(stderr, /Probing the train split\nProbing the test split\n/);
  const rows = (name) =>
    fromCsv(Deno.readTextFileSync(caller.path(`mine/${name}`))).filter((row) =>
      row.model === "SCR, source network"
    );
  assert.equal(Number(rows("table2.csv")[0].value).toFixed(2), source.answerAccuracy.toFixed(2));
  assert(
    rows("probes.csv").some(({ subset, dataset }) =>
      subset === "question removed" && dataset === "stamps.csv"
    ),
  );
  assert.doesNotMatch(Deno.readTextFileSync(caller.path("mine/probes.json")), /Noor/);
});

Deno.test("--seeds is a count or a list, and mistakes are refused before anything is trained", async () => {
  using caller = new Caller();
  const sweep = ["sweep-pruning", "--preset", "smoke"];
  const seeds = async (...flags) =>
    (await caller.json([...sweep, "--values", "0.2", "--dry-run", ...flags])).runs.map(({ label }) =>
      label.at(-1)
    ).join();
  assert.equal(await seeds("--seeds", "3", "--seed", "4"), "4,5,6");
  assert.equal(await seeds("--seeds", "7,2", "9"), "7,2,9");

  await caller.refused([...sweep, "--values", "0.1,1.5"], /pruningRate" cannot be 1.5/);
  await caller.refused([...sweep, "--seeds", "0"], /is a count/);
  await caller.refused([...sweep, "--gpus", "1"], /Add --slurm/);
  await caller.refused([...sweep, "--arm", "plain"], /No run of this plan would have the arm plain/);
  await caller.refused([...sweep, "--seed", "9", "--seeds", "1,2"], /would have seed 9/);
  await caller.refused(["export"], /no finished run in results/);
  assert.deepEqual(readdirSync(caller.folder), []);
});

Deno.test("a sweep does not report a warm start's one model as several", async () => {
  using caller = new Caller();
  await caller.json("train --preset smoke --epochs 1 --hidden-size 32 --out parent".split(" "));
  for (const sizes of ["16,32", "16"]) {
    await caller.refused(
      ["sweep", "--init-from", "parent", "--grid", `hiddenSize=${sizes}`],
      /keeps its model/,
    );
  }
});
