import assert from "node:assert/strict";
import { buildReport } from "../report/report.ts";
import { fromCsv } from "../support/csv.ts";
import { planGrid } from "./grid.ts";
import { planBaselines } from "./plans.ts";
import { sweepCsv } from "./sweep_csv.ts";
import { madeUp } from "./testdata/made_up.ts";

Deno.test("a grid's arms keep their meaning, whatever it says of α", () => {
  const plan = planGrid({ preset: "tiny" }, { alpha: [0, 0.05], arm: ["scr", "equal-steps", "plain"] });
  assert.deepEqual(plan.map(({ variant, alpha, pruningRate }) => `${variant} ${alpha} ${pruningRate}`), [
    "shared 0 0.2",
    "shared 0 0",
    "single 0 0",
    "shared 0.05 0.2",
    "shared 0 0",
    "single 0 0",
  ]);
  assert.throws(() => planGrid({}, { dropout: [2] }), /"dropout" cannot be 2/);
  assert.throws(() => planGrid({}, { arm: ["src"] }), /Unknown arm/);
  assert.throws(
    () =>
      planGrid({}, {
        seed: Array.from({ length: 101 }, (_, i) => i),
        epochs: Array.from({ length: 100 }, (_, i) => i),
      }),
    /limit is 10000/,
  );
});

Deno.test("a sweep is chosen on validation, and each point tells its interval and seeds", async () => {
  const scores = { 0.1: { validation: 70, test: 50 }, 0.3: { validation: 60, test: 80 } };
  const byPoint = [0.1, 0.3].map((dropout) =>
    [1, 2].map((seed) => madeUp({ dropout, seed }, { right: ({ i, split }) => i < scores[dropout][split] }))
  );
  const points = byPoint.map((own) => ({
    values: [String(own[0].record.config.dropout)],
    runs: own.map(({ record }) => record.name),
  }));
  const { tables: [table], figures: [figure] } = await buildReport(byPoint.flat(), [{
    name: "s",
    settings: ["dropout"],
    points,
  }]);
  assert.deepEqual(table.blocks[0].rows.map(([name, , test]) => [name.text, name.detail, test.text]), [
    ["dropout 0.1", "chosen on validation", "50.0"],
    ["dropout 0.3", undefined, "80.0"],
  ]);
  assert.match(
    figure.data[1].hovertext[0],
    /^dropout 0.1, test<br>50.0%, 95% interval \[40.\d, 59.\d\]<br>2 seeds$/,
  );
  const lines = fromCsv(sweepCsv(byPoint.flat()));
  assert.deepEqual(lines[2], {
    dropout: "0.1",
    seed: "1",
    network: "source",
    split: "test",
    metric: "answerAccuracy",
    value: "50",
    ci_low: "0",
    ci_high: "100",
  });
});

Deno.test("Tables 2 and 3 set each baseline beside the tree model", async () => {
  const plan = planBaselines({ preset: "tiny" });
  assert.equal(plan.length, 13 * 3);
  const results = plan.map((config) =>
    madeUp(config, { right: ({ i }) => i < (config.decoder === "sequence" ? 40 : 60) })
  );
  const { front, tables } = await buildReport(results);
  for (const name of ["table2", "table3"]) {
    const [{ rows }] = tables.find((table) => table.name === name).blocks;
    assert.equal(rows.length, 13 * 4);
    assert.equal(rows.find(([{ text }]) => text === "MATH-EN, SCR, sub-network")[1].text, "40.0");
  }
  assert.doesNotMatch(JSON.stringify(front.tables.slice(0, 2)), /not run/);
  assert.match(front.notes.join(" "), /without its mBART/);
  assert.throws(() => planBaselines({ preset: "graph2tree" }), /already make Graph2Tree/);
  assert.deepEqual(
    planBaselines({ preset: "tiny", baseline: "ape" }, ["scr"]).map(({ decoder }) => decoder),
    ["copying"],
  );
});

Deno.test("Table 6 sets the gold expression beside an equivalent one, and the probe's table the inserted sentences' cost", async () => {
  const probe = ({ i }) => ({
    ...i === 7 && { subnetwork: "equivalent", gold: "2+3" },
    sourceWith1: i < 30,
    subnetworkWith1: i < 30,
    subnetworkWith4: false,
  });
  const { tables } = await buildReport([madeUp({}, { probe })]);
  const rowsOf = (name) =>
    tables.find((table) => table.name === name).blocks[0].rows.map((row) => row.map(({ text }) => text));
  assert.deepEqual(rowsOf("table6"), [["test-7", "2+3", "1", "1"]]);
  assert.deepEqual(rowsOf("distractors"), [["scr, sub-network", "60.0", "30.0", "0.0"]]);
});

Deno.test("runs that differ in adapters, in our additions or in their encoder's weights are named apart", async () => {
  const bert = { preset: "bert", encoderWeights: "a".repeat(40) };
  const others = [{}, { adapterRank: 8 }, { quantityForms: false }, { answerCheck: true }, {
    encoderWeights: "b".repeat(40),
  }];
  const { tables } = await buildReport(others.map((own, i) => madeUp({ ...bert, ...own, seed: i })));
  const blocks = tables.find(({ name }) => name === "table2").blocks.filter(({ origin }) =>
    origin === "measured"
  );
  assert.deepEqual(blocks.map(({ heading }) => heading.match(/\((.*)\)/)[1]).sort(), [
    "adapters of rank 8, encoder weights aaaaaaaa",
    "encoder weights aaaaaaaa",
    "encoder weights bbbbbbbb",
    "with our answer check, encoder weights aaaaaaaa",
    "without our quantity forms, encoder weights aaaaaaaa",
  ]);
  const [{ rows }] = tables.find(({ name }) => name === "setups").blocks;
  const [, note] = rows.find(([{ text }]) => text.includes("answer check"));
  assert.match(note.text, /adapters \(LoRA\) of rank 32.*Our additions.*forms and the answer check/);
});
