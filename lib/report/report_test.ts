import assert from "node:assert/strict";
import { madeUp } from "../study/testdata/made_up.ts";
import { buildReport } from "./report.ts";

const upTo = (count) => ({ right: ({ i }) => i < count });

async function tableOf(name, results) {
  const { blocks } = (await buildReport(results)).tables.find((table) => table.name === name);
  const all = (key) => blocks.flatMap((block) => block[key]);
  const find = (rows, wanted) => {
    const found = rows.filter((row) => Object.entries(wanted).every(([key, value]) => row[key] === value));
    assert.equal(found.length, 1, JSON.stringify({ wanted, found }));
    return found[0];
  };
  return {
    blocks,
    score: (wanted) => find(all("scores"), wanted),
    comparison: (comparison) => find(all("comparisons"), { comparison }),
  };
}

const SUB = "SCR, sub-network";

Deno.test("a score is the mean over seeds, with their spread, and a missing one says not run", async () => {
  const { score } = await tableOf(
    "table2",
    [50, 60, 76].map((count, i) => madeUp({ seed: i + 1 }, upTo(count))),
  );
  const { value, seed_sd, seeds, ci_low, ci_high, preset } = score({
    model: SUB,
    dataset: "bundled",
    split: "test",
  });
  assert.deepEqual([value, seed_sd, seeds, preset], [
    62,
    Number(Math.sqrt((144 + 4 + 196) / 2).toFixed(4)),
    3,
    "tiny",
  ]);
  assert(ci_low < 50 && ci_high > 76);
  assert.equal(score({ model: "Plain training", split: "test" }).status, "not run");
});

Deno.test("five folds pool their counts, and four are not a score", async () => {
  const folds = [0, 1, 2, 3, 4].map((fold) =>
    madeUp({ fold }, fold < 4 ? upTo(50) : { ...upTo(200), problems: 200 })
  );
  const wanted = { model: SUB, split: "five-fold" };
  const { value, problems } = (await tableOf("table2", folds)).score(wanted);
  assert.deepEqual([value, problems], [66.6667, 600]);
  const { status, note } = (await tableOf("table2", folds.slice(1))).score(wanted);
  assert.deepEqual([status, note], ["not run", "4 of 5 folds"]);
});

Deno.test("Ape210k fills its column, and other presets and datasets get blocks of their own", async () => {
  const cpu = { preset: "cpu", dataset: "math23k" };
  const filtered = { splits: ["test", "filtered"] };
  const { blocks, score } = await tableOf("table2", [
    madeUp(cpu),
    madeUp({ ...cpu, arm: "plain" }),
    madeUp({ ...cpu, dataset: "ape210k" }, { ...upTo(41), ...filtered }),
    madeUp({ ...cpu, dataset: "ape210k-valid" }, { ...upTo(12), ...filtered }),
    madeUp({ ...cpu, preset: "gts" }, upTo(74)),
    madeUp({ ...cpu, dataset: "asdiv-a", fold: 0 }, upTo(70)),
  ]);
  assert.deepEqual(blocks.map(({ origin }) => origin[0]).join(""), "mmmmp");
  assert.deepEqual(blocks[0].columns.map(({ text }) => text).slice(1), [
    "Math23k test",
    "Math23k five-fold",
    "Ape210k test",
    "Ape210k filtered",
    "Math23k validation",
  ]);
  assert.equal(score({ model: SUB, dataset: "ape210k", split: "filtered" }).value, 41);
  assert.equal(score({ model: SUB, dataset: "ape210k-valid", split: "test" }).value, 12);
  assert.equal(score({ preset: "gts", model: "Plain training", split: "test" }).value, 74);
  assert.equal(score({ model: SUB, dataset: "asdiv-a", split: "fold 0" }).value, 70);
});

