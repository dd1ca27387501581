import assert from "node:assert/strict";
import { resolveConfig } from "../../lib/config/settings.ts";
import { usefulFlops } from "./arithmetic.ts";
import { race } from "./race.ts";
import { caseResult, compare, describe, trafficOf } from "./result.ts";
import { OURS } from "./sides.ts";
import type { BatchWorkload } from "./workload.ts";

const ONE_THREAD = { threads: 1, cardPrecision: null };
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
});

const outcome = (...times: number[]) => ({
  replies: times.map((seconds) => ({ seconds, result: null })),
  peakMegabytes: 7,
});
const MACHINE = { processor: "Any", card: null, threads: 1, backend: "wasm", productGflops: null };

Deno.test("each peer's ratio is the median of each round's own", () => {
  const compared = compare(outcome(1, 10, 2, 4), outcome(5, 10, 4, 12), outcome(8, 60, 8, 40));
  assert.deepEqual([compared.ratio, compared.ratioRange], [2.5, [1, 5]]);
  assert.deepEqual([compared.fieldRatio, compared.fieldRatioRange], [7, [4, 10]]);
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

Deno.test("a worker that dies is reported", async () => {
  const side = { name: "a quitter", command: [Deno.execPath(), "eval", "Deno.exit(3)"] };
  await assert.rejects(
    race([side], { kind: "product", size: 2 }, 1, ONE_THREAD),
    /a quitter ended \(exit status 3\)/,
  );
});
