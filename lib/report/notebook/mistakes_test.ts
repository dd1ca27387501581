// What a cell shows when a user's file is not as the kit expects.
import assert from "node:assert/strict";
import { compareRuns } from "../../study/comparison/compare.ts";
import { scratch } from "../../training/testdata/runs.ts";
import * as show from "./show.ts";

/** The text that each output holds now. */
const outputs = new Map();
Deno.jupyter = {
  broadcast: (_, { data, transient }) => void outputs.set(transient.display_id, data["text/plain"]),
};
const onPage = () => [...outputs.values()].join("\n").trim();

function write(dir, name, header, rowOf) {
  Deno.writeTextFileSync(
    dir.at(name),
    [header, ...Array.from({ length: 20 }, (_, i) => rowOf(i))].join("\n"),
  );
  return dir.at(name);
}
const problem = (i) => `Mia has ${i + 5} pens and buys 3. How many has she?,${i + 5}+3`;

Deno.test("a missing column is named in one line, with the cell's option, and no progress is left", async () => {
  using dir = scratch();
  const cases = [
    [
      "question,working",
      /^InputError: .* has no column of equations.*`columns: \{ equation: "…" \}`.*"working"\.$/,
    ],
    ["story,equation", /^InputError: .*name the column with `columns: \{ text: "…" \}`\.$/],
  ];
  for (const [header, stack] of cases) {
    const settings = { preset: "smoke", dataset: write(dir, "own.csv", header, problem) };
    const options = { results: dir.at("results") };
    await assert.rejects(show.training(settings, options), { stack });
    const message = new RegExp(stack.source.replace("InputError: ", ""));
    await assert.rejects(show.plan([settings, { ...settings, seed: 2 }], options), { message });
    assert.equal(onPage(), "");
  }
});

Deno.test("a comparison names its sides, and says how a file was read", async () => {
  using dir = scratch();
  const dataset = write(dir, "own.csv", "question,equation", problem);
  const theirs = write(dir, "theirs.csv", "id,pred", (i) => `${i + 1},${i === 1 ? "I give up" : i + 8}`);
  const ours = write(dir, "ours.csv", "idx,output", (i) => `${i},${i + 8}`);
  await show.comparison(await compareRuns(ours, theirs, { dataset }), { names: ["Ours", "Theirs"] });
  assert.match(onPage(), /Ours: ours\.csv, column "output", paired by "idx", counted from 0, 0 unread/);
  assert.match(onPage(), /Only “Ours” solves 1 problem, [^]*Theirs \| 2 \| I give up/);
});