Deno.test("other settings on the same test problems get a paired test, and other problems none", async () => {
  const fold = { dataset: "asdiv-a", fold: 0 };
  const { blocks, comparison } = await tableOf("settings", [
    madeUp({ ...fold, preset: "cpu" }, upTo(70)),
    madeUp({ ...fold, preset: "cpu", epochs: 30 }, upTo(76)),
    madeUp({ ...fold, preset: "cpu", epochs: 31, fold: 1 }),
    madeUp({ ...fold, preset: "cpu", epochs: 32, evalLimit: 100 }),
    madeUp({ ...fold, preset: "cpu", epochs: 33 }, { data: "changed" }),
    madeUp({ ...fold, preset: "gts" }),
  ]);
  assert.deepEqual(blocks.map(({ heading, rows }) => [heading, rows.length]), [[
    `${SUB}, on ASDiv-A fold 0`,
    2,
  ]]);
  const { difference, p, test } = comparison(`${SUB}: preset cpu (fold 0, epochs 30) − preset cpu (fold 0)`);
  // Six wins and no loss: twice the chance of six heads.
  assert.deepEqual([difference, p, test], [6, 2 / 2 ** 6, "McNemar"]);
});

Deno.test("a run that two studies share is not compared with itself", async () => {
  const changed = { alpha: 0.05, pruningRate: 0.3 };
  const { blocks } = await tableOf("settings", [madeUp({}), madeUp(changed), madeUp({ arm: "plain" })]);
  assert.deepEqual(blocks.map(({ heading }) => heading), [`${SUB}, on bundled test`]);
});

Deno.test("a verdict says whether seeds were among the noise", async () => {
  const seeds = (arm, counts) => counts.map((count, i) => madeUp({ arm, seed: i + 1 }, upTo(count)));
  const { comparison } = await tableOf("table4", [
    ...seeds("scr", [70, 71, 72]),
    ...seeds("plain", [50, 50, 50]),
    ...seeds("equal-steps", [30, 90, 50]),
    ...seeds("released", [90]),
  ]);
  const found = (name) =>
    Object.values(
      (({ difference, seeds, verdict }) => ({ difference, seeds, verdict }))(
        comparison(`${name}, sub-network`),
      ),
    );
  assert.deepEqual(found("The whole method: scr − plain"), [21, 3, "Higher, beyond noise"]);
  assert.deepEqual(found("The method at equal steps: scr − equal-steps"), [14.3333, 3, "Within noise"]);
  assert.deepEqual(found("Published method against authors' code: scr − released"), [
    -20,
    1,
    "Lower, on this one seed",
  ]);
});

Deno.test("a sweep chooses on validation data and shared seeds, and one diverged seed voids a point", async () => {
  const point = (alpha, seed, validation, test, status = "ok") =>
    madeUp({ alpha, seed }, { status, right: ({ i, split }) => i < (split === "test" ? test : validation) });
  const { score } = await tableOf("table5", [
    point(0.0005, 1, 61, 10),
    point(0.005, 1, 60, 90),
    point(0.005, 2, 99, 90),
    point(0.05, 1, 95, 95),
    point(0.05, 2, 0, 0, "diverged"),
  ]);
  const test = (alpha) => score({ model: `α ${alpha}, sub-network`, split: "test" });
  assert.deepEqual([0.0005, 0.005, 0.05].map((alpha) => test(alpha).note), [
    "chosen on validation",
    null,
    "1 of 2 seeds",
  ]);
  assert.deepEqual([test(0.05).status, test(0.05).value], ["diverged", null]);
});

Deno.test("the probes' tables count what their captions say", async () => {
  const options = {
    splits: ["test", "balanced"],
    right: ({ i, split, network }) => i < (split === "balanced" ? 40 : network === "source" ? 60 : 80),
    probe: ({ i }) => ({
      breaksShortcut: i >= 95,
      ...i < 8 && { subnetwork: i < 6 ? "equivalent" : "luck" },
      ...i >= 97 && { subnetwork: "swapped" },
      ...i < 50 && { sourceBlind: false, subnetworkBlind: i < 5 },
    }),
  };
  const results = [madeUp({}, options), madeUp({ arm: "plain" }, options)];
  const value = async (name, wanted) => (await tableOf(name, results)).score(wanted).value;
  assert.equal(
    await value("divergence", { split: "test", metric: "breaksShortcut", subset: "top tenth" }),
    50,
  );
  assert.equal(await value("equivalence", { model: SUB, metric: "equivalent" }), 7.5);
  assert.equal(await value("embeddings", { model: "rank, sub-network", metric: "swappedOperands" }), 15);
  assert.equal(await value("generalisation", { model: SUB, subset: "question removed" }), 10);
  assert.equal(await value("agreement", { metric: "share", subset: "networks agree" }), 80);
  assert.equal(
    await value("agreement", { model: SUB, metric: "answerAccuracy", subset: "networks agree" }),
    75,
  );
  assert.equal(
    (await tableOf("shortcut", results)).comparison(`The gap: ${SUB} − plain training`).difference,
    20,
  );
});

