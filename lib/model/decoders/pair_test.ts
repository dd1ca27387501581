import assert from "node:assert/strict";
import * as tf from "@tensorflow/tfjs";
import { startBackend } from "../../tensor/backend.ts";
import { upload } from "../../tensor/tensors.ts";
import { assertClose } from "../../tensor/testing.ts";
import { decode, layoutOf } from "../model.ts";
import { TOY_EXAMPLES, TOY_MODELS } from "../testdata/toy.ts";
import { initialValues } from "../weights.ts";
import { POSTFIX } from "./notations.ts";

await startBackend();

Deno.test("postfix and prefix spell the same tree", () => {
  // (a − b) / c, where a stands twice in the text. Postfix's symbols are one higher, after its end, 0.
  assert.deepEqual(POSTFIX.fromPrefix([[3], [1], [5, 8], [6], [7]]), [[6, 9], [7], [2], [8], [4], [0]]);
  assert.deepEqual(POSTFIX.toPrefix([6, 7, 2, 8, 4, 0]), [3, 1, 5, 6, 7]);
});

for (
  const [decoder, second, toPrefix] of [["twin", "tree", (s) => s], [
    "tree-and-sequence",
    "copying",
    POSTFIX.toPrefix,
  ]]
) {
  Deno.test(`${decoder}: both decoders search as they would alone, unmasked, and the likelier expressions win`, async () => {
    const model = { ...TOY_MODELS.recurrent, decoder }, options = { beamWidth: 12, maxNodes: 5, top: 12 };
    const weights = new Map(
      Object.entries(layoutOf(model)).map((
        [name, spec],
      ) => [name, tf.tidy(() => upload(initialValues(name, spec, 1)).mul(1.5))]),
    );
    // Postfix takes one more decision, so the untrained tree decoder would always win unless it were held back.
    if (second === "copying") weights.set("decoder.operators.bias", tf.fill([5], 2));
    const search = (decoder, prefix = "decoder.") =>
      decode(
        { ...model, decoder },
        (name) => weights.get(name.replace("decoder.", prefix)),
        TOY_EXAMPLES,
        options,
      );
    const [both, firsts, seconds] = [
      await search(decoder),
      await search("tree"),
      await search(second, "decoder.second."),
    ];

    const winners = new Set();
    both.forEach((found, i) => {
      const all = [
        ...firsts[i].map((one) => ({ ...one, by: "first" })),
        ...seconds[i].map((one) => ({ ...one, symbols: toPrefix(one.symbols), by: "second" })),
      ].sort((a, b) => b.logProbability - a.logProbability);
      const best = all.filter((one, k) =>
        all.findIndex(({ symbols }) => `${symbols}` === `${one.symbols}`) === k
      ).slice(0, options.top);
      assert.deepEqual(found.map(({ symbols }) => symbols), best.map(({ symbols }) => symbols));
      assertClose(...[found, best].map((list) => list.map(({ logProbability }) => logProbability)), 1e-6);
      best.forEach(({ by }) => winners.add(by));
    });
    assert.equal(winners.size, 2);
  });
}
