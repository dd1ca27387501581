import assert from "node:assert/strict";
import { join } from "node:path";
import { tryLock } from "../../support/lock.ts";
import { withVariables } from "../../support/testdata/variables.ts";
import { expectsKernels } from "../../tensor/backend.ts";
import { resolveConfig } from "../../config/settings.ts";
import { readResults } from "../results.ts";
import { madeUp, scratch } from "../testdata/made_up.ts";
import { estimateRun, wallSeconds } from "./estimate.ts";
import { shareOf } from "./hardware.ts";
import { inspectPlan, runPlan } from "./run_plan.ts";
import { schedule } from "./schedule.ts";

const smoke = { preset: "smoke", dataset: "bundled" };
const loose = { sanitizeOps: false, sanitizeResources: false };

Deno.test(
  "runs that fail or diverge stop no other, and only the failed one is tried again",
  loose,
  async () => {
    using out = scratch();
    const faulty = { name: "faulty", consistency: () => assert.fail("the idea has a fault") };
    const plan = [{ ...smoke, idea: "faulty" }, { ...smoke, learningRate: 1e30 }, smoke, smoke];
    const ended = [];
    const options = {
      out: out.path,
      ideas: [faulty],
      onEvent: ({ kind, run }) => kind === "end" && ended.push(run.status),
    };
    const runs = await runPlan(plan, options);
    assert.deepEqual(ended, ["failed", "diverged", "ok"]);
    assert.match(runs[0].error.message, /the idea has a fault/);

    assert.deepEqual((await runPlan(plan, options)).map(({ status }) => status), [
      "failed",
      "diverged",
      "ok",
    ]);
    assert.deepEqual(ended.slice(3), ["failed"]);
    await assert.rejects(runPlan(plan, { ...options, jobs: 2 }), /idea "faulty"/);

    const [{ probes, predictions }] = await readResults(runs[2].folder);
    assert.deepEqual(Object.keys(probes.splits), ["train", "test", "balanced"]);
    const ids = (rows) => [...new Set(rows.map(({ id }) => id))];
    assert.deepEqual(ids(probes.splits.test), ids(predictions.test));
    assert(probes.splits.test.some(({ divergence }) => divergence > 0));
    assert(probes.splits.test.some(({ subnetworkBlind }) => subnetworkBlind !== null));
  },
);

Deno.test("a run that another process holds is put off, not taken", loose, async () => {
  using out = scratch();
  const plan = [smoke, { ...smoke, arm: "plain" }];
  const { runs: [held] } = await inspectPlan(plan, { out: out.path });
  const lock = await tryLock(join(held.folder, ".lock"));
  assert.equal((await inspectPlan(plan, { out: out.path })).runs[0].status, "running");
  const ended = [];
  const onEvent = ({ kind, run }) => kind === "end" && ended.push(run.label) === 1 && lock[Symbol.dispose]();
  await runPlan(plan, { out: out.path, onEvent });
  assert.deepEqual(ended, ["plain, seed 1", "scr, seed 1"]);
});

Deno.test("a worker saves when the plan is aborted", loose, async () => {
  using out = scratch();
  const plan = [{ ...smoke, epochs: 5000 }];
  const controller = new AbortController();
  const onEvent = ({ event }) => event?.kind === "batch" && controller.abort();
  await assert.rejects(runPlan(plan, { out: out.path, jobs: 1, signal: controller.signal, onEvent }), {
    name: "AbortError",
  });
  assert.equal((await inspectPlan(plan, { out: out.path })).runs[0].status, "stopped");
});

Deno.test("the estimate leaves out the epochs that a stopped run has finished", loose, async () => {
  using out = scratch();
  const plan = [{ ...smoke, epochs: 4 }];
  const whole = (await inspectPlan(plan, { out: out.path })).seconds;
  const controller = new AbortController();
  const onEvent = ({ event }) => event?.kind === "batch" && event.epoch === 2 && controller.abort();
  await assert.rejects(runPlan(plan, { out: out.path, signal: controller.signal, onEvent }));

  const { seconds, runs: [run] } = await inspectPlan(plan, { out: out.path });
  assert.deepEqual([seconds, run.secondsLeft, run.seconds], [0.75 * whole, 0.75 * whole, whole]);

  Deno.writeTextFileSync(join(run.folder, "history.json"), "{");
  assert.equal((await inspectPlan(plan, { out: out.path })).seconds, whole);
});

Deno.test("a plan of days says so, and looking at it writes nothing", async () => {
  using out = scratch();
  const warnings = [];
  await inspectPlan([{ preset: "paper", dataset: "bundled", epochs: 10_000 }], {
    out: out.path,
    onWarning: (text) => warnings.push(text),
  });
  assert.match(warnings.join(), /about [\d.]+ days on this hardware/);
  assert.deepEqual([...Deno.readDirSync(out.path)], []);
});

Deno.test("looking at a plan downloads nothing, and running it leaves out what cannot be downloaded", async () => {
  using out = scratch();
  using undo = new DisposableStack();
  undo.use(withVariables({ SCR_DATA: out.path, SCR_CACHE: out.path }));
  undo.adopt(globalThis.fetch, (real) => globalThis.fetch = real);
  let requests = 0;
  globalThis.fetch = () => (requests++, Promise.resolve(new Response(null, { status: 404 })));

  const warnings = [];
  const options = { out: out.path, onWarning: (text) => warnings.push(text) };
  const ape = { ...smoke, dataset: "ape210k" };
  const { runs } = await inspectPlan([smoke, ape, { ...ape, seed: 2 }], options);
  assert.deepEqual([requests, runs.map((run) => run.needsDownload ?? false)], [0, [false, true, true]]);
  const planned = await schedule([smoke, ape], out.path, { jobs: 1, threads: 1, gpus: [] }, options);
  assert.deepEqual(planned.runs.map(({ config }) => config.dataset), ["bundled"]);
  assert.match(warnings.join(), /runs on ape210k are left out/);
  await assert.rejects(runPlan([ape], options), { name: "DownloadError" });
});

Deno.test("finished runs of the same model correct the estimate", () => {
  const { record } = madeUp({});
  const environment = { ...record.environment, kernels: expectsKernels() };
  const finished = [{ ...record, environment, seconds: 5000 }];
  const hardware = { jobs: 1, threads: 1, gpus: [] };
  assert.equal(Math.round(estimateRun(record.config, 500, hardware, finished).seconds / 100), 50);
  assert.equal(estimateRun(resolveConfig({ preset: "paper" }), 500, hardware, finished).measured, false);
  const [adapted, whole] = [32, null].map((adapterRank) =>
    estimateRun(resolveConfig({ preset: "bert", arm: "plain", adapterRank }), 20_000, hardware, []).seconds
  );
  assert.equal((adapted / whole).toFixed(2), "0.67");
  assert.equal(wallSeconds([5, 1, 1, 4], 2), 6);
});

Deno.test("jobs take the GPUs in turn", () => {
  const hardware = { jobs: 3, threads: 4, gpus: ["2", "5"] };
  assert.deepEqual([0, 1, 2].map((job) => shareOf(hardware, job).CUDA_VISIBLE_DEVICES), ["2", "5", "2"]);
  assert.equal(shareOf(hardware, 0).TF_FORCE_GPU_ALLOW_GROWTH, "true");
  assert.deepEqual(shareOf({ ...hardware, gpus: [] }, 1), { SCR_THREADS: "4" });
});
