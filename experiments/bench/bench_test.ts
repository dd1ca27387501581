import assert from "node:assert/strict";
import { resolveConfig } from "../../lib/config/settings.ts";
import { scratchFolder } from "../../lib/support/testdata/scratch.ts";
import { usefulFlops } from "./arithmetic.ts";
import { searchContest } from "./compared.ts";
import { Context } from "./context.ts";
import { race } from "./race.ts";
import { caseResult, compare, describe, trafficOf } from "./result.ts";
import { OURS } from "./sides.ts";
import { trial } from "./trial.ts";
import type { BatchWorkload } from "./workload.ts";

const ONE_THREAD = { threads: 1, cardPrecision: null };
const PRODUCT = { kind: "product", size: 2, repeats: 1 } as const;
const Q = -1;
const RECURRENT = { modelType: "recurrent", vocabulary: 3, width: 3, layers: 2 } as const;
const SIZES = { vocabulary: 3, width: 4, layers: 1, heads: 2, feedForward: 8, positions: 8, types: 2 };
const BERT = { modelType: "bert", ...SIZES, positionOffset: 0, epsilon: 1e-12 } as const;

/** One problem of three tokens, with the tree (a + b) × 1. */
function toyWorkload(
  encoder: BatchWorkload["model"]["encoder"],
  arm: "plain" | "scr",
  kind: BatchWorkload["kind"] = "step",
): BatchWorkload {
  const example = { tokens: [1, Q, Q], quantityRows: [0, 1], target: [[2], [0], [6], [7], [5]] };
  const model = {
    encoder,
    decoder: "tree",
    ranker: false,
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
  assert.equal(usefulFlops(toyWorkload(RECURRENT, "plain"), 0), 2 * 3 * (gru + decoder));
  const bert = 3 * (4 * 12 + 4 * 4 + 4 * 8 + 8 * 4) + 2 * 3 * 3 * 4, projection = 3 * 4 * 2;
  assert.equal(usefulFlops(toyWorkload(BERT, "plain", "encoder"), 0), 2 * 3 * bert);
  assert.equal(usefulFlops(toyWorkload(BERT, "scr"), 0), 2 * 8 * (bert + projection + decoder));

  // Adapters of rank 2. Of BERT's arithmetic only attention's 72 has two gradients.
  const adapters = 3 * 2 * ((4 + 12) + (4 + 4) + (4 + 8) + (8 + 4)), frozen = bert - 72;
  const learned = 72 + adapters + projection + decoder, adapted = { ...BERT, adapterRank: 2 };
  assert.equal(usefulFlops(toyWorkload(adapted, "plain"), 0), 2 * (2 * frozen + 3 * learned));
  assert.equal(usefulFlops(toyWorkload(adapted, "scr"), 0), 2 * (6 * frozen + 8 * learned));
});

const outcome = (...times: number[]) => ({
  replies: times.map((seconds) => ({ seconds, result: null })),
  peakMegabytes: 7,
});
const MACHINE = {
  processor: "Any",
  card: null,
  threads: 1,
  backend: "wasm",
  precision: "float32",
  productGflops: null,
} as const;

Deno.test("each rival's ratio is the median of each round's own", () => {
  const compared = compare(outcome(1, 10, 2, 4), {
    tuned: outcome(5, 10, 4, 12),
    field: outcome(8, 60, 8, 40),
    full: outcome(2, 15, 2, 6),
  });
  assert.deepEqual([compared.ratio, compared.ratioRange], [2.5, [1, 5]]);
  assert.deepEqual([compared.fieldRatio, compared.fieldRatioRange], [7, [4, 10]]);
  assert.deepEqual([compared.fullRatio, compared.fullRatioRange], [1.5, [1, 2]]);
  assert.deepEqual(compared.ours.seconds, { median: 3, low: 1, high: 10 });
  const lines = describe({ ...MACHINE, cases: [caseResult("toy", { ...compared, notes: [] })] });
  assert.deepEqual(
    lines[3].split(/ {2,}/),
    [
      "toy",
      "3.00 (1.00–10.0)",
      "7.50 (4.00–12.0)",
      "2.50× (1.00–5.00)",
      "7.00× (4.00–10.0)",
      "7 / 7 / 7",
      "–",
    ],
  );
  assert.match(lines[5], /full fine-tuning takes 4.00 .* speed-up is 1.50× \(1.00–2.00\)/);
});

