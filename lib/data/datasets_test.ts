import assert from "node:assert/strict";
import { audit } from "./audit.ts";
import { type DatasetChoice, foldsOf, loadDataset, loadProblems } from "./datasets.ts";
import type { Problem } from "./problem.ts";
import { loadAsStored } from "./stored.ts";

const ids = (problems: readonly Problem[]) => problems.map(({ id }) => id);
const rows = (count: number) =>
  Array.from({ length: count }, (_, i) => ({ text: `What is ${i + 2} plus 1?`, equation: `${i + 2}+1` }));

async function withFile<T>(content: unknown, use: (path: string) => Promise<T>) {
  const path = await Deno.makeTempFile({ suffix: ".json" });
  try {
    await Deno.writeTextFile(path, JSON.stringify(content));
    return await use(path);
  } finally {
    await Deno.remove(path);
  }
}

const load = (content: unknown, choice: Omit<DatasetChoice, "dataset"> = {}) =>
  withFile(content, (dataset) => loadDataset({ dataset, ...choice }));

Deno.test("a file with no split gets the same seeded one every time", async () => {
  const { train, validation, test, fingerprint, languages, reading } = await load(rows(100));
  assert.deepEqual([train.length, validation.length, test.length, languages, reading], [
    81,
    9,
    10,
    ["en"],
    "typed-2",
  ]);
  assert.equal(new Set(ids([...train, ...validation, ...test])).size, 100);
  assert.equal((await load(rows(100))).fingerprint, fingerprint);
  assert.notEqual(
    (await load(rows(100).with(50, { text: "What is 52 plus 1?", equation: "1+52" }))).fingerprint,
    fingerprint,
  );
  const whole = await load(rows(100), { holdOutValidation: false });
  assert.deepEqual([whole.train.length, whole.validation, whole.test], [90, [], test]);
});

Deno.test("a file keeps its own split", async () => {
  const marked = rows(4).map((row, i) => ({ ...row, Split: ["test", "Train", "dev", "train"][i] }));
  const { train, validation, test } = await load(marked);
  assert.deepEqual([train, validation, test].map(ids), [["2", "4"], ["3"], ["1"]]);
  assert.deepEqual(ids((await load({ train: rows(3), test: rows(2) })).test), ["4", "5"]);
  await assert.rejects(load([...marked, { text: "1", split: "tset" }]), /id 5: the split is "tset"/);
});

Deno.test("dropOverlap leaves out the training problems that are validated or tested on", async () => {
  const row = (id, split, text) => ({ id, split, text, equation: "7+1" });
  const file = [
    row("a", "train", "What is 7 plus 1?"),
    row("b", "train", "Add 7 and 1."),
    row("c", "train", "What is 1 plus 7?"),
    row("d", "validation", "ADD 7 AND 1"),
    row("e", "test", "what is 7 plus 1 ?"),
  ];
  const [whole, dropped] = [await load(file), await load(file, { dropOverlap: true })];
  assert.deepEqual(ids(whole.train), ["a", "b", "c"]);
  assert.deepEqual([dropped.train, dropped.validation, dropped.test].map(ids), [["c"], ["d"], ["e"]]);
  assert.notEqual(dropped.fingerprint, whole.fingerprint);
  await assert.rejects(load(file.filter(({ id }) => id !== "c"), { dropOverlap: true }), /leaves none/);
});

Deno.test("other columns become tags, and leave the fingerprint alone", async () => {
  const tagged = await load(rows(10).map((row) => ({ ...row, Grade: 2, note: "", steps: [1, 2] })));
  assert.deepEqual(tagged.test[0].tags, { Grade: "2" });
  assert.equal(tagged.fingerprint, (await load(rows(10))).fingerprint);
});

Deno.test("a run that was started under the first reading keeps it", async () => {
  const numbered = rows(10).map((row, i) => ({ ...row, text: `${i + 1}. ${row.text}` }));
  const released = "a0afd4a63dd32167"; // the fingerprint that version 0.1.0 gave this file
  const readingFor = (stored: string) =>
    withFile(
      numbered,
      async (dataset) => (await loadAsStored({ dataset }, {}, (found) => found === stored)).reading,
    );
  assert.deepEqual([await readingFor(released), await readingFor("another")], ["typed-1", "typed-2"]);
});

Deno.test("a run that was started under the second reading keeps it, also beside other files", async () => {
  const symbolic = [...rows(9), { text: "Order 3 flags at $\\frac{1}{2}$ mast.", answer: "3!" }];
  await withFile(symbolic, async (file) => {
    // The fingerprints that the last release gave.
    const released = [[{ dataset: file }, "5b8cf29fd24b0f00"], [
      { dataset: "bundled", test: file },
      "997b404abd7bd7bd",
    ]];
    for (const [choice, stored] of released) {
      assert.notEqual((await loadDataset(choice)).fingerprint, stored);
      assert.equal((await loadAsStored(choice, {}, (found) => found === stored)).fingerprint, stored);
    }
  });
});

Deno.test("a file's folds test each record once", async () => {
  const folds = await Promise.all([0, 1, 2, 3, 4].map((fold) => load(rows(23), { fold })));
  assert.deepEqual(folds.map(({ test }) => test.length), [4, 4, 4, 4, 7]);
  assert.equal(new Set(folds.flatMap(({ test }) => ids(test))).size, 23);
  for (const { train, validation, test } of folds) {
    assert.deepEqual(
      ids([...train, ...validation, ...test]).sort(),
      ids(folds.flatMap((f) => f.test)).sort(),
    );
  }
});

Deno.test("a wrong name, a missing fold and too small a file are refused", async () => {
  await assert.rejects(loadProblems("math32k"), /Did you mean "math23k"/);
  await assert.rejects(loadDataset({ dataset: "svamp", fold: 0 }), /no folds/);
  await assert.rejects(loadDataset({ dataset: "bundled", fold: 5 }), /0 to 4/);
  await assert.rejects(load(rows(2)), /too small to split/);
  assert.deepEqual(["bundled", "ape210k", "mine.csv"].map(foldsOf), [5, 0, 5]);
});

Deno.test("an audit counts what is rejected, inexpressible and repeated", async () => {
  const extra = [{ text: "3 and 4", equation: "3+4=8" }, { text: "3 and 4", equation: "3*60" }, {
    text: "2 and 2",
    equation: "2*2",
  }, { text: "twice 8" }];
  const found = audit(await withFile([...rows(3), ...extra], (path) => loadProblems(path)));
  assert.deepEqual([found.problems, found.withoutEquation, found.repeatedNumbers, found.duplicates], [
    7,
    1,
    1,
    1,
  ]);
  assert.deepEqual([
    found.rejected.map(({ id }) => id),
    found.inexpressible,
    found.warnings.map(({ id }) => id),
  ], [["4"], ["5"], ["7"]]);
  assert.deepEqual(found.shapes, [{ shape: "n+n", problems: 3 }, { shape: "n*n", problems: 2 }]);
  assert.deepEqual(found.quantities, { mean: 13 / 7, p99: 2, max: 2 });
});
