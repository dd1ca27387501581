import assert from "node:assert/strict";
import { join } from "node:path";
import { scratchFolder } from "../../lib/support/testdata/scratch.ts";
import { assertClose } from "../../lib/tensor/testing.ts";
import { CHECKPOINT } from "../../lib/store/folder.ts";
import { resolveConfig } from "../../lib/config/settings.ts";
import { loadSplits } from "../../lib/training/splits.ts";
import { train } from "../../lib/training/train.ts";
import { usefulFlops } from "./arithmetic.ts";
import type { BatchJob } from "./job.ts";
import { beamJob } from "./jobs.ts";
import { race } from "./race.ts";
import { compare, describe } from "./result.ts";
import { OURS, setUpPeers } from "./sides.ts";

const Q = -1;
const RECURRENT = { modelType: "recurrent", vocabulary: 3, width: 3, layers: 2 } as const;
const SIZES = { vocabulary: 3, width: 4, layers: 1, heads: 2, feedForward: 8, positions: 8, types: 2 };
const BERT = { modelType: "bert", ...SIZES, positionOffset: 0, epsilon: 1e-12 } as const;

/** One problem of three tokens, with the tree (a + b) × 1. */
function toyJob(
  encoder: BatchJob["model"]["encoder"],
  arm: "plain" | "scr",
  kind: BatchJob["kind"] = "step",
): BatchJob {
  const example = { tokens: [1, Q, Q], quantityRows: [0, 1], target: [[2], [0], [6], [7], [5]] };
  const model = {
    encoder,
    hiddenSize: 2,
    operatorSize: 1,
    quantityEmbedding: "rank",
    constants: [1],
  } as const;
  return { kind, config: resolveConfig({ preset: "smoke", arm }), model, batches: [[example], [example]] };
}

Deno.test("useful arithmetic is what a count on paper gives", () => {
  // Multiply-adds. Two directions at three tokens: 3×6 and 2×6 in the first layer, 4×6 and 2×6 in the second.
  const gru = 2 * 3 * (18 + 12 + 24 + 12);
  // Six keys; three left and two right goals; five nodes' attention and scores; four children and one merge.
  const decoder = 6 * 4 + 3 * 8 + 2 * 16 + 5 * (4 + 6 + 6 + 20 + 8 + 6) + 5 * 20;
  assert.equal(usefulFlops(toyJob(RECURRENT, "plain"), 0), 2 * 3 * (gru + decoder));
  const bert = 3 * (4 * 12 + 4 * 4 + 4 * 8 + 8 * 4) + 2 * 3 * 3 * 4, projection = 3 * 4 * 2;
  assert.equal(usefulFlops(toyJob(BERT, "plain", "encoder"), 0), 2 * 3 * bert);
  assert.equal(usefulFlops(toyJob(BERT, "scr"), 0), 2 * 8 * (bert + projection + decoder));
});

Deno.test("the ratio is the median of each round's own", () => {
  const outcome = (...times: number[]) => ({
    replies: times.map((seconds) => ({ seconds, result: null })),
    peakMegabytes: 7,
  });
  const compared = compare(outcome(1, 10, 2, 4), outcome(5, 10, 4, 12));
  assert.deepEqual([compared.ratio, compared.ratioRange, compared.ours.seconds], [2.5, [1, 5], {
    median: 3,
    low: 1,
    high: 10,
  }]);
  const cases = [{ name: "toy", ...compared, share: null, notes: [] }];
  const lines = describe({ processor: "Any", threads: 1, backend: "wasm", productGflops: null, cases });
  assert.match(lines[3], /^toy +3.00 \(1.00–10.0\) +7.50 \(4.00–12.0\) +2.50× \(1.00–5.00\) +7 \/ 7 +–$/);
});

Deno.test("our worker trains, round after round", async () => {
  for (const job of [toyJob(RECURRENT, "scr"), toyJob(BERT, "plain", "encoder")]) {
    const config = { ...job.config, dropout: 0, encoderDropout: 0 };
    const [{ replies: [first, second] }] = await race<number>([OURS], { ...job, config }, 2, 1);
    assert.ok(second.result < first.result);
  }
});

Deno.test("a worker that dies is reported", async () => {
  const side = { name: "a quitter", command: [Deno.execPath(), "eval", "Deno.exit(3)"] };
  await assert.rejects(race([side], { kind: "product", size: 2 }, 1, 1), /a quitter ended \(exit status 3\)/);
});

const python = Deno.env.get("SCR_TEST_PYTHON");

Deno.test("from the same weights, the peer has our losses and our trees", { ignore: !python }, async () => {
  using folder = scratchFolder();
  const config = resolveConfig({
    preset: "smoke",
    layers: 2,
    limit: 200,
    threshold: "global",
    dropout: 0,
    encoderDropout: 0,
  });
  const checkpoint = join((await train(config, { out: folder.path() })).folder, CHECKPOINT);
  const job = await beamJob(await loadSplits(config), 2, checkpoint),
    sides = [OURS, ...await setUpPeers(python)];
  const results = async <T>(job: BatchJob) =>
    (await race<T>(sides, job, 2, 1)).map(({ replies }) => replies.map(({ result }) => result));
  const [ourTrees, theirTrees] = await results<number[][]>(job);
  assert.deepEqual(theirTrees, ourTrees);
  const batches = job.batches.map((batch) => batch.slice(0, 24));
  const [ourLosses, theirLosses] = await results<number>({ ...job, kind: "step", batches });
  assertClose(theirLosses, ourLosses, 1e-4, "losses");
  assert.ok((await results<number>(toyJob(BERT, "scr"))).flat().every(Number.isFinite));
});
