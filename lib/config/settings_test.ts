import assert from "node:assert/strict";
import { PRESET_NAMES } from "./config.ts";
import { decisiveSettings, LATER_SETTINGS, runName } from "./identity.ts";
import { ratesAt } from "../training/schedule.ts";
import { readSettings, resolveConfig } from "./settings.ts";

Deno.test("every preset is valid, and resolving twice changes nothing", () => {
  for (const preset of PRESET_NAMES) {
    const config = resolveConfig({ preset });
    assert.deepEqual([config.preset, resolveConfig(config)], [preset, config]);
  }
});

Deno.test("an arm overrides the preset, and a setting overrides the arm", () => {
  const { variant, pruningRate, alpha } = resolveConfig({
    preset: "gts",
    arm: "scr",
    alpha: 0.05,
    seed: undefined,
  });
  assert.deepEqual([variant, pruningRate, alpha], ["shared", 0.2, 0.05]);
  assert.equal(resolveConfig({ preset: "cpu", variant: "single" }).alpha, 0);
});

Deno.test("the threshold follows the encoder, and the paper's preset follows the dataset", () => {
  assert.equal(resolveConfig({ preset: "cpu", encoder: "FacebookAI/roberta-base" }).threshold, "global");
  assert.equal(resolveConfig({ preset: "paper", encoder: "recurrent" }).threshold, "per-matrix");
  const { epochs, maxTokens } = resolveConfig({ preset: "paper", dataset: "ape210k" });
  assert.deepEqual([epochs, maxTokens], [50, 150]);
});

Deno.test("a mistake is named, with a suggestion where there is one", () => {
  for (
    const [settings, message] of [
      [{ epocs: 3 }, /Unknown setting "epocs"\. Did you mean "epochs"\?/],
      [{ learning_rate: 1 }, /Did you mean "learningRate"/],
      [{ columns: { txet: "q" } }, /"columns.txet"\. Did you mean "text"/],
      [{ preset: "tinny" }, /Did you mean "tiny"/],
      [{ arm: "palin" }, /Did you mean "plain"/],
      [{ schedule: "linaer" }, /Did you mean "linear"/],
      [{ pruningRate: 20 }, /"pruningRate" cannot be 20/],
      [{ epochs: "3" }, /"epochs" cannot be "3"/],
      [{ alpha: NaN }, /"alpha" cannot be NaN/],
      [{ preset: "cpu", encoderLayers: 2 }, /"encoderLayers" has no effect/],
      [{ arm: "plain", alpha: 0.1 }, /no peer/],
      [{ arm: "without-pruning", pruningRate: 0.1 }, /prunes nothing/],
    ]
  ) assert.throws(() => resolveConfig(settings), { name: "InputError", message });
});

Deno.test("a settings file may have a byte order mark, but not a newer version", async () => {
  const path = await Deno.makeTempFile();
  const read = (text) => Deno.writeTextFile(path, text).then(() => readSettings(path));
  assert.deepEqual(await read('\ufeff{"version": 1, "epochs": 3}\r\n'), { epochs: 3 });
  await assert.rejects(read('{"version": 2}'), /newer version|Update the kit/);
  await assert.rejects(read("[1]"), /one JSON object/);
  await assert.rejects(read("epochs: 3"), /Could not read the settings/);
  await Deno.remove(path);
});

Deno.test("a run's name covers every setting that can change its result, and no other", () => {
  const config = resolveConfig({ preset: "smoke" }), name = runName(config, "data");
  const covered = [...decisiveSettings(config).map(([key]) => key), ...Object.keys(LATER_SETTINGS)];
  assert.deepEqual(Object.keys(config).filter((key) => !covered.includes(key)), [
    "dataset",
    "columns",
    "microBatchSize",
  ]);
  // The data's fingerprint, initWeights and ideaSource stand for these, so their files can move.
  const places = ["extraDatasets", "validation", "test", "initFrom", "ideaFile"];
  for (const key of covered) {
    assert.equal(runName({ ...config, [key]: "other" }, "data") === name, places.includes(key), key);
  }
  assert.notEqual(runName(config, "other data"), name);
  assert.equal(runName({ ...config, dataset: "moved.csv", microBatchSize: 2 }, "data"), name);
});

Deno.test("the rate warms up for at most 5% of the run, then decays by its schedule", () => {
  const rates = (settings, numbers) => {
    const config = resolveConfig({ preset: "cpu", epochs: 12, learningRate: 1, warmup: 2000, ...settings });
    return numbers.map((number) => ratesAt(config, number, 10).decoder);
  };
  assert.deepEqual(rates({ schedule: "linear" }, [0, 2, 5, 6, 63, 119]), [1 / 6, 0.5, 1, 1, 0.5, 1 / 114]);
  assert.deepEqual(rates({ schedule: "step", warmup: 2 }, [0, 1, 39, 40, 119]), [0.5, 1, 1, 0.1, 0.1]);
  assert.deepEqual(rates({ schedule: "halving", warmup: 0 }, [0, 29, 30, 60, 119]), [1, 1, 0.5, 0.25, 0.125]);
});