Deno.test("on a card, the report has the card's memory and a batch's traffic", () => {
  const replies = [30, 10, 20].map((launches) => {
    const traffic = { launches, uploads: 3, reads: 1, onProcessor: 0 };
    return { seconds: 1, result: null, peakCardBytes: 9e6, traffic };
  });
  const ours = { replies, peakMegabytes: 7 };
  assert.deepEqual(trafficOf(ours), { launches: 20, uploads: 3, reads: 1, onProcessor: 0 });
  assert.equal(trafficOf(outcome(1)), null);
  const card = { name: "Any card", driver: "13.0", precision: "tf32" } as const;
  const lines = describe({ ...MACHINE, card, cases: [caseResult("toy", { ...compare(ours), notes: [] })] });
  assert.match(lines[0], /^Any card, driver 13.0, products in tf32/);
  assert.deepEqual(lines[3].split(/ {2,}/), ["toy", "1.00", "–", "–", "–", "9 / – / –", "–"]);
});

Deno.test("our worker trains, round after round", async () => {
  for (const workload of [toyWorkload(RECURRENT, "scr"), toyWorkload(BERT, "plain", "encoder")]) {
    const config = { ...workload.config, dropout: 0, encoderDropout: 0 };
    const [{ replies: [first, second] }] = await race<number>([OURS], { ...workload, config }, 2, ONE_THREAD);
    assert.ok(second.result < first.result);
  }
});

Deno.test("a side does not inherit the variables that it unsets, and the others do", async () => {
  const program = `console.log(JSON.stringify({ seconds: 0, result: Deno.env.has("SCR_BENCH_PROBE") }))`;
  const side = { name: "a reporter", command: [Deno.execPath(), "eval", program] };
  Deno.env.set("SCR_BENCH_PROBE", "1");
  const outcomes = await race([{ ...side, unset: ["SCR_BENCH_PROBE"] }, side], PRODUCT, 1, ONE_THREAD);
  assert.deepEqual(outcomes.map(({ replies }) => replies[0].result), [false, true]);
});

/** Set-ups of a stand-in for Python. In bfloat16 it is instant and wrong, and otherwise it does as `rest` says. */
async function standInSetUps(python: string, rest: string) {
  const instant = `while read round; do echo '{"seconds": 0, "result": [[]]}'; done`;
  await Deno.writeTextFile(
    python,
    `#!/bin/sh\nif [ $4 = bfloat16 ]; then ${instant}; else ${rest || instant}; fi`,
    { mode: 0o755 },
  );
  const build = { name: "a stand-in", python, hasTransformers: false };
  return (["BLAS", "bfloat16"] as const).map((products) => ({ build, version: "0", products }));
}

Deno.test(
  "the trial's winner is timed only if it finds our trees",
  { ignore: Deno.build.os === "windows" },
  async () => {
    using folder = scratchFolder();
    const workload = toyWorkload(BERT, "plain", "beam"), context = new Context({ rounds: 1 }, ONE_THREAD);
    const asOurs = `exec ${OURS.command.map((word) => `"${word}"`).join(" ")} "$5"`;
    const ranking = await trial(await standInSetUps(folder.path("python"), asOurs), workload, ONE_THREAD);
    assert.deepEqual(ranking.map(({ products }) => products), ["bfloat16", "BLAS"]);
    const { findings } = await searchContest(context, workload, ranking);
    assert.equal(findings.peerSetUp!.products, "BLAS");
    assert.match(findings.notes.at(-1)!, /With bfloat16 .* for 0 of 1 problems/);

    await standInSetUps(folder.path("python"), "");
    await assert.rejects(searchContest(context, workload, ranking), /cannot be compared/);
  },
);

Deno.test("a worker that dies is reported", async () => {
  const side = { name: "a quitter", command: [Deno.execPath(), "eval", "Deno.exit(3)"] };
  await assert.rejects(
    race([side], PRODUCT, 1, ONE_THREAD),
    /a quitter ended \(exit status 3\)/,
  );
});
