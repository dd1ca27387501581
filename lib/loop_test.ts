// From an idea to a table, through the public API alone.
import assert from "node:assert/strict";
import { fileURLToPath } from "node:url";
import * as kit from "./mod.ts";
import { fromCsv } from "./support/csv.ts";
import { scratch, tensorsIn } from "./training/testdata/runs.ts";

const { tf } = kit;
const SMOKE = { preset: "smoke", limit: 48, evalLimit: 16 };
const ideaFile = (name) => fileURLToPath(new URL(`../experiments/ideas/${name}.ts`, import.meta.url));

function ownProblems(count, first = 0) {
  const rows = Array.from({ length: count }, (_, i) => {
    const a = 50 + first + i;
    return i % 2
      ? `A zeppelin carries ${a} llamas. How many legs are aboard?,${a}*4,legs`
      : `A zeppelin flies for ${a} weeks. How many days is that?,${a}*7,days`;
  });
  return ["text,equation,topic", ...rows].join("\n");
}

Deno.test("a warm start, an idea, a grid, a comparison and an export follow one another", async () => {
  using dir = scratch();
  const parent = await kit.train(SMOKE, { out: dir.at("parent") });
  for (const [name, count, first] of [["train", 40, 0], ["valid", 10, 100], ["test", 12, 200]]) {
    await Deno.writeTextFile(dir.at(`${name}.csv`), ownProblems(count, first));
  }
  const own = {
    initFrom: parent.folder,
    dataset: dir.at("train.csv"),
    validation: dir.at("valid.csv"),
    test: dir.at("test.csv"),
  };
  const grid = { idea: [null, ideaFile("count-operators")] };
  const { sweep, runs } = await kit.runSweep({ ...own, selection: "validation" }, grid, {
    out: dir.at("out"),
    seeds: [1, 2],
  });
  assert.deepEqual(runs.map(({ status, config }) => [status, config.idea, config.seed]), [
    ["ok", null, 1],
    ["ok", "count-operators", 1],
    ["ok", null, 2],
    ["ok", "count-operators", 2],
  ]);
  const results = await kit.readResults(runs);
  const { record, history } = results[1];
  assert.deepEqual([record.parent, record.scores.test.problems, record.scores.validation.problems], [
    parent.record.name,
    12,
    10,
  ]);
  assert.ok(history[0].logged["count NLL"] > 0);

  await kit.exportReport(dir.at("out"));
  const lines = fromCsv(await Deno.readTextFile(dir.at("out", "sweeps", sweep.name, "sweep.csv")));
  assert.deepEqual(Object.keys(lines[0]), [
    "idea",
    "seed",
    "network",
    "split",
    "metric",
    "value",
    "ci_low",
    "ci_high",
  ]);
  const line = lines.find((l) =>
    `${Object.values(l).slice(0, 5)}` === "count-operators.ts,1,subnetwork,test,answerAccuracy"
  );
  assert.ok(Math.abs(line.value - record.scores.test.subnetwork.answerAccuracy) < 1e-3);
  assert.equal((await kit.buildReport(results, [sweep])).tables[0].blocks[0].rows.length, 2);

  const { problems, difference, slices } = await kit.compareRuns(runs[1], runs[0]);
  const scores = results.map((result) => result.record.scores.test.subnetwork.answerAccuracy);
  assert.ok(problems === 12 && Math.abs(difference - (scores[1] - scores[0])) < 1e-9);
  assert.deepEqual(
    slices.filter(({ tag }) => tag === "topic").map(({ value, problems }) => [value, problems]),
    [["days", 6], ["legs", 6]],
  );

  await kit.exportModel(runs[1], dir.at("pruned"));
  using whole = await kit.loadSolver(runs[1]), pruned = await kit.loadSolver(dir.at("pruned"));
  const text = "A zeppelin carries 9 llamas. How many legs are aboard?";
  const [before, after] = [await whole.solve(text), await pruned.solve(text)];
  assert.deepEqual([after.source, after.subnetwork, after.warnings.filter((w) => /never seen/.test(w))], [
    before.subnetwork,
    null,
    [],
  ]);
});

Deno.test("a warm start begins where its parent ended, with new rows for new words and constants", async () => {
  using dir = scratch();
  const parent = await kit.train(SMOKE, { out: dir.at("parent") });
  await Deno.writeTextFile(dir.at("own.csv"), ownProblems(60));
  const still = {
    initFrom: parent,
    dataset: dir.at("own.csv"),
    learningRate: 1e-12,
    weightDecay: 0,
    epochs: 1,
  };
  const child = await kit.train(still, { out: dir.at("child") });
  assert.deepEqual(
    child.record.data.constants.filter((c) => !parent.record.data.constants.includes(c)).sort(),
    [4, 7],
  );
  const [old, grown] = [await tensorsIn(parent.folder), await tensorsIn(child.folder)];
  const weights = Object.keys(old).filter((name) => name.startsWith("source/"));
  assert.ok(grown["source/encoder.word"].shape[0] > old["source/encoder.word"].shape[0]);
  assert.equal(grown["source/decoder.constant"].shape[0], child.record.data.constants.length);
  for (const name of weights) {
    assert.ok(old[name].data.every((value, i) => Math.abs(value - grown[name].data[i]) < 1e-6), name);
  }
  await assert.rejects(kit.train({ ...still, hiddenSize: 32 }), /a warm start keeps its model/);
});

