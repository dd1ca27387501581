// From an idea to a table, through the commands.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { readRun } from "../lib/store/folder.ts";
import { fromCsv } from "../lib/support/csv.ts";
import { tensorsIn } from "../lib/training/testdata/runs.ts";
import { INSTALLATION } from "./cli/paths.ts";
import { Caller, problemFile } from "./testdata/caller.ts";

const words = (line) => line.split(" ");
const API = JSON.stringify(pathToFileURL(join(INSTALLATION, "lib", "mod.ts")));

/** It has a state, weights and random draws, and dies at the step that DIE_AT names. */
const IDEA = `import { tf } from ${API};
export default {
  name: "drift",
  state: { steps: 0 },
  weights: ({ hiddenSize }) => ({ probe: { shape: [hiddenSize, 1] } }),
  beforeStep({ state, step }) {
    if (String(step) === Deno.env.get("DIE_AT")) Deno.kill(Deno.pid, "SIGKILL");
    state.steps++;
  },
  loss({ roots, weight, state, random, log }) {
    log("steps", state.steps);
    return tf.mean(roots.matMul(weight("probe")).sub(state.steps * random().uniform()).square());
  },
};
`;

Deno.test("the commands go round the loop", async (t) => {
  using caller = new Caller();
  const write = (name, text) => Deno.writeTextFileSync(caller.path(name), text);
  write("idea.ts", IDEA);
  write("a.csv", problemFile(40));
  write("b.csv", problemFile(30, undefined, 100));
  write("valid.csv", problemFile(8, undefined, 200));
  write(
    "test.csv",
    problemFile(12, undefined, 300).replace("equation", "equation,grade").replace(/\d$/gm, "$&,3"),
  );
  const own = words(
    "--init-from parent --dataset a.csv --dataset b.csv --validation valid.csv --test test.csv",
  );
  await caller.json(words("train --preset smoke --out parent"));

  await t.step("a warm start on several files keeps its best epoch", async () => {
    const { problems, selectedEpoch, otherSplits } = await caller.json([
      "train",
      ...own,
      ...words("--set selection=validation --out child"),
    ]);
    assert.deepEqual([problems, otherSplits.validation.problems], [12, 8]);
    assert.ok([1, 2].includes(selectedEpoch));
    assert.equal(
      (await readRun(caller.path("child"))).record.parent,
      (await readRun(caller.path("parent"))).record.name,
    );
    assert.equal((await caller.json(words("eval --run child"))).problems, 12);
  });

  let runs;
  await t.step("a grid with an idea runs in two jobs, and a changed idea is another run", async () => {
    const sweep = [
      "sweep",
      ...own,
      ...words("--idea idea.ts --grid dropout=0.1,0.3 --grid arm=scr,plain --epochs 1"),
    ];
    assert.equal((await caller.json([...sweep, "--dry-run"])).runs.length, 4);
    assert.ok(!existsSync(caller.path("results")));
    const done = await caller.json([...sweep, "--jobs", "2"]);
    ({ runs } = done);
    assert.deepEqual(runs.map(({ status }) => status), ["ok", "ok", "ok", "ok"]);
    const lines = fromCsv(Deno.readTextFileSync(caller.path(done.csv)));
    assert.deepEqual(Object.keys(lines[0]), [
      "dropout",
      "arm",
      "seed",
      "network",
      "split",
      "metric",
      "value",
      "ci_low",
      "ci_high",
    ]);
    assert.equal(new Set(lines.map(({ dropout, arm }) => `${dropout} ${arm}`)).size, 4);
    write("idea.ts", `${IDEA}// changed\n`);
    assert.deepEqual(
      (await caller.json([...sweep, "--dry-run"])).runs.map(({ status }) => status),
      Array(4).fill("new"),
    );
    await caller.refused(words("sweep --preset smoke --grid dropuot=0.1,0.2"), /Did you mean "?dropout/);
  });

  await t.step("compare takes two runs, or a run and a file", async () => {
    const pair = await caller.json(["compare", runs[0].folder, "child"]);
    assert.ok(Math.abs(pair.difference - 100 * (pair.onlyFirst.length - pair.onlySecond.length) / 12) < 1e-9);
    assert.ok(pair.slices.some(({ tag, value, problems }) => `${tag} ${value} ${problems}` === "grade 3 12"));
    await caller.run(words("eval --run child --predictions own.csv"));
    const same = await caller.json(words("compare child own.csv"));
    assert.deepEqual([same.problems, same.difference, same.p, same.onlyFirst], [12, 0, 1, []]);
  });

  await t.step("predictions replace earlier predictions, and no other file", async () => {
    await caller.json(words("eval --run child --predictions own.csv"));
    for (const name of ["test.csv", "b.csv", "parent/predictions.csv"]) {
      const before = Deno.readTextFileSync(caller.path(name));
      await caller.refused(words(`eval --run child --predictions ${name}`), /Write to another file/);
      assert.equal(Deno.readTextFileSync(caller.path(name)), before);
    }
  });

  await t.step("the pruned network and the curves leave the kit", async () => {
    assert.equal((await caller.json(words("export-model --run child --out pruned"))).files.length, 2);
    const problem = "Noor has 12 stamps and finds 5 more. How many has she now?";
    const [whole, pruned] = [
      await caller.json(["solve", "--run", "child", problem]),
      await caller.json(["solve", "--run", "pruned", problem]),
    ];
    assert.deepEqual(pruned.source, whole.subnetwork);
    await caller.refused(words("export-model --run child --out parent"), /already holds something else/);
    const { files } = await caller.json(words("export --tensorboard"));
    assert.equal(files.filter((file) => file.includes("tfevents")).length, 4);
  });
});

Deno.test("an idea's run that is killed resumes to the same result", async () => {
  using caller = new Caller();
  Deno.writeTextFileSync(caller.path("idea.ts"), IDEA);
  // The command saves once a minute, which would be never.
  const script = `import { train } from ${API};
    await train({ preset: "smoke" }, { idea: "idea.ts", out: "killed", saveEverySeconds: 0 });`;
  const config = join(INSTALLATION, "deno.json");
  const options = { args: ["eval", "--config", config, script], cwd: caller.folder, env: { DIE_AT: "6" } };
  const { success, signal } = await new Deno.Command(Deno.execPath(), options).output();
  assert.deepEqual([success, signal], [false, Deno.build.os === "windows" ? null : "SIGKILL"]);
  assert.ok(existsSync(caller.path("killed/checkpoint.safetensors")));
  const [killed, whole] = await Array.fromAsync(["killed", "whole"], async (out) => {
    await caller.json(words(`train --preset smoke --idea idea.ts --out ${out}`));
    const { history } = await readRun(caller.path(out));
    return [
      history.map(({ batchLosses, logged }) => [batchLosses, logged]),
      await tensorsIn(caller.path(out)),
    ];
  });
  assert.deepEqual(killed, whole);
  assert.deepEqual(whole[0].map(([, logged]) => logged.steps), [2.5, 6.5]);
});
