/** Our tokens and hidden states against those of Python's transformers, which testdata/generate.py recorded. */
import assert from "node:assert/strict";
import { join } from "node:path";
import * as tf from "@tensorflow/tfjs";
import { ignoreUnless } from "../../../support/testdata/needs.ts";
import { startBackend } from "../../../tensor/backend.ts";
import { disposeAll, upload } from "../../../tensor/tensors.ts";
import { batchOf } from "../../batch.ts";
import { NO_NOISE } from "../../pass.ts";
import { hiddenStates } from "../transformer.ts";
import { loadPretrained } from "./load.ts";
import { fixture, statementOf } from "./testdata/fixtures.ts";
import distilbert from "./testdata/distilbert.json" with { type: "json" };
import hub from "./testdata/hub.json" with { type: "json" };
import small from "./testdata/small.json" with { type: "json" };
import { restorePretrainedTokenizer } from "./tokenizer.ts";

await startBackend();

function compare(name: string, encoder: string, { tokens, states }: typeof small.bert, ignore = false) {
  Deno.test(`${name} gives Python's token ids, also when restored`, { ignore }, async () => {
    const { tokenizer } = await loadPretrained(encoder);
    for (const each of [tokenizer, await restorePretrainedTokenizer(tokenizer.save())]) {
      for (const { text, ids } of tokens) assert.deepEqual(each.encode(statementOf(text)), ids, text);
    }
  });

  Deno.test(`${name} gives Python's hidden states within 1e-4`, { ignore }, async () => {
    const { architecture, tokenizer, weights } = await loadPretrained(encoder);
    const tensors = new Map<string, tf.Tensor>();
    for await (const [name, tensor] of weights()) tensors.set(name, upload(tensor));
    const examples = states.map(({ text }) => ({
      tokens: tokenizer.encode({ text, quantities: [] }),
      quantityRows: [],
    }));
    const pass = { w: (name: string) => tensors.get(name)!, batch: batchOf(examples), noise: NO_NOISE };
    const rows = tf.tidy(() => hiddenStates(architecture, pass).arraySync());
    disposeAll(tensors);
    const errors = states.flatMap(({ ids, stride, values }, i) => {
      assert.deepEqual(examples[i].tokens, ids);
      const ours = rows.splice(0, ids.length).flat();
      return values.map((value, j) => Math.abs(ours[j * stride] - value));
    });
    assert.ok(Math.max(...errors) < 1e-4, `the largest error is ${Math.max(...errors)}`);
  });
}

for (const [name, expected] of Object.entries({ ...small, ...distilbert })) {
  compare(`a small ${name}`, fixture(name), expected);
}

// These download 2.3 GB.
for (const [name, expected] of Object.entries(hub)) {
  compare(name, name, expected, ignoreUnless(Deno.env.get("SCR_TEST_HUB") === "1", "hub"));
}

const own = Deno.env.get("SCR_TEST_ENCODER");
if (own) {
  const [expected] = Object.values<typeof small.bert>(
    JSON.parse(await Deno.readTextFile(join(own, "expected.json"))),
  );
  compare(own, own, expected);
}