Deno.test("the best epoch is the one kept, patience ends the run, and both survive a stop at every epoch", async () => {
  using dir = scratch();
  const settings = { ...SMOKE, epochs: 12, selection: "validation", patience: 2, learningRate: 0.05 };
  const whole = await kit.train(settings, { out: dir.at("whole") });
  const scores = whole.history.map(({ validation }) => validation.subnetwork);
  const best = scores.indexOf(Math.max(...scores)) + 1;
  assert.deepEqual([whole.record.selectedEpoch, scores.length], [best, best + 2]);
  assert.equal(whole.record.scores.validation.subnetwork.answerAccuracy, scores[best - 1]);

  let resumed;
  while (!resumed) {
    const controller = new AbortController();
    const onEvent = ({ kind }) => kind === "epoch" && controller.abort();
    resumed = await kit.train(settings, { out: dir.at("broken"), signal: controller.signal, onEvent })
      .catch((error) => assert.ok(error instanceof kit.Interrupted, error));
  }
  assert.deepEqual(await tensorsIn(resumed.folder), await tensorsIn(whole.folder));
});

Deno.test("an idea's hooks are awaited in order, and each reaches what it is given", async () => {
  using dir = scratch();
  const calls = [];
  const note = (name) => async ({ network = "" }) => {
    await new Promise((resolve) => setTimeout(resolve, 1));
    calls.push(`${name} ${network}`.trim());
  };
  let first;
  const idea = {
    name: "reach",
    ...Object.fromEntries(
      ["beforeEpoch", "beforeStep", "beforeLoss", "afterStep"].map((name) => [name, note(name)]),
    ),
    trainingProblems: (problems) => problems.slice(0, 5),
    mask: ({ prunable }) => new Map([[[...prunable.keys()][0], tf.zerosLike([...prunable.values()][0])]]),
    loss({ problems, spans, states, logProbability, log }) {
      assert.equal(states.shape[0], spans.at(-1).start + spans.at(-1).count);
      log("gold", logProbability(problems.map(({ expression }, problem) => ({ problem, expression }))).sum());
      return null;
    },
    async afterLoss(context) {
      await note("afterLoss")(context);
      first ??= context.weights.values().next().value.dataSync().slice();
      for (const [name, gradient] of context.gradients) context.gradients.set(name, tf.zerosLike(gradient));
    },
    afterEpoch({ weights }) {
      assert.deepEqual(weights.values().next().value.dataSync(), first, "with no gradient nothing moves");
    },
  };
  const settings = { ...SMOKE, epochs: 1, weightDecay: 0, dropout: 0, encoderDropout: 0 };
  const before = tf.memory().numTensors;
  const { record, history: [{ logged, nll }] } = await kit.train(settings, { out: dir.at(), idea });
  assert.equal(tf.memory().numTensors, before);
  assert.deepEqual(calls, [
    "beforeEpoch",
    "beforeStep",
    "beforeLoss subnetwork",
    "afterLoss subnetwork",
    "beforeLoss source",
    "afterLoss source",
    "afterStep",
  ]);
  assert.deepEqual([record.data.trained, Object.values(record.sparsity)], [5, [1]]);
  // The gold expressions' log-probability is the loop's own likelihood, summed over their nodes.
  const nodes = -logged.gold / ((nll.source + nll.subnetwork) / 2);
  assert.ok(nodes >= 15 && Math.abs(nodes - Math.round(nodes)) < 1e-3, String(nodes));
});

Deno.test("the example ideas import only the public API, and train with every decoder", async () => {
  using dir = scratch();
  for (
    const [name, decoder] of [["negative-samples", "tree"], ["negative-samples", "deductive"], [
      "negative-samples",
      "sequence",
    ], ["hard-problems", "tree"]]
  ) {
    const source = await Deno.readTextFile(ideaFile(name));
    assert.deepEqual(source.match(/from "[^"]*"/g), ['from "../../lib/mod.ts"']);
    const { record, history } = await kit.train({ ...SMOKE, decoder, epochs: 1 }, {
      out: dir.at(name + decoder),
      idea: ideaFile(name),
    });
    assert.deepEqual([record.status, record.config.idea], ["ok", name]);
    assert.ok(Object.values(history[0].logged).every((value) => value > 0));
  }
});
