import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { runName } from "../config/identity.ts";
import { withoutPaths } from "../config/places.ts";
import { readSettings } from "../config/settings.ts";
import * as kit from "../mod.ts";
import { openModel } from "../store/locate.ts";
import { layOutSweep } from "../study/running/run_sweep.ts";
import { configOf } from "./request.ts";
import { scratch } from "./testdata/runs.ts";

const { z } = kit;
const fileOf = (name) => fileURLToPath(new URL(`../../experiments/ideas/${name}.ts`, import.meta.url));
const SMOKE = { preset: "smoke", limit: 16, evalLimit: 8, maxNodes: 7, epochs: 1, arm: "plain" };
const optionsIn = (config) =>
  Object.fromEntries(Object.entries(config).filter(([key]) => key.startsWith("idea.")));
const loss = () => null;
const mine = (
  options = { weight: z.number().min(0).default(1), kind: z.enum(["soft", "hard"]).default("soft") },
) => ({
  name: "mine",
  options,
  loss,
});

Deno.test("an option has its default, and its value is part of the run's name", async () => {
  const configs = await Array.fromAsync(
    [{}, { "idea.weight": 1 }, { "idea.weight": 2 }],
    (own) => configOf(own, mine()),
  );
  assert.deepEqual(optionsIn(configs[0]), { "idea.weight": 1, "idea.kind": "soft" });
  const [usual, same, other] = configs.map((config) => runName(config, ""));
  assert.deepEqual([usual === same, usual === other], [true, false]);
});

Deno.test("an option that is unknown, ill-typed, ill-declared or without an idea is refused", async () => {
  for (
    const [settings, idea, message] of [
      [
        { "idea.wieght": 1 },
        mine(),
        /"idea.wieght" is no option of the idea "mine". Did you mean "idea.weight"/,
      ],
      [{ "idea.weight.weights": "a" }, mine(), /is no option/],
      [{ "idea.weight": "much" }, mine(), /"idea.weight" cannot be "much"/],
      [{ "idea.weight": -1 }, mine(), /cannot be -1/],
      [{ "idea.kind": "sotf" }, mine(), /Did you mean "soft"/],
      [{ "idea.weight": 1 }, undefined, /there is no idea/],
      [{ ...kit.resolveConfig(), "idea.weight": 1 }, undefined, /there is no idea/],
      [{ "idea.weight": 1 }, mine({ weight: 1 }), /declares each in `options`, as a zod schema/],
      [{}, mine({ weight: 1, other: z.number() }), /"weight" must be a zod schema/],
      [{}, mine({ weight: z.number().optional() }), /use .nullable\(\).default\(null\)/],
      [{}, mine({ weight: z.number().default(1).transform((x) => 2 * x) }), /no transform/],
      [{}, fileOf("distillation"), /"idea.teacher" needs a value.*The folder of the run/],
      [{ "idea.teacher": "nowhere" }, fileOf("distillation"), /There is no run at nowhere/],
      [{ dropout: 0, encoderDropout: 0 }, fileOf("r-drop"), /its two passes are the same/],
      [{ arm: "without-pruning" }, fileOf("ema"), /reports a second network/],
    ]
  ) await assert.rejects(configOf(settings, idea), { name: "InputError", message }, String(message));
});

