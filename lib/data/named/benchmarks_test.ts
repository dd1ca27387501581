/** These need the datasets' files in SCR_DATA, and never download them. */
import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { ignoreUnless } from "../../support/testdata/needs.ts";
import { audit, toJsonLines } from "../audit.ts";
import { loadDataset, loadProblems } from "../datasets.ts";
import { parseProblems } from "../files/read.ts";
import type { Problem } from "../problem.ts";
import { chooseConstants } from "../target.ts";
import { SOURCES } from "./sources.ts";

const folder = Deno.env.get("SCR_DATA") ?? "";
const hasAll = folder !== "" &&
  Object.keys(SOURCES).every((file) => file.endsWith("train.ape.json") || existsSync(join(folder, file)));
const ignore = ignoreUnless(hasAll, "datasets");
const options = { ignore, permissions: { net: false, read: true, env: true, sys: true } };
const ids = (records: readonly Pick<Problem, "id">[]) => records.map(({ id }) => id);

/** Sizes of the training, validation and test splits, and the hash of their texts, quantities and targets. */
const PINNED = {
  "math23k": [21162, 1000, 1000, "6c4e797f21201aa0"],
  "ape210k-valid": [4500, 500, 5000, "24dfaee630daa3a0"],
  "svamp": [2824, 314, 1000, "f876407a89a5d662"],
  "mawps": [1383, 154, 384, "9c3bbef7b02b561b"],
  "asdiv-a": [881, 98, 238, "1d24e37580dbd16a"],
};

for (const [dataset, pinned] of Object.entries(PINNED)) {
  Deno.test(
    `${dataset} reads as it always has, into splits that share no record and survive an export`,
    options,
    async () => {
      const { train, validation, test, fingerprint } = await loadDataset({ dataset });
      assert.deepEqual([train.length, validation.length, test.length, fingerprint], pinned);
      const all = [...train, ...validation, ...test];
      assert.equal(new Set(ids(all)).size, all.length);
      assert.deepEqual((await parseProblems(Buffer.from(toJsonLines(all)), "export.jsonl")).problems, all);
    },
  );
}

Deno.test("Math23k has its known faults and constants", options, async () => {
  const found = audit(await loadProblems("math23k"));
  assert.deepEqual(ids(found.rejected), ["4303", "9718", "9761", "12495", "17520", "22085"]);
  assert.deepEqual(found.inexpressible, ["5728", "8883", "15840", "22279"]); // 8883 needs the 0 of a unary minus
  assert.deepEqual([found.problems, found.characters.max, found.nodes.max], [23162, 190, 41]);
  const { train, validation } = await loadDataset({ dataset: "math23k", holdOutValidation: false });
  assert.deepEqual([train.length, validation.length, chooseConstants(train)], [22162, 0, [1, 3.14]]);
});

Deno.test("Math23k's folds are contiguous in id order", options, async () => {
  for (const [fold, first, size] of [[1, 4633, 4632], [4, 18529, 4634]]) {
    const { train, validation, test } = await loadDataset({ dataset: "math23k", fold });
    assert.deepEqual(ids(test), Array.from({ length: size }, (_, i) => String(first + i)));
    assert.deepEqual([validation.length, new Set(ids([...train, ...validation, ...test])).size], [
      1000,
      23162,
    ]);
  }
});

Deno.test("Ape210k's files are read by its conventions when given by path", options, async () => {
  const [valid, test] = await Promise.all(
    ["valid", "test"].map((name) => loadProblems(join(folder, `ape210k/${name}.ape.json`))),
  );
  assert.deepEqual(ids(audit([...valid, ...test]).rejected), ["1219785", "323674", "97912"]);
  const dataset = await loadDataset({ dataset: "ape210k-valid" });
  assert.deepEqual(dataset.test, test);
  assert.equal(dataset.extraTests.filtered.length, 3891);
});

Deno.test("the English datasets have their known sizes and faults", options, async () => {
  const mawps = audit(await loadProblems("mawps"));
  assert.deepEqual([mawps.problems, mawps.rejected.length], [1921, 14]);
  const folds = await Promise.all([0, 1, 2, 3, 4].map((fold) => loadDataset({ dataset: "asdiv-a", fold })));
  assert.equal(new Set(folds.flatMap(({ test }) => ids(test))).size, 1217);
});
