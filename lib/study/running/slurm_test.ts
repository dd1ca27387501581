// Submitting, to a make-believe `sbatch` that only takes notes. experiments/study/slurm_test.ts has a real cluster.
import assert from "node:assert/strict";
import { ignoreUnless } from "../../support/testdata/needs.ts";
import { scratchFolder } from "../../support/testdata/scratch.ts";
import { withVariables } from "../../support/testdata/variables.ts";
import { submit } from "./slurm.ts";

const needsLinux = { ignore: ignoreUnless(Deno.build.os === "linux", "linux") };
const JOBS = Array.from({ length: 2500 }, (_, i) => ({ folder: `run-${i}`, config: {} }));
const OPTIONS = { threads: 1, gpus: "a100:1", task: ["/bin/echo"], after: ["true"] };

/** Submits the jobs to a cluster with this config, which numbers its jobs from 1 and takes only so many. */
async function submitTo(folder, config, most) {
  const program = (name, text) =>
    Deno.writeTextFileSync(folder.path(name), `#!/bin/sh\n${text}\n`, { mode: 0o755 });
  program("scontrol", `echo '${config}'`);
  program(
    "sbatch",
    `echo "$*" >>"$CALLS"; n=$(wc -l <"$CALLS"); [ $n -le ${most} ] && echo $n || { echo full >&2; exit 1; }`,
  );
  using _ = withVariables({ PATH: `${folder.path()}:${Deno.env.get("PATH")}`, CALLS: folder.path("calls") });
  await submit(JOBS, folder.path("out"), OPTIONS);
  return Deno.readTextFileSync(folder.path("calls")).trim().split("\n");
}

Deno.test(
  "a large plan is split by the cluster's limit, and the export follows every array",
  needsLinux,
  async () => {
    for (
      const [config, ends, after] of [
        ["MaxArraySize            = 1001", [1000, 1000, 497], "1:2:3"],
        ["MaxArraySize = 40000\nSchedulerParameters = bf_continue,max_array_tasks=1250", [1249, 1249], "1:2"],
        ["MaxArraySize = 40000", [2499], "1"],
      ]
    ) {
      using folder = scratchFolder();
      const calls = await submitTo(folder, config, 9);
      assert.deepEqual(calls.map((call) => call.includes("--gres=gpu:a100:1")), [
        ...ends.map(() => true),
        false,
      ]);
      assert.match(calls.pop(), new RegExp(`--dependency=afterany:${after} `));
      assert.deepEqual(calls.map((call) => Number(/--array=0-(\d+) /.exec(call)[1])), ends);
      const lastTask = {
        args: [calls.at(-1).split(" ").at(-1)],
        env: { SLURM_ARRAY_TASK_ID: `${ends.at(-1)}` },
      };
      const { stdout } = await new Deno.Command("sh", lastTask).output();
      assert.match(new TextDecoder().decode(stdout), /jobs\.json 2499\n$/);
    }
  },
);

Deno.test("a plan that the queue takes only in part says which part", needsLinux, async () => {
  using folder = scratchFolder();
  await assert.rejects(
    submitTo(folder, "", 2),
    /Only 2002 of the 2500 runs were submitted, as job 1, 2\..*full/,
  );
});
