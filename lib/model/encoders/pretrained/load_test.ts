import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { KitError } from "../../../support/errors.ts";
import { ignoreUnless } from "../../../support/testdata/needs.ts";
import { scratchFolder } from "../../../support/testdata/scratch.ts";
import { QUANTITY } from "../../tokenizer.ts";
import { transformerLayout } from "../transformer.ts";
import { loadPretrained } from "./load.ts";
import { writeMiniatureEncoder } from "./miniature.ts";
import { fixture, statementOf } from "./testdata/fixtures.ts";
import { restorePretrainedTokenizer } from "./tokenizer.ts";

async function piecesOf(folder: string, text: string) {
  const { tokenizer } = await loadPretrained(folder);
  return tokenizer.encode(statementOf(text)).map((id) => id === QUANTITY ? "N" : tokenizer.piece(id)).join(
    " ",
  );
}

Deno.test("a miniature encoder reads its texts and has every weight but the kit's own", async () => {
  using folder = scratchFolder();
  await writeMiniatureEncoder(folder.path(), ["Zoë has 3 kites.", "小船长5米"]);
  assert.equal(await piecesOf(folder.path(), "Zoë has 40米 ox"), "[CLS] zoe has N 米 o ##x [SEP]");
  const { architecture, weights } = await loadPretrained(folder.path());
  const given = Object.fromEntries(await Array.fromAsync(weights(), ([name, { shape }]) => [name, shape]));
  const needed = Object.entries(transformerLayout(architecture, 8, 32))
    .filter(([name]) => !/quantity|projection/.test(name))
    .map(([name, { shape }]) => [name, shape]);
  assert.deepEqual(given, Object.fromEntries(needed));
});

Deno.test("only the first layers are read when fewer are asked for, and more are refused", async () => {
  const weightsOf = async (layers: number | null) =>
    Array.fromAsync((await loadPretrained(fixture("distilbert"), {}, layers)).weights());
  const [whole, first] = [await weightsOf(null), await weightsOf(1)];
  assert.ok(first.length < whole.length);
  assert.deepEqual(first, whole.filter(([name]) => !name.startsWith("encoder.layer1.")));
  await assert.rejects(weightsOf(3), /encoderLayers is 3, but .* has 2 layers/);
});

Deno.test("pieces read as words, without the tokenizers' marks", async () => {
  assert.equal(await piecesOf(fixture("roberta"), "Noor planted 3 rows"), "<s> Noor planted N rows </s>");
  assert.doesNotMatch(await piecesOf(fixture("xlm-roberta"), "Noor planted 3 rows"), /▁/);
});

Deno.test("tokenizer_config.json can turn lower-casing off", async () => {
  using folder = scratchFolder();
  cpSync(fixture("bert"), folder.path(), { recursive: true });
  assert.equal(await piecesOf(folder.path(), "Noor"), "[CLS] noor [SEP]");
  await Deno.writeTextFile(folder.path("tokenizer_config.json"), `{"do_lower_case": false}`);
  assert.equal(await piecesOf(folder.path(), "Noor"), "[CLS] [UNK] [SEP]");
});

const config = JSON.parse(await Deno.readTextFile(fixture("bert", "config.json")));
const configWith = (changes: object) => JSON.stringify({ ...config, ...changes });

/** A file of the small BERT, what it is changed to (null removes it), and what the message must say. */
const FAULTS: [string, string | null, RegExp][] = [
  ["config.json", null, /has no config.json/],
  ["config.json", "{", /Could not read .*config.json/],
  [
    "config.json",
    configWith({ model_type: "gpt2" }),
    /model_type = "gpt2".*BERT, DistilBERT, RoBERTa or XLM-R/,
  ],
  ["config.json", configWith({ hidden_act: "relu" }), /hidden_act = "relu"/],
  ["config.json", configWith({ position_embedding_type: "relative_key" }), /relative_key/],
  ["config.json", configWith({ num_attention_heads: 5 }), /divisor of hidden_size/],
  ["config.json", configWith({ hidden_size: 3e9 }), /hidden_size = 3000000000/],
  ["config.json", configWith({ vocab_size: 10 }), /tokens, but its config.json allows 10/],
  ["config.json", configWith({ num_hidden_layers: 3 }), /expected bert.encoder.layer.2.* but found none/],
  ["config.json", configWith({ intermediate_size: 24 }), /shape \[24,12\], but found \[20,12\]/],
  ["vocab.txt", null, /neither tokenizer.json nor vocab.txt/],
  ["vocab.txt", "a\nb\n", /has no \[UNK\]/],
  ["tokenizer.json", `{"model": {"type": "Novel"}}`, /tokenizer of .* cannot be used/],
  ["pytorch_model.bin", null, /neither model.safetensors nor pytorch_model.bin/],
  ["model.safetensors", "version 1 of a Git LFS pointer", /model.safetensors is damaged/],
];

Deno.test("a folder that cannot be used is refused with the cause", async () => {
  for (const [file, content, message] of FAULTS) {
    using folder = scratchFolder();
    cpSync(fixture("bert"), folder.path(), { recursive: true });
    await (content === null
      ? Deno.remove(folder.path(file))
      : Deno.writeTextFile(folder.path(file), content));
    const load = async () => Array.fromAsync((await loadPretrained(folder.path())).weights());
    await assert.rejects(
      load,
      (error) => error instanceof KitError && message.test(error.message),
      `${message}`,
    );
  }
  await assert.rejects(loadPretrained(fixture("none")), /neither a folder nor a hub name/);
  await assert.rejects(loadPretrained(fixture("bert", "config.json")), /is a file/);
});

Deno.test("a saved tokenizer from a later version is refused", async () => {
  await assert.rejects(restorePretrainedTokenizer(`{"version": 2}`), /expected version 1 but found 2/);
});

Deno.test("a tokenizer loads no native library that could stand in TensorFlow's way", {
  ignore: ignoreUnless(Deno.build.os === "linux", "linux"),
}, async () => {
  await loadPretrained(fixture("bert"));
  assert.ok(!Deno.readTextFileSync("/proc/self/maps").includes("onnxruntime"));
});
