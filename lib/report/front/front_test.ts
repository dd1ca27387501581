import assert from "node:assert/strict";
import { madeUp } from "../../study/testdata/made_up.ts";
import { fromCsv } from "../../support/csv.ts";
import { assemble } from "../assemble.ts";
import { formatTable } from "../report.ts";

const upTo = (count) => ({ right: ({ i }) => i < count });
const run = (settings, count = 60) => madeUp({ dataset: "math23k", ...settings }, upTo(count));
const reportOf = (results, more) =>
  assemble({ results, sweeps: [], plans: [], systems: [], named: [], ...more });
/** The cells of the row with this name, in a table as it is printed. */
const rowOf = (report, table, name) =>
  formatTable(report, table).split("\n").map((line) => line.split(/ *\| */).slice(1, -1))
    .find(([first]) => first === name)?.slice(1);

Deno.test("the published figure and ours share a line, and a baseline prefers equal steps", () => {
  const report = reportOf([
    run({}, 50),
    run({ arm: "plain" }, 99),
    run({ arm: "equal-steps" }, 40),
    run({ arm: "plain", baseline: "ka-s2t" }, 50),
    run({ baseline: "deductive" }, 50),
  ]);
  // Wilson's interval for 50 of 100 is from 40.4 to 59.6.
  assert.deepEqual(rowOf(report, 2, "SCR, sub-network"), ["86.8", "50.0 ± 9.6", "84.6", "76.7"]);
  assert.deepEqual(
    ["GTS", "KAS2T", "DeductReasoner", "DeductReasoner, with SCR"].map((name) => rowOf(report, 2, name)[1]),
    ["40.0 ± 9.4", "50.0† ± 9.6", "not run", "50.0 ± 9.6"],
  );
});

Deno.test("a chosen row shows the validation score that chose it", () => {
  const report = reportOf([run({ alpha: 0.0005 }, 61), run({}, 60), run({ seed: 2 }, 99)]);
  assert.match(rowOf(report, 5, "0.0005")[2], /^\*\*61\.0\*\*.*chosen/);
  assert.deepEqual(rowOf(report, 5, "0.005").slice(1).map(parseFloat), [79.5, 60]);
});

