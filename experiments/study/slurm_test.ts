import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { tryLock } from "../../lib/support/lock.ts";
import { ignoreUnless } from "../../lib/support/testdata/needs.ts";
import { canStandIn, onStandIn } from "../../lib/tensor/backends/cuda/testdata/stand_in.ts";
import { INSTALLATION } from "../cli/paths.ts";
import { Caller } from "../testdata/caller.ts";
import { Cluster, hasSlurm, until } from "./testdata/cluster.ts";

const SWEEP = ["sweep-alpha", "--preset", "smoke", "--values", "0.005,0.05,0.5", "--threads", "1"];
const TRAIN = "train --preset smoke --limit 6 --eval-limit 2 --epochs 1 --slurm".split(" ");
const read = (...parts) => existsSync(join(...parts)) ? readFileSync(join(...parts), "utf8") : "";

Deno.test({ name: "on a Slurm cluster", ignore: ignoreUnless(hasSlurm, "slurm") }, async (test) => {
  using caller = new Caller();
  await using cluster = await Cluster.start();
  const options = { env: cluster.env };

  await test.step("a sweep of more runs than an array holds gives the scores that it gives locally, and is exported", async () => {
    const out = "it's 100%j $HOME";
    const flags = [
      "--slurm",
      "--out",
      out,
      "--partition",
      "other",
      "--time",
      "30",
      "--jobs",
      "2",
      "--sbatch=--comment=a b",
    ];
    const { slurm, runs } = await caller.json([...SWEEP, ...flags], options);
    const [first, second] = slurm.arrayJobs;
    assert.deepEqual([slurm.arrayJobs.length, slurm.arrayJob], [2, first]);
    const [array, after] = [second, slurm.exportJob].map((job) =>
      cluster.ask("scontrol", "show", "job", job)
    );
    for (const part of [/Partition=other/, /TimeLimit=00:30:00/, /Comment=a b/]) assert.match(array, part);
    assert.match(array, new RegExp(`Dependency=afterany:${first}_`));
    assert.match(after, new RegExp(`Dependency=afterany:${first}_.*afterany:${second}_`));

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
    assert.ok(read(slurm.folder, "run-2+0.log").includes(`Finished ${runs[2].folder}`));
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

  await test.step("a run that has a GPU and cannot use it fails, and trains nothing", async () => {
    const noLibraries = { SCR_BACKEND: "", SCR_LIBTENSORFLOW: "", SCR_CUDA_LIBRARIES: caller.folder };
    for (
      const [flag, env, reason] of [
        ["--gpus=1", noLibraries, /NVIDIA's driver/],
        ["--sbatch=--gres=gpu:1", { SCR_BACKEND: "wasm" }, /wasm backend started on the processor/],
      ]
    ) {
      const { slurm, folder } = await caller.json([...TRAIN, flag], { env: { ...cluster.env, ...env } });
      await cluster.drained();
      assert.match(
        cluster.ask("scontrol", "show", "job", slurm.arrayJob),
        /FAILED.*Restarts=0.*ExitCode=2:0.*gpu:1/s,
      );
      assert.match(read(slurm.folder, "run-0.log"), /^error: This job is for a GPU/m);
      assert.match(read(slurm.folder, "run-0.log"), reason);
      assert.ok(!existsSync(folder));
    }
  });

  await test.step({
    name: "train submits one run, which uses its GPU, and then prints its scores",
    ignore: ignoreUnless(canStandIn, "standIn"),
    async fn() {
      const env = { ...cluster.env, ...await onStandIn({ SCR_BACKEND: "", STAND_IN_CARDS: "4000,4000" }) };
      const command = [...TRAIN, "--gpus", "1", "--out", "one"];
      const { slurm } = await caller.json(command, { env });
      assert.equal(slurm.exportJob, null);
      await cluster.drained();
      assert.match(read(slurm.folder, "run-0.log"), /^Finished /m);
      assert.equal(JSON.parse(read(caller.path("one"), "record.json")).environment.backend, "cuda");
      const again = await caller.json(command, options);
      assert.deepEqual([again.status, again.slurm], ["ok", undefined]);
    },
  });

  await test.step("Slurm's refusal is passed on", async () => {
    await caller.refused(
      [...SWEEP, "--seed", "7", "--slurm", "--partition", "absent"],
      /invalid partition/i,
      options,
    );
  });
});

Deno.test("train refuses a cluster's flag without --slurm", async () => {
  using caller = new Caller();
  await caller.refused(["train", "--preset", "smoke", "--gpus", "1"], /--gpus is for a cluster/);
});