Deno.test("learning curves are means over seeds", async () => {
  const { figures } = await buildReport([1, 2, 6].map((seed) => madeUp({ seed })));
  assert.deepEqual(figures.map(({ name, data: [{ x, y }] }) => [name, x, y]), [["curves", [1, 2], [3, 1.5]]]);
});

Deno.test("learning curves have a panel only for what was recorded, and the panels fill the plot", async () => {
  const panelsOf = async (recorded) => {
    const result = madeUp({});
    result.history = result.history.map((epoch) => ({ ...epoch, ...recorded }));
    const [{ data, layout }] = (await buildReport([result])).figures;
    assert.equal(data.filter(({ showlegend }) => showlegend).length, 1);
    const panels = ["", "2", "3"].filter((n) => layout[`yaxis${n}`]);
    assert.equal(data.length, panels.length);
    assert.deepEqual([layout.yaxis.domain[1], layout[`yaxis${panels.at(-1)}`].domain[0]], [1, 0]);
    return panels.map((n) => layout[`yaxis${n}`]).map(({ title, type = "linear" }) =>
      `${title.text.split(" ")[0]} ${type}`
    );
  };
  assert.deepEqual(await panelsOf({ kl: 0.1 }), ["Validation linear", "Training log", "KL linear"]);
  assert.deepEqual(await panelsOf({ kl: null }), ["Validation linear", "Training log"]);
  assert.deepEqual(await panelsOf({ kl: 0.1, validation: null }), ["Training log", "KL linear"]);
});

Deno.test("the ablation plot has a row for each pair of arms that was run, and a point for each network", async () => {
  const scr = madeUp({ arm: "scr" }, { right: ({ i, network }) => i < (network === "source" ? 70 : 75) });
  const [plain, equal] = [madeUp({ arm: "plain" }, upTo(50)), madeUp({ arm: "equal-steps" }, upTo(60))];
  const plotOf = async (results) =>
    (await buildReport(results)).figures.find(({ name }) => name === "ablation");
  assert.equal(await plotOf([scr, plain]), undefined);

  const { data: [source, subnetwork], layout } = await plotOf([scr, plain, equal]);
  assert.deepEqual(
    layout.annotations.map(({ text }) => text.split("<br>")[1]),
    ["scr − plain, 1 seed", "scr − equal-steps, 1 seed", "equal-steps − plain, 1 seed"],
  );
  assert.deepEqual([source.x, source.y.map(Math.round)], [[20, 10, 10], [0, 1, 2]]);
  assert.deepEqual([subnetwork.x, subnetwork.y.map(Math.round)], [[25, 15], [0, 1]]);
  // Agresti and Min, for 20 of 100 problems won and none lost: 19.608 ± 7.941.
  assert.deepEqual([source.error_x.arrayminus[0], source.error_x.array[0]].map((x) => x.toFixed(1)), [
    "8.3",
    "7.5",
  ]);
});

Deno.test("a slash in a set-up does not cut its plot's name short", async () => {
  const { figures } = await buildReport([madeUp({}), madeUp({ baseline: "multi-ed" })]);
  assert.deepEqual(figures.map(({ name }) => name).sort(), [
    "curves-tiny-bundled-4-epochs",
    "curves-tiny-multi-e-d-bundled-4-epochs",
  ]);
});
