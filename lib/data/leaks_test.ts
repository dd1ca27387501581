import assert from "node:assert/strict";
import { scratchFolder } from "../support/testdata/scratch.ts";
import { loadDataset } from "./datasets.ts";

/** A file whose problems are told apart by one number, with the numbers of each split. */
function write(path, splits) {
  const rows = Object.entries(splits).flatMap(([split, numbers]) =>
    numbers.map((n) => ({
      text: `Add ${n} and 1000.`,
      equation: `${n}+1000`,
      ...split !== "none" && { split },
    }))
  );
  Deno.writeTextFileSync(path, JSON.stringify(rows));
  return path;
}
const numbersOf = (problems) => problems.map(({ quantities }) => quantities[0].value);

Deno.test("with several sources, no problem that is scored is trained on, and the count is told", async () => {
  using folder = scratchFolder();
  const dataset = write(folder.path("a.json"), { train: [1, 2, 3, 4], validation: [5, 6], test: [7] });
  const other = write(folder.path("b.json"), { train: [5, 7, 8], validation: [9], test: [1, 6] });
  const said = [];
  const mixed = await loadDataset({ dataset, extraDatasets: [other] }, {
    onStatus: (text) => said.push(text),
  });
  assert.deepEqual([mixed.train, mixed.validation, mixed.test].map(numbersOf), [[2, 3, 4, 8], [5, 9], [
    7,
    1,
    6,
  ]]);
  assert.deepEqual(said.map((text) => text.replace(/ left out.*:/, "")), [
    "Training problems 3",
    "Validation problems 1",
  ]);

  const test = write(folder.path("exam.json"), { none: [2] });
  const own = await loadDataset({ dataset, extraDatasets: [other], test });
  assert.deepEqual(numbersOf(own.train), [3, 4, 8], "each member's test split is still scored by itself");
  assert.equal((await loadDataset({ dataset, extraDatasets: [other], dropOverlap: false })).train.length, 7);
});

Deno.test("a repeated problem does not lie on both sides of a split that the kit makes", async () => {
  using folder = scratchFolder();
  const numbers = [...Array(40).keys()];
  const dataset = write(folder.path("twice.json"), { none: [...numbers, ...numbers] });
  for (const fold of [null, 0]) {
    const { train, test } = await loadDataset({ dataset, fold });
    assert.deepEqual(numbersOf(test).filter((n) => numbersOf(train).includes(n)), []);
  }
});

Deno.test("a file for validation or for testing gives only the rows of that split", async () => {
  using folder = scratchFolder();
  const dataset = write(folder.path("a.json"), { none: [1, 2, 3] });
  const whole = write(folder.path("whole.json"), { train: [4, 5], dev: [6], test: [7, 8] });
  const { validation, test } = await loadDataset({ dataset, validation: whole, test: whole });
  assert.deepEqual([validation, test].map(numbersOf), [[6], [7, 8]]);
  const dev = write(folder.path("dev.json"), { dev: [6, 9] });
  assert.deepEqual(numbersOf((await loadDataset({ dataset, test: dev })).test), [6, 9]);
  const train = write(folder.path("train.json"), { train: [4, 5] });
  await assert.rejects(loadDataset({ dataset, test: train }), /no row of it says test/);
});
