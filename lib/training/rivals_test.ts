// The example ideas that are SCR's rivals, against PyTorch (testdata/pytorch/rivals.py) and against plain arithmetic.
import assert from "node:assert/strict";
import { fileURLToPath } from "node:url";
import * as tf from "@tensorflow/tfjs";
import { Learner } from "../method/learner.ts";
import { Networks } from "../method/networks.ts";
import { trainStep } from "../method/step.ts";
import { decoderOf, readExample } from "../model/model.ts";
import { loadSolver } from "../solving/solver.ts";
import { startBackend } from "../tensor/backend.ts";
import { openSafetensors } from "../tensor/files/safetensors.ts";
import { kernels, provideKernels } from "../tensor/kernels.ts";
import { unrecorded } from "../tensor/tape.ts";
import { put, upload } from "../tensor/tensors.ts";
import { assertClose } from "../tensor/testing.ts";
import { contextOf } from "./idea_context.ts";
import { loadIdea } from "./idea_file.ts";
import { configOf } from "./request.ts";
import { resultOf, scratch, stopAt, tensorsIn } from "./testdata/runs.ts";
import { train } from "./train.ts";

await startBackend();

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const fileOf = (name) => here(`../../experiments/ideas/${name}.ts`);
const SMOKE = { preset: "smoke", limit: 48, evalLimit: 8, maxNodes: 7 };
const sum = (values) => values.reduce((a, b) => a + b, 0);

/** Until it is disposed, each new seed of dropout takes the next of these masks: [tokens, problems, width] */
function withMasks(masks) {
  const own = kernels(), seeds = [];
  function dropout(x, { seed, keys }) {
    if (!seeds.includes(String(seed))) seeds.push(String(seed));
    const { data } = masks[seeds.indexOf(String(seed))];
    return unrecorded(() => x.mul(tf.tensor(data).reshape([-1, x.shape[1]]).gather([...keys])));
  }
  provideKernels(tf.getBackend(), { ...own, dropout });
  return { [Symbol.dispose]: () => provideKernels(tf.getBackend(), own) };
}

for (const name of ["r-drop", "label-smoothing", "mean-teacher"]) {
  Deno.test(`${name}: the loss and its gradient are PyTorch's, in one part and in several`, async () => {
    using file = await openSafetensors(here("testdata/pytorch/rivals.safetensors"));
    const { config: settings, vocabulary, constants, problems, rivals } = JSON.parse(file.metadata.case);
    const options = Object.entries(rivals[name].options).map(([key, value]) => [`idea.${key}`, value]);
    const config = await configOf(
      { preset: "smoke", ...settings, ...Object.fromEntries(options) },
      fileOf(name),
    );
    const encoder = { modelType: "recurrent", vocabulary, width: config.embeddingSize, layers: 1 };
    const model = { ...config, encoder, blocks: [], constants };
    const tree = (items, op = items.shift()) =>
      typeof op === "number" ? op : { op, left: tree(items), right: tree(items) };
    const examples = problems.map(({ tokens, values, prefix }) => {
      const problem = { quantities: values.map((value) => ({ value })), expression: tree(prefix) };
      const target = decoderOf(model).symbols.target(problem, constants);
      return { ...readExample(model, { encode: () => tokens }, problem), target, problem };
    });

    for (const microBatchSize of [null, 3]) {
      const gradients = new Map();
      const idea = {
        ...(await loadIdea(fileOf(name))).idea,
        afterLoss: (turn) =>
          turn.gradients.forEach((x, weight) => gradients.set(weight, x.dataSync().slice())),
      };
      using networks = new Networks(model, "single");
      using learner = new Learner(networks, { ...config, microBatchSize }, idea);
      for (const weight of Object.keys(networks.layout)) {
        put(networks.weights.source, weight, upload(await file.read(`student/${weight}`)));
        learner.ideaTensors.set(weight, upload(await file.read(`teacher/${weight}`)));
      }
      using _ = withMasks([await file.read("masks/0"), await file.read("masks/1")]);
      const context = contextOf({ trained: { config, networks }, learner, progress: {} }, 0, 0);
      const { source } = await trainStep(learner, examples, 0, { encoder: 0, decoder: 0 }, context);
      assertClose([source.loss], [rivals[name].loss], 1e-5, "the loss");
      for (const weight of Object.keys(networks.layout)) {
        assertClose(gradients.get(weight), (await file.read(`${name}/${weight}`)).data, 1e-5, weight);
      }
    }
  });
}

for (const name of ["ema", "mean-teacher"]) {
  Deno.test(`${name}: the run keeps and scores the moving average of its weights`, async () => {
    using dir = scratch();
    const { idea: rival } = await loadIdea(fileOf(name));
    const steps = [];
    const idea = {
      ...rival,
      afterStep(context) {
        steps.push(context.weights.get("encoder.word").dataSync().slice());
        return rival.afterStep(context);
      },
    };
    const settings = { ...SMOKE, limit: 32, "idea.decay": 0.6 };
    const { folder, record, history } = await train(settings, { out: dir.at(), idea });
    // The decays are 0, ½, 0.6 and 0.6.
    const shares = [0.18, 0.18, 0.24, 0.4];
    assert.equal(steps.length, shares.length);
    const average = steps[0].map((_, i) => sum(shares.map((share, step) => share * steps[step][i])));
    assertClose((await tensorsIn(folder))["source/encoder.word"].data, average, 1e-6);
    assert.ok(average.some((value, i) => Math.abs(value - steps[3][i]) > 1e-3));
    assert.equal(history.at(-1).validation.subnetwork, record.scores.validation.subnetwork.answerAccuracy);
  });
}

