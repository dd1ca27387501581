/** The peers do the work that we do. Otherwise their times would say nothing. */
import assert from "node:assert/strict";
import { join } from "node:path";
import { resolveConfig, type Settings } from "../../lib/config/settings.ts";
import { writeMiniatureEncoder } from "../../lib/model/encoders/pretrained/miniature.ts";
import { openCheckpoint } from "../../lib/store/checkpoint.ts";
import { CHECKPOINT } from "../../lib/store/folder.ts";
import { ignoreUnless } from "../../lib/support/testdata/needs.ts";
import { scratchFolder } from "../../lib/support/testdata/scratch.ts";
import { type TensorSource, writeSafetensors } from "../../lib/tensor/files/safetensors.ts";
import { assertClose } from "../../lib/tensor/testing.ts";
import { loadSplits } from "../../lib/config/splits.ts";
import { train } from "../../lib/training/train.ts";
import { race } from "./race.ts";
import { OURS, peerSide, type Products, type Side } from "./sides.ts";
import { hasPython, testPython } from "./testdata/python.ts";
import type { BatchWorkload } from "./workload.ts";
import { beamWorkload } from "./workloads.ts";

const ONE_THREAD = { threads: 1, cardPrecision: null };
const SETTINGS: Settings = {
  preset: "smoke",
  limit: 400,
  threshold: "global",
  dropout: 0,
  encoderDropout: 0,
};

/** What each side gives in each of the workload's rounds. */
async function resultsOf<T>(sides: Side[], workload: BatchWorkload): Promise<T[][]> {
  const outcomes = await race<T>(sides, workload, workload.batches.length, ONE_THREAD);
  return outcomes.map(({ replies }) => replies.map(({ result }) => result));
}

/** The tuned peer with each way of multiplying that this machine has, named after it. */
async function tunedPeers(): Promise<Side[]> {
  const python = await testPython(), product = { kind: "product", size: 2, repeats: 1 } as const;
  const [{ replies }] = await race<{ products: Products[] }>(
    [peerSide("tuned", python)],
    product,
    1,
    ONE_THREAD,
  );
  return replies[0].result.products.map((name) => ({ ...peerSide("tuned", python, name), name }));
}

/** Three batches of validation problems, for a short run. */
async function trainedWorkload(
  folder: ReturnType<typeof scratchFolder>,
  isBert: boolean,
  more: Settings = {},
): Promise<BatchWorkload> {
  const dataset = await loadSplits(resolveConfig({ ...SETTINGS, evalLimit: 96 }));
  if (isBert) await writeMiniatureEncoder(folder.path("bert"), dataset.train.map(({ text }) => text));
  const config = resolveConfig({
    ...SETTINGS,
    ...isBert ? { encoder: folder.path("bert") } : { layers: 2 },
    ...more,
  });
  const checkpoint = join((await train(config, { out: folder.path("run") })).folder, CHECKPOINT);
  const workload = await beamWorkload(dataset, 3, checkpoint);
  return { ...workload, batches: workload.batches.map((batch, i) => batch.slice(32 * i, 32 * (i + 1))) };
}

/** Each loss but the first follows the peer's own updates, so its gradients are checked too. */
async function assertOurLosses(peers: Side[], workload: BatchWorkload) {
  const [ours, ...theirs] = await resultsOf<number>([OURS, ...peers], workload);
  peers.forEach(({ name }, i) =>
    assertClose(theirs[i], ours, name === "bfloat16" ? 2e-2 : 1e-4, `losses by ${name}`)
  );
}

/** A large α makes the divergence weigh as much as the likelihood. A higher rate would magnify rounding errors. */
function asSteps(workload: BatchWorkload): BatchWorkload {
  const { config } = workload;
  return { ...workload, kind: "step", config: { ...config, alpha: config.alpha && 0.5, learningRate: 1e-3 } };
}

/** A checkpoint leaves the frozen weights out, so the peer needs a file that has them. */
async function writeAllWeights(checkpoint: string, path: string) {
  using file = await openCheckpoint(checkpoint);
  using networks = file.trained.networks;
  const tensors = [...networks.weights.source].map(([name, w]): TensorSource => (
    { name: `source/${name}`, dtype: "F32", shape: w.shape, read: () => w.data() }
  ));
  await writeSafetensors(path, tensors, {});
}

const NEEDS_PYTHON = { ignore: ignoreUnless(hasPython, "python") };

for (const encoder of ["recurrent", "BERT"]) {
  Deno.test(
    `with the ${encoder} encoder, both peers have our losses and our trees`,
    NEEDS_PYTHON,
    async () => {
      using folder = scratchFolder();
      const workload = await trainedWorkload(folder, encoder === "BERT");
      const peers = [...await tunedPeers(), peerSide("field", await testPython())];

      const [ours, ...theirs] = (await resultsOf<number[][]>([OURS, ...peers], workload)).map((trees) =>
        trees.flat().map(String)
      );
      assert.ok(new Set(ours).size > 2, "the trees differ between problems");
      peers.forEach(({ name }, i) => {
        if (name !== "bfloat16") assert.deepEqual(theirs[i], ours, name);
        else assert.ok(ours.filter((tree, j) => tree === theirs[i][j]).length > 0.8 * ours.length, name);
      });

      await assertOurLosses(peers, asSteps(workload));
    },
  );
}

Deno.test(
  "with adapters and the quantities' forms, the tuned peer has our losses",
  NEEDS_PYTHON,
  async () => {
    using folder = scratchFolder();
    const workload = await trainedWorkload(folder, true, {
      arm: "plain",
      adapterRank: 4,
      quantityForms: true,
    });
    const steps = asSteps(workload), whole = { ...steps, checkpoint: folder.path("all.safetensors") };
    await writeAllWeights(workload.checkpoint!, whole.checkpoint);
    await assertOurLosses((await tunedPeers()).map((peer) => ({ ...peer, workload: whole })), steps);
  },
);
