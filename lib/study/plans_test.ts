import assert from "node:assert/strict";
import { resolveConfig } from "../config/settings.ts";
import { planAblation, planCrossValidation, planSweep, planTables, withSeeds } from "./plans.ts";
import { describeVariation } from "./variations.ts";

const variations = (plan) => [...new Set(plan.map((settings) => describeVariation(resolveConfig(settings))))];
const tiny = { preset: "tiny", dataset: "bundled" };

Deno.test("the four tables share their runs, and only Math23k brings Ape210k in", () => {
  assert.equal(variations(planTables(tiny)).length, 7 + 2 + 2 + 4 + 5);
  assert.deepEqual(variations(planTables(tiny, [3])), ["scr", "plain"]);
  assert(planTables(tiny).every(({ dataset }) => dataset === "bundled"));
  const ape = planTables({ preset: "paper" }, [2]).filter(({ dataset }) => dataset === "ape210k");
  assert.deepEqual(ape.map(({ epochs, maxTokens }) => [epochs, maxTokens]), [[50, 150]]);
});

Deno.test("sweeps use the paper's grids, and sweep SCR where the preset has one network", () => {
  assert.deepEqual(planSweep(tiny, "alpha").map(({ alpha }) => alpha), [0.0005, 0.005, 0.05]);
  assert.deepEqual(planSweep(tiny, "pruningRate").map(({ pruningRate }) => pruningRate), [
    0.1,
    0.2,
    0.3,
    0.4,
    0.5,
  ]);
  assert.deepEqual(variations(planSweep({ preset: "gts" }, "alpha", [0.1])), ["scr, alpha 0.1"]);
});

Deno.test("the arms follow a chosen α and pruning rate, where they have one", () => {
  const arms = ["scr", "without-pruning", "without-mutual-learning", "plain"];
  const plan = planAblation({ ...tiny, alpha: 0.01, pruningRate: 0.4 }, arms);
  assert.deepEqual(plan.map(({ alpha, pruningRate }) => [alpha, pruningRate]), [[0.01, 0.4], [0.01, 0], [
    0,
    0.4,
  ], [0, 0]]);
});

Deno.test("one seed of everything comes before the next", () => {
  const plan = withSeeds(planAblation(tiny, ["scr", "plain"]), [4, 9]);
  assert.deepEqual(plan.map(({ seed, variant }) => `${seed} ${variant}`), [
    "4 shared",
    "4 single",
    "9 shared",
    "9 single",
  ]);
});

Deno.test("a plan that cannot be made says why", () => {
  assert.throws(() => planAblation(tiny, ["plian"]), /Did you mean "plain"/);
  assert.throws(() => planTables(tiny, [7]), /no Table 7/);
  assert.throws(() => planCrossValidation({ ...tiny, dataset: "svamp" }), /svamp has no folds/);
});