Deno.test("a trunk is told of once, has no column, and the answer check has scores with and without it", () => {
  const bert = { preset: "bert", epochs: 2 };
  const stages = [run({ ...bert, arm: "plain" }), run({ ...bert, arm: "plain", seed: 2, initWeights: "a" })];
  const branches = [32, null].flatMap((adapterRank) =>
    ["scr", "equal-steps"].map((arm) =>
      run({ ...bert, arm, adapterRank, answerCheck: true, initWeights: "b" }, 80)
    )
  );
  stages[1].record.parent = stages[0].record.name;
  for (const { record } of branches) {
    record.parent = stages[1].record.name;
    record.scores.test.unchecked = { source: { answerAccuracy: 49 }, subnetwork: { answerAccuracy: 50 } };
  }
  const report = reportOf([...stages, ...branches]), { setups } = report.front;
  assert.deepEqual(setups.map((note) => /then merged/.test(note)).sort(), [false, true]);
  for (const note of setups) {
    assert.match(note, /SCR too, began from one trunk: 4 epochs of plain training, in 2 stages/);
    assert.match(note, /Our additions to the method: the trunk, the quantities' forms and the answer check/);
  }
  assert.equal(parseFloat(rowOf(report, 2, "SCR, sub-network")[1]), 80);
  assert.equal(rowOf(report, 2, "SCR, sub-network, without the answer check")[1], "50.0 ± 9.6");
});

Deno.test("a set-up's note tells of the extra data and irrelevant sentences that only its trunk had", () => {
  function noteAfter(settings) {
    const trunk = run({ arm: "plain", epochs: 2, ...settings }), branch = run({ initWeights: "a" });
    branch.record.parent = trunk.record.name;
    return reportOf([trunk, branch]).front.setups[0];
  }
  assert.doesNotMatch(noteAfter({}), /also learnt|irrelevant/);
  assert.match(noteAfter({ extraDatasets: ["ape210k-valid"] }), /had also learnt from ape210k-valid\./);
  for (const setting of ["distractors", "relatedDistractors"]) {
    assert.match(noteAfter({ [setting]: 0.5 }), /the trunk and irrelevant sentences in training\./);
  }
});

Deno.test("the front page has the named set-ups, else three with the newest plan's first, or else a sweep", () => {
  const pairs = [1, 2, 3, 5].map((epochs) => ["scr", "plain"].map((arm) => run({ epochs, arm })));
  const [results, names] = [pairs.flat(), pairs.map((pair) => pair.map(({ record }) => record.name))];
  const titles = (more) => reportOf(results, more).front.setups.map((note) => note.split(":")[0]);
  assert.deepEqual(titles({ named: [{ run: names[2][1], title: "Mine" }] }), ["(a) Mine"]);
  assert.deepEqual(titles({ plans: [0, 1, 3, 2].map((i) => ({ runs: names[i] })) }), [
    "(a) tiny, 3 epochs",
    "(b) tiny, 5 epochs",
    "(c) tiny, 2 epochs",
  ]);

  const sweeps = [{
    settings: ["epochs"],
    points: names.map(([name], i) => ({ values: [`${i}`], runs: [name] })),
  }];
  const lead = (own) => reportOf(own, { sweeps }).front.tables[0].name;
  assert.deepEqual([lead(results), lead([...results, run({ epochs: 1, arm: "equal-steps" })])], [
    "sweep",
    "table2",
  ]);
});

Deno.test("only the paper's own settings are called the paper's, and overlap is told of", () => {
  const textOf = (result) => formatTable(reportOf([result]), 3);
  assert.doesNotMatch(textOf(run({ preset: "paper" })), /no reproduction/);
  for (const settings of [{ epochs: 1 }, { encoder: "other" }, { dataset: "svamp" }]) {
    assert.match(textOf(run({ preset: "paper", ...settings })), /no reproduction/);
  }
  for (const [share, expected] of [[0.05, undefined], [0.125, "12.5"]]) {
    const result = run({});
    result.record.scores.test.overlap = { share };
    assert.equal(textOf(result).match(/Up to (.*)% of the test problems were trained on/)?.[1], expected);
  }
});

Deno.test("an ensemble's row says that it is ours, even in a folder with no run", () => {
  const test = [true, true, true, false].map((correct, id) => ({ id, correct }));
  const members = [{ name: "a" }, { name: "b" }];
  const system = {
    name: "Vote",
    kind: "ensemble",
    dataset: "math23k",
    fold: null,
    members,
    chosenFrom: 9,
    splits: { test },
  };
  const report = reportOf([], { systems: [system] });
  assert.match(
    formatTable(report, 2),
    /Vote \(our ensemble, not the paper's.*from 9 on validation.*\| 75\.0 ±/,
  );
  const lines = fromCsv(formatTable(report, 2, { format: "csv" })).filter(({ origin }) =>
    origin === "measured"
  );
  assert.deepEqual(lines.map(({ model, value, runs }) => [model, value, runs]), [["Vote", "75", "a b"]]);
});

Deno.test("calibration is shown where there are probabilities, and an arm keeps its colour", () => {
  const results = ["equal-steps", "scr"].map((arm) => run({ arm }));
  assert.doesNotMatch(JSON.stringify(reportOf(results).front), /alibration/);
  results.forEach(({ predictions }, i) => predictions.test.forEach((one) => one.probability = [0.9, 0.7][i]));
  const report = reportOf(results);
  assert.deepEqual(rowOf(report, "calibration", "SCR, sub-network"), ["60.0", "70.0", "10.0"]);
  const [{ heading }] = report.front.tables.find(({ name }) => name === "calibration").blocks;
  assert.ok(heading.startsWith("(a) ") && report.front.setups[0].startsWith(`${heading}:`), heading);
  const [risk, curves] = report.front.figures, [alone] = reportOf(results.slice(0, 1)).figures;
  assert.deepEqual(risk.data.map(({ name, y }) => [name, y]), [["SCR (ECE 10.0)", [40]], [
    "Plain at equal steps (ECE 30.0)",
    [40],
  ]]);
  assert.equal(new Set([risk, curves, alone].map(({ data }) => data.at(-1).line.color)).size, 1);
});
