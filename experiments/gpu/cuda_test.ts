// Whole runs and commands on the stand-in for NVIDIA's driver.
import assert from "node:assert/strict";
import { join } from "node:path";
import { resolveConfig } from "../../lib/config/settings.ts";
import { readResults } from "../../lib/study/results.ts";
import { script } from "../../lib/study/running/slurm.ts";
import { ignoreUnless } from "../../lib/support/testdata/needs.ts";
import { scratchFolder } from "../../lib/support/testdata/scratch.ts";
import { canStandIn, onStandIn } from "../../lib/tensor/backends/cuda/testdata/stand_in.ts";
import { loadSplits } from "../../lib/config/splits.ts";
import { race } from "../bench/race.ts";
import { OURS } from "../bench/sides.ts";
import { adapterWorkload, paperWorkload } from "../bench/workloads.ts";
import { Caller } from "../testdata/caller.ts";
import { shortRun } from "./short_run.ts";
import { compareClipping } from "./speed.ts";
import { compareLosses, expectAllOnCard, shortSettings, trainOn } from "./trials.ts";

const needsStandIn = { ignore: ignoreUnless(canStandIn, "standIn") };
const needsMath23k = { ignore: needsStandIn.ignore || ignoreUnless(Deno.env.get("SCR_DATA"), "datasets") };
const PROCESSOR = { SCR_BACKEND: "", CUDA_VISIBLE_DEVICES: "-1", SCR_THREADS: "1" };
const TINY = { preset: "smoke", limit: 6, batchSize: 2, epochs: 1, evalLimit: 2, maxNodes: 7, hiddenSize: 8 };
const asFlags = (settings) =>
  Object.entries(settings).flatMap(([key, value]) => ["--set", `${key}=${value}`]);

for (const name of ["recurrent", "transformer", "adapters and clipping"]) {
  Deno.test(
    `cuda: SCR (${name}) has the CPU's losses and trees, all on the card`,
    needsStandIn,
    async () => {
      using folder = scratchFolder();
      const settings = (await shortSettings(folder.path()))[name];
      const expected = await trainOn(folder.path(), settings, PROCESSOR);
      const found = await trainOn(folder.path(), settings, await onStandIn());
      assert.deepEqual([expected.record.environment.device, found.record.environment.backend], [
        "cpu",
        "cuda",
      ]);
      compareLosses(found, expected);
      assert.deepEqual([found.losses.length, found.usage.onProcessor], [4, {}]);
      assert.deepEqual(found.expressions, expected.expressions);
      assert.deepEqual(found.record.sparsity, expected.record.sparsity);
    },
  );
}

Deno.test("cuda: a few batches of Math23k have the CPU's losses", needsMath23k, async () => {
  using folder = scratchFolder();
  const settings = { ...TINY, dataset: "math23k", limit: 24, batchSize: 8, minCount: 1 };
  const found = await trainOn(folder.path(), settings, await onStandIn());
  compareLosses(found, await trainOn(folder.path(), settings, PROCESSOR));
  expectAllOnCard(found);
});

Deno.test("cuda: a run resumes on the other backend, and its record names each", needsStandIn, async () => {
  using folder = scratchFolder();
  const card = await onStandIn();
  const moved = await trainOn(folder.path(), TINY, card, PROCESSOR, card);
  compareLosses(moved, await trainOn(folder.path(), TINY, PROCESSOR));
  const { environment, earlierEnvironments } = moved.record;
  assert.deepEqual([...earlierEnvironments, environment].map(({ device }) => device), ["gpu", "cpu", "gpu"]);
  assert.deepEqual([environment.card.name, environment.card.precision], ["Stand-in card 0", "tf32"]);
  assert.match(environment.card.driver, /CUDA 13\.0$/);
});

