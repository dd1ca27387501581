import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { ignoreUnless } from "../support/testdata/needs.ts";
import { loadDataset, loadProblems } from "./datasets.ts";
import { fingerprintsOf, problemFingerprint, splitByOverlap } from "./overlap.ts";

const distinct = (...texts: string[]) => fingerprintsOf(texts.map((text) => ({ text }))).length;

Deno.test("case, spacing, punctuation and segmentation make no difference", () => {
  const english = ["Tom's 7 pens cost $1,250. How much?", "2. tom 's seven pens cost $ 1250.0 , how much"];
  assert.equal(distinct(...english), 1);
  assert.equal(
    distinct("用了(2/5)．5天卖了20%，剩几个？", "用 了 ( 2 / 5 ) ． 5 天 卖 了 ２０ % , 剩 几个 ?"),
    1,
  );
});

Deno.test("numbers and their signs do", () => {
  assert.equal(distinct("a 1 2", "a 12", "a 1.2", "a 2 1", "a 1/2", "a 1+2", "a 1-2", "a 12%", "b 12"), 9);
});

Deno.test("a fingerprint stays what stored runs hold", () => {
  assert.equal(problemFingerprint({ text: "Add 3 and 4." }), "dd357ab07fe1");
});

const folder = join(Deno.env.get("SCR_DATA") ?? "", "field");

Deno.test(
  "other groups' files are found in the named datasets",
  { ignore: ignoreUnless(existsSync(folder), "fieldFiles") },
  async () => {
    const seen = async (file: string, known: readonly { text: string }[]) =>
      splitByOverlap(await loadProblems(join(folder, file)), fingerprintsOf(known)).seen.length;
    assert.equal(
      await seen("mwptoolkit-math23k-test.json", (await loadDataset({ dataset: "math23k" })).train),
      2116,
    );
    assert.equal(await seen("llm-adapters-multiarith-test.json", await loadProblems("mawps")), 600);
  },
);