Deno.test("a slip in a hook gets a message that names it", async () => {
  using dir = scratch();
  const slips = [
    [{ loss: ({ options }) => options.wieght }, /Did you mean "idea.weight"/],
    [{ loss: ({ forward }) => forward({ droput: false }) }, /Did you mean "dropout"/],
    [
      { loss: ({ forward, logP }) => forward({ weights: { "encoder.wrd": logP } }) },
      /Did you mean "encoder.word"/,
    ],
    [{ loss: ({ mean, logP }) => mean(logP) }, /must give mean a tensor of shape/],
    [{ loss: ({ logPOf }) => logPOf("weight") }, /no option of the type storedRun/],
    [{ afterStep: ({ tensors }) => void tensors.set("count", 1) }, /float32 tensor/],
    [{ scoredWeights: () => ({ "encoder.word": kit.tf.zeros([1]) }) }, /of that weight's shape/],
  ];
  for (const [i, [hooks, message]] of slips.entries()) {
    const idea = { ...mine(), ...hooks };
    await assert.rejects(kit.train(SMOKE, { out: dir.at(`${i}`), idea }), { name: "InputError", message });
  }
});

Deno.test("an idea may keep a member called options that holds no schemas", async () => {
  using dir = scratch();
  const idea = {
    name: "plain members",
    options: { weight: 3 },
    afterStep({ log }) {
      log("weight", this.options.weight);
    },
  };
  const { history, record } = await kit.train(SMOKE, { out: dir.at(), idea });
  assert.deepEqual([history[0].logged, optionsIn(record.config)], [{ weight: 3 }, {}]);
});

Deno.test("a run's options stay with its idea", async () => {
  const stored = await configOf({ "idea.weight": 5 }, fileOf("r-drop"));
  assert.deepEqual(optionsIn(await configOf(stored)), { "idea.weight": 5 });
  assert.deepEqual(optionsIn(await configOf(stored, fileOf("ema"))), { "idea.decay": 0.99 });
  await assert.rejects(configOf(stored, mine()), /idea.weight cannot pass to "mine"/);

  using dir = scratch();
  const grid = { idea: [null, fileOf("r-drop"), fileOf("mean-teacher")] },
    base = { ...stored, dataset: "bundled" };
  for (const plan of [kit.planGrid(base, grid), (await layOutSweep(base, grid, { out: dir.at() })).plan]) {
    const configs = await Array.fromAsync(plan, (settings) => configOf(settings));
    assert.deepEqual(configs.map((config) => config["idea.weight"]), [undefined, 5, 1]);
  }
});

Deno.test("a grid gives an option to the ideas that have it", async () => {
  using dir = scratch();
  const out = dir.at(), idea = [null, fileOf("r-drop"), fileOf("ema")];
  const { sweep } = await layOutSweep({ ...SMOKE, "idea.decay": 0.5 }, { idea, "idea.weight": [1, 2] }, {
    out,
  });
  const names = sweep.points.map(({ runs }) => runs[0]);
  assert.deepEqual(names.map((name) => names.indexOf(name)), [0, 0, 2, 3, 4, 4]);
  await assert.rejects(
    layOutSweep(SMOKE, { idea, "idea.decy": [0.5] }, { out }),
    /Did you mean "idea.decay"/,
  );
  await assert.rejects(layOutSweep(SMOKE, { "idea.decay": [0.5] }, { out }), /there is no idea/);

  const own = { ...mine(), afterStep: ({ options, log }) => log("weight", options.weight) };
  const { runs } = await kit.runSweep({ ...SMOKE, idea: "mine" }, { "idea.weight": [2, 3] }, {
    out,
    ideas: [own],
  });
  assert.deepEqual((await kit.readResults(runs)).map(({ history }) => history[0].logged.weight), [2, 3]);
});

Deno.test("a teacher is known by its weights: it may move or go, and another makes another run", async () => {
  using dir = scratch();
  const taught = (teacher) => ({ ...SMOKE, ideaFile: fileOf("distillation"), "idea.teacher": teacher });
  const nameOf = async (teacher) => runName(await configOf(taught(teacher)), "");
  await kit.train({ ...SMOKE, limit: 32 }, { out: dir.at("a") });
  await kit.train({ ...SMOKE, seed: 2 }, { out: dir.at("b") });
  cpSync(dir.at("a"), dir.at("copy"), { recursive: true });
  assert.equal(await nameOf(dir.at("copy")), await nameOf(dir.at("a")));
  assert.notEqual(await nameOf(dir.at("b")), await nameOf(dir.at("a")));

  const { record } = await kit.train(taught(dir.at("a")), { out: dir.at("student") });
  assert.equal(withoutPaths(record.config)["idea.teacher"], "a");
  using student = await openModel(dir.at("student")), teacher = await openModel(dir.at("a"));
  assert.ok(
    teacher.fingerprints.every((seen) => student.fingerprints.includes(seen)),
    "what the teacher saw counts",
  );
  const { sweep } = await layOutSweep(record.config, { "idea.teacher": [dir.at("copy"), dir.at("b")] }, {
    out: dir.at("out"),
  });
  assert.deepEqual(sweep.points.map(({ runs }) => runs[0] === record.name), [true, false]);

  const again = async () =>
    kit.train(await readSettings(dir.at("student", "config.json")), { out: dir.at("student") });
  Deno.removeSync(dir.at("a"), { recursive: true });
  assert.equal((await again()).record.name, record.name);
  Deno.renameSync(dir.at("b"), dir.at("a"));
  await assert.rejects(again(), /has changed since these settings were made/);
});

Deno.test("repeated and added problems leave the vocabulary and the constants as they are", async () => {
  using dir = scratch();
  const text = "Zebras graze for 3 fortnights. How many days?";
  const added = (problem) => ({
    ...problem,
    ...kit.readStatement(text),
    expression: kit.parseExpression("3*14"),
    answer: 42,
  });
  const idea = { name: "more", trainingProblems: (all) => [...all, ...all, ...all, ...all.map(added)] };
  const [without, more] = await Array.fromAsync([undefined, idea], async (idea, i) => {
    const { record } = await kit.train(SMOKE, { out: dir.at(`${i}`), idea });
    using trained = await openModel(dir.at(`${i}`));
    return {
      model: [trained.tokenizer.save(), record.data.constants, record.parameters],
      count: record.data.trained,
    };
  });
  assert.deepEqual(more, { model: without.model, count: 3 * without.count });
});
