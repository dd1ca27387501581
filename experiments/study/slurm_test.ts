import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { tryLock } from "../../lib/support/lock.ts";
import { ignoreUnless } from "../../lib/support/testdata/needs.ts";
import { INSTALLATION } from "../cli/paths.ts";
import { Caller } from "../testdata/caller.ts";
import { Cluster, hasSlurm, until } from "./testdata/cluster.ts";

const SWEEP = ["sweep-alpha", "--preset", "smoke", "--values", "0.005,0.05", "--threads", "1"];
const read = (...parts) => existsSync(join(...parts)) ? readFileSync(join(...parts), "utf8") : "";

Deno.test({ name: "on a Slurm cluster", ignore: ignoreUnless(hasSlurm, "slurm") }, async (test) => {
  using caller = new Caller();
  await using cluster = await Cluster.start();
  const options = { env: cluster.env };

  await test.step("a sweep gives the scores that it gives locally, and is exported", async () => {
    const out = "it's 100%j $HOME";
    const flags = [
      "--slurm",
      "--out",
      out,
      "--partition",
      "other",
      "--time",
      "30",
      "--gpus",
      "1",
      "--sbatch=--comment=a b",
    ];
    const { slurm, runs } = await caller.json([...SWEEP, ...flags], options);
    const [array, after] = [slurm.arrayJob, slurm.exportJob].map((job) =>
      cluster.ask("scontrol", "show", "job", job)
    );
    for (const part of [/Partition=other/, /TimeLimit=00:30:00/, /gpu:1/, /Comment=a b/]) {
      assert.match(array, part);
    }
    assert.doesNotMatch(after, /gpu/);

    await caller.json([...SWEEP, "--jobs", "2"]);
    await cluster.drained();
    assert.match(
      read(caller.path(out), "table5.csv"),
      /measured,\d/,
      read(slurm.folder, "run-0.log") + read(slurm.folder, "export.log"),
    );
    assert.equal(read(caller.path(out), "table5.csv"), read(caller.path("results"), "table5.csv"));
    const losses = (folder) =>
      JSON.parse(read(folder, "history.json")).epochs.map((epoch) => epoch.batchLosses);
    for (const { name, folder } of runs) {
      const local = caller.path(`results/runs/${name}`);
      assert.deepEqual(losses(folder), losses(local));
      for (const file of ["predictions.csv", "probes.json"]) {
        assert.equal(read(folder, file), read(local, file));
      }
    }
    assert.equal(
      (await caller.json([...SWEEP, ...flags], options)).slurm,
      undefined,
      "nothing is left to submit",
    );
  });

  await test.step("a run near its time limit saves, queues again and resumes; pre-empted, it saves", async () => {
    const long = ["sweep-alpha", "--preset", "smoke", "--values", "0.005", "--epochs", "10000", "--slurm"];
    long.push("--decoder", join(INSTALLATION, "experiments", "parts", "one-cell.ts"));
    const { slurm, runs: [run] } = await caller.json(long, options);
    const logged = (pattern) => until(pattern, () => read(slurm.folder, "run-0.log").match(pattern));
    await logged(/epoch +1\//);
    assert.equal(await tryLock(join(run.folder, ".lock")), null);
    cluster.ask("scancel", "--batch", "--signal=USR2", `${slurm.arrayJob}_0`);
    await logged(/Resuming after batch [1-9]/);
    assert.match(cluster.ask("squeue", "-h", "-j", slurm.exportJob), /Dependency/);

    cluster.ask("scancel", slurm.exportJob, slurm.arrayJob);
    await logged(/Stopped, and saved/);
    await cluster.drained();
    assert.equal((await caller.json([...long, "--dry-run"])).runs[0].status, "stopped");
  });

  await test.step("Slurm's refusal is passed on", async () => {
    await caller.refused(
      [...SWEEP, "--seed", "7", "--slurm", "--partition", "absent"],
      /invalid partition/i,
      options,
    );
  });
});