Deno.test(
  "cuda: when the card's memory runs out, the micro-batch is halved, to the same result",
  needsStandIn,
  async () => {
    using folder = scratchFolder();
    const settings = { ...TINY, limit: 32, batchSize: 32, minCount: 20, embeddingSize: 2048, hiddenSize: 2 };
    const roomy = await trainOn(folder.path(), settings, await onStandIn());
    // The pool leaves 256 MiB to the driver.
    const megabytes = 256 + Math.floor(roomy.usage.peakBytes / 2 ** 20) - 4;
    const tight = await trainOn(folder.path(), settings, await onStandIn({ STAND_IN_CARDS: `${megabytes}` }));
    assert.match(tight.warnings.join(), /memory ran out, so the micro-batch size is now \d+\./);
    compareLosses(tight, roomy);
    assert.deepEqual(tight.expressions, roomy.expressions);

    using caller = new Caller();
    const env = await onStandIn({ STAND_IN_CARDS: "321" });
    await caller.refused(["train", ...asFlags(settings)], /GPU's memory is full.*smaller model/, { env });
  },
);

/** Our worker, on a stand-in that counts launches and computes nothing. */
async function idleSide() {
  using caller = new Caller();
  await caller.json(["doctor"], { env: await onStandIn() }); // An idle stand-in would fail the first use's check.
  const variables = Object.entries(await onStandIn({ STAND_IN_SKIP: "all" })).map((pair) => pair.join("="));
  return { ...OURS, command: ["env", ...variables, ...OURS.command] };
}

/** A narrow model of the workload. The counts hardly depend on the widths. */
async function narrowed(workloadOf, rounds) {
  const dataset = Deno.env.get("SCR_DATA") ? "math23k" : "bundled";
  const workload = await workloadOf(await loadSplits(resolveConfig({ dataset })), rounds);
  const encoder = { ...workload.model.encoder, width: 24, feedForward: 24 };
  return { ...workload, model: { ...workload.model, hiddenSize: 8, operatorSize: 8, encoder } };
}

Deno.test(
  "cuda: the steps that check-gpu times keep within their launches, uploads and reads",
  needsStandIn,
  async () => {
    const side = await idleSide();
    const conditions = { threads: 1, cardPrecision: "tf32" };
    const [paper, adapters] = [await narrowed(paperWorkload, 10), await narrowed(adapterWorkload, 10)];
    const outcomes = await race([side, { ...side, workload: adapters }], paper, 10, conditions);
    // SCR takes two steps for a batch, and the plain arm one.
    for (const [{ replies }, steps] of [[outcomes[0], 2], [outcomes[1], 1]]) {
      for (const { traffic: { launches, uploads, reads, onProcessor } } of replies.slice(1)) {
        assert.ok(
          launches > 500 * steps && launches <= 3000 && uploads <= 100,
          `${launches} launches, ${uploads} uploads`,
        );
        assert.deepEqual([reads, onProcessor], [steps, 0]);
      }
    }

    const said = await compareClipping({ ...paper, batches: paper.batches.slice(0, 2) }, {
      precision: "tf32",
    }, side);
    const [, clipped, plain] = /\d+ ms and (\d+) launches with clipping, and \d+ ms and (\d+) launches/.exec(
      said,
    );
    assert.equal(Number(plain), outcomes[0].replies[1].traffic.launches);
    assert.ok(Number(clipped) > Number(plain), said);
  },
);

for (
  const [name, settings] of Object.entries({
    "the graph encoder and the sequence decoder": { encoder: "graph", decoder: "sequence" },
    "the deductive decoder, clipped": { decoder: "deductive", clipNorm: 0.1, loss: "margin" },
    "the ranker": { ranker: true, beamWidth: 2 },
  })
) {
  Deno.test(`cuda: with ${name}, SCR has the CPU's losses, all on the card`, needsStandIn, async () => {
    using folder = scratchFolder();
    const found = await trainOn(folder.path(), { ...TINY, ...settings }, await onStandIn());
    const expected = await trainOn(folder.path(), { ...TINY, ...settings }, PROCESSOR);
    compareLosses(found, expected, 1e-3);
    expectAllOnCard(found);
    assert.deepEqual(found.expressions, expected.expressions);
  });
}

Deno.test("cuda: check-gpu passes a sound card", needsStandIn, async () => {
  using caller = new Caller();
  const { passed, card, checks } = await caller.json(["check-gpu", "--no-bench"], { env: await onStandIn() });
  assert.deepEqual([passed, card.name, checks.length], [true, "Stand-in card 0", 10]);
});

Deno.test("cuda: a device error stops the run, and leaves its checkpoint whole", needsStandIn, async () => {
  using caller = new Caller();
  const [out, card] = [caller.path("run"), await onStandIn()];
  await shortRun({ settings: TINY, out, stopAfter: 1 }, card);
  const checkpoint = () => Deno.readFile(join(out, "checkpoint.safetensors"));
  const saved = await checkpoint();

  const env = { ...card, STAND_IN_FAIL_AT: "900" };
  const failed = /GPU failed: cu\w+ gave CUDA_ERROR_ILLEGAL_ADDRESS.*last checkpoint is whole/;
  await caller.refused(["train", ...asFlags(TINY), "--out", "run"], failed, { env });
  assert.deepEqual(await checkpoint(), saved);
  compareLosses(await shortRun({ settings: TINY, out }, card), await trainOn(caller.folder, TINY, card), 0);
});

Deno.test("cuda: with no card or an old driver, SCR_BACKEND=cuda exits 2 and names NVIDIA's driver", async () => {
  using caller = new Caller();
  const machines = [{ SCR_BACKEND: "cuda", CUDA_VISIBLE_DEVICES: "-1" }];
  if (canStandIn) {
    machines.push(
      await onStandIn({ CUDA_VISIBLE_DEVICES: "" }),
      await onStandIn({ STAND_IN_VERSION: "11080" }),
    );
  }
  for (const env of machines) {
    for (const command of [["doctor"], ["train", "--preset", "smoke"], ["check-gpu"]]) {
      await caller.refused(command, /NVIDIA's driver/, { env });
    }
  }
});

Deno.test(
  "cuda: doctor takes a training step on the card, and says if that fails",
  needsStandIn,
  async () => {
    using caller = new Caller();
    const { backend, device, step, card } = await caller.json(["doctor"], { env: await onStandIn() });
    assert.deepEqual([backend, device, step, card.name], ["cuda", "gpu", "ok", "Stand-in card 0"]);
    await caller.refused(["doctor"], /A training step failed on the cuda backend/, {
      env: await onStandIn({ STAND_IN_FAIL_AT: "300" }),
    });
  },
);

Deno.test("cuda: --jobs spreads runs over the visible cards", needsStandIn, async () => {
  using caller = new Caller();
  const env = await onStandIn({
    SCR_BACKEND: "",
    STAND_IN_CARDS: "4000,4000,4000",
    CUDA_VISIBLE_DEVICES: "2,0",
  });
  await caller.json(["ablate", "--arms", "plain", "--seeds", "2", "--jobs", "2", ...asFlags(TINY)], { env });
  const names = (await readResults(caller.path("results"))).map(({ record }) => record.environment.card.name);
  assert.deepEqual(names.sort(), ["Stand-in card 0", "Stand-in card 2"]);
});

Deno.test("a Slurm job that was given no GPU sees none", {
  ignore: ignoreUnless(Deno.build.os === "linux", "linux"),
}, async () => {
  const args = ["-c", script(1, ["printenv", "CUDA_VISIBLE_DEVICES"])];
  const seen = async (env) =>
    new TextDecoder().decode((await new Deno.Command("sh", { args, env }).output()).stdout);
  assert.equal(
    await seen({ CUDA_VISIBLE_DEVICES: "0,1", SLURM_JOB_GPUS: "", SLURM_GPUS_ON_NODE: "" }),
    "-1\n",
  );
  assert.equal(await seen({ CUDA_VISIBLE_DEVICES: "1", SLURM_JOB_GPUS: "1" }), "1\n");
});
