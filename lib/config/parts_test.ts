// A setting that none of a model's parts reads.
import assert from "node:assert/strict";
import { changesOf } from "../study/studies.ts";
import { labelsOf } from "../study/variations.ts";
import { scratch } from "../training/testdata/runs.ts";
import { runName } from "./identity.ts";
import { readSettings, resolveConfig, resolveInPlan } from "./settings.ts";

/** A model, and a setting that it does not read. The default model reads each. */
const UNREAD = [
  [{ preset: "small-bert" }, "layers", 3],
  [{ preset: "small-bert" }, "tokens", "characters"],
  [{ preset: "cpu", encoder: "google-bert/bert-base-chinese", baseline: "graph2tree" }, "embeddingSize", 24],
  [{ preset: "cpu", decoder: "deductive" }, "operatorSize", 12],
  ...["stack-decoder", "tree-decoder", "ape", "ka-s2t"].map((
    baseline,
  ) => [{ preset: "cpu", baseline }, "operatorSize", 12]),
];

Deno.test("it is refused by name, as is an option that no part has", () => {
  for (const [model, key, value] of [...UNREAD, [{ preset: "cpu" }, "tree.depth", 2]]) {
    const message = new RegExp(`The setting "${key}" has no effect`);
    assert.throws(() => resolveConfig({ ...model, [key]: value }), { name: "InputError", message });
  }
  for (const baseline of ["gts", "tsn-md", "multi-ed", "math-en"]) {
    assert.equal(resolveConfig({ preset: "cpu", baseline, operatorSize: 12 }).operatorSize, 12);
  }
});

Deno.test("a stored config that holds it opens, under the name that it had", async () => {
  using dir = scratch();
  for (const [model, key, value] of UNREAD) {
    const stored = { ...resolveConfig(model), [key]: value };
    await Deno.writeTextFile(dir.at("config.json"), JSON.stringify({ version: 1, ...stored }));
    const opened = resolveConfig(await readSettings(dir.at("config.json")));
    assert.deepEqual([opened, runName(opened, "data")], [stored, runName(stored, "data")]);
  }
});

Deno.test("it is printed neither in a plan's labels nor among a study's changes to its preset", () => {
  for (const [model, key, value] of UNREAD) {
    const [unread, read] = [model, { preset: "cpu" }].map((settings) =>
      resolveInPlan({ ...settings, [key]: value })
    );
    const labels = labelsOf([unread, read, resolveConfig({ preset: "cpu" })]);
    for (const config of [unread, read]) {
      for (const text of [labels.get(config), changesOf(config).join()]) {
        assert.equal(text.includes(`${key} ${value}`), config === read, text);
      }
    }
  }
});