Deno.test("the scored weights are those that validation, the best epoch and the solver see", async () => {
  using dir = scratch();
  const idea = {
    name: "blank",
    scoredWeights: ({ trainable }) => new Map([...trainable()].map(([name, x]) => [name, tf.zerosLike(x)])),
  };
  const settings = { ...SMOKE, arm: "plain", selection: "validation", limit: 200, epochs: 3, evalLimit: 60 };
  const run = await train(settings, { out: dir.at(), idea });
  assert.ok(
    Object.values(await tensorsIn(run.folder)).every(({ data }) => data.every((value) => value === 0)),
  );
  assert.ok(run.history[2].loss < 0.8 * run.history[0].loss, "training goes on from its own weights");
  const scored = run.record.scores.validation.source.answerAccuracy;
  assert.deepEqual(run.history.map(({ validation }) => validation.source), [scored, scored, scored]);
  // With no weights, every symbol is as likely as any other.
  using solver = await loadSolver(run);
  const { source } = await solver.solve("Mia has 3 pens and buys 4.");
  const [symbols, nodes] = [
    5 + run.record.data.constants.length + 2,
    2 * source.expression.match(/[\d.]+/g).length - 1,
  ];
  assertClose([Math.log(source.probability)], [-nodes * Math.log(symbols)], 1e-5);
});

Deno.test("distillation: the loss is Hinton's, from a teacher with other words and constants", async () => {
  using dir = scratch();
  const rows = (count, row) => Array.from({ length: count }, (_, i) => row(20 + i));
  const days = rows(24, (n) => `A ship sails for ${n} weeks. How many days is that?,${n}*7`);
  const legs = rows(40, (n) => `A barn holds ${n} goats and how many legs?,${n}*4`);
  Deno.writeTextFileSync(dir.at("days.csv"), ["text,equation", ...days].join("\n"));
  Deno.writeTextFileSync(dir.at("both.csv"), ["text,equation", ...legs, ...days].join("\n"));
  const plain = { preset: "smoke", arm: "plain", dropout: 0, encoderDropout: 0 };
  const teacher = await train({ ...plain, dataset: dir.at("both.csv") }, { out: dir.at("teacher") });

  const oneStep = { ...plain, dataset: dir.at("days.csv"), epochs: 1, batchSize: 64 };
  async function firstPass(settings, out) {
    const seen = [];
    const idea = { name: "watch", loss: ({ logP }) => void seen.push(logP.arraySync()) };
    const { record } = await train(settings, { out: dir.at(out), idea });
    return [seen[0], record.data.constants];
  }
  const [student, own] = await firstPass(oneStep, "student");
  const [taught, theirs] = await firstPass({ ...oneStep, initFrom: teacher }, "copy");
  assert.deepEqual([own, theirs], [[7], [4, 7]]);

  // The symbols are + − × ÷ ^, the constants and the quantity, and each expression is × quantity 7.
  const [share, T, right] = [0.3, 3, [2, 6, 5]];
  const softened = (logs) => logs.map((x) => Math.exp(x / T) / sum(logs.map((y) => Math.exp(y / T))));
  const losses = student.map((logP, decision) => {
    const [p, q] = [softened(logP), softened(taught[decision].toSpliced(5, 1))];
    return (1 - share) * -logP[right[decision % 3]] +
      share * T * T * sum(q.map((x, k) => x * Math.log(x / p[k])));
  });
  const options = { "idea.teacher": teacher, "idea.share": share, "idea.temperature": T, microBatchSize: 7 };
  const { history } = await train({ ...oneStep, ...options }, {
    out: dir.at("run"),
    idea: fileOf("distillation"),
  });
  assertClose(history[0].batchLosses, [sum(losses) / losses.length], 1e-4);
});

Deno.test("distillation: a student that starts as its teacher agrees with it, whatever the decoder", async () => {
  using dir = scratch();
  const settings = { ...SMOKE, arm: "plain", decoder: "deductive", epochs: 1, dropout: 0, encoderDropout: 0 };
  const { folder } = await train(settings, { out: dir.at("teacher") });
  const taught = { ...settings, ideaFile: fileOf("distillation"), "idea.teacher": folder };
  const klOf = async (more, out) =>
    (await train({ ...taught, ...more }, { out: dir.at(out) })).history[0].logged.KL;
  assert.ok(Math.abs(await klOf({ initFrom: folder, learningRate: 1e-12 }, "copy")) < 1e-5);
  assert.ok(await klOf({ seed: 2 }, "other") > 1e-3);
  await assert.rejects(
    klOf({ decoder: "tree" }, "tree"),
    /has the decoder deductive.*Give both the same decoder/,
  );
});

Deno.test("each rival uses only the public API, leaks no tensor, and resumes to the same result", async () => {
  using dir = scratch();
  const { folder: teacher } = await train({ ...SMOKE, epochs: 1 }, { out: dir.at("teacher") });
  for (const name of ["r-drop", "label-smoothing", "ema", "mean-teacher", "distillation"]) {
    assert.deepEqual(Deno.readTextFileSync(fileOf(name)).match(/from "[^"]*"/g), ['from "../../lib/mod.ts"']);
    const settings = {
      ...SMOKE,
      limit: 32,
      ideaFile: fileOf(name),
      ...name === "distillation" && { "idea.teacher": teacher },
    };
    const before = tf.memory().numTensors;
    const whole = await train(settings, { out: dir.at(name) });
    await stopAt(settings, dir.at(`${name} stopped`), ({ done }) => done === 3);
    const resumed = await train(settings, { out: dir.at(`${name} stopped`) });
    assert.deepEqual(await resultOf(resumed), await resultOf(whole), name);
    assert.equal(tf.memory().numTensors, before, name);
  }
});
