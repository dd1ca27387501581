/** The peers do the work that we do. Otherwise their times would say nothing. */
import assert from "node:assert/strict";
import { join } from "node:path";
import { resolveConfig, type Settings } from "../../lib/config/settings.ts";
import { writeMiniatureEncoder } from "../../lib/model/encoders/pretrained/miniature.ts";
import { CHECKPOINT } from "../../lib/store/folder.ts";
import { ignoreUnless } from "../../lib/support/testdata/needs.ts";
import { scratchFolder } from "../../lib/support/testdata/scratch.ts";
import { assertClose } from "../../lib/tensor/testing.ts";
import { loadSplits } from "../../lib/config/splits.ts";
import { train } from "../../lib/training/train.ts";
import { race } from "./race.ts";
import { OURS, peerSide } from "./sides.ts";
import { hasPython, testPython } from "./testdata/python.ts";
import type { BatchWorkload } from "./workload.ts";
import { beamWorkload } from "./workloads.ts";

const SETTINGS: Settings = {
  preset: "smoke",
  layers: 2,
  limit: 400,
  threshold: "global",
  dropout: 0,
  encoderDropout: 0,
};

/** What ours, the tuned peer and the field peer give in two rounds. */
async function resultsOf<T>(workload: BatchWorkload): Promise<T[][]> {
  const python = await testPython();
  const sides = [OURS, peerSide("tuned", python), peerSide("field", python)];
  const outcomes = await race<T>(sides, workload, 2, { threads: 1, cardPrecision: null });
  return outcomes.map(({ replies }) => replies.map(({ result }) => result));
}

for (const encoder of ["recurrent", "BERT"]) {
  Deno.test(
    `with the ${encoder} encoder, both peers have our losses and our trees`,
    { ignore: ignoreUnless(hasPython, "python") },
    async () => {
      using folder = scratchFolder();
      const dataset = await loadSplits(resolveConfig({ ...SETTINGS, evalLimit: 64 }));
      if (encoder === "BERT") {
        await writeMiniatureEncoder(folder.path("bert"), dataset.train.map(({ text }) => text));
      }
      const config = resolveConfig({
        ...SETTINGS,
        ...encoder === "BERT" && { encoder: folder.path("bert") },
      });
      const checkpoint = join((await train(config, { out: folder.path("run") })).folder, CHECKPOINT);
      const decoding = await beamWorkload(dataset, 2, checkpoint);
      const workload = {
        ...decoding,
        batches: decoding.batches.map((batch, i) => batch.slice(32 * i, 32 * (i + 1))),
      };

      const [ourTrees, ...peerTrees] = await resultsOf<number[][]>(workload);
      assert.ok(new Set(ourTrees.flat().map(String)).size > 2, "the trees differ between problems");
      assert.deepEqual(peerTrees, [ourTrees, ourTrees]);

      // A large α, so that the divergence weighs as much as the likelihood.
      const [ours, tuned, field] = await resultsOf<number>({
        ...workload,
        kind: "step",
        config: { ...config, alpha: 0.5 },
      });
      assertClose(tuned, ours, 1e-4, "the tuned peer's losses");
      assertClose(field, ours, 1e-4, "the field peer's losses");
    },
  );
}
