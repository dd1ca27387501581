import assert from "node:assert/strict";
import { Random } from "../../support/random.ts";
import { calibrationOf } from "./calibration.ts";

const marked = (pairs) => pairs.map(([probability, correct]) => ({ probability, correct }));

Deno.test("the calibration error and the risk–coverage curve are those worked out by hand", () => {
  const found = calibrationOf(marked([[0.25, true], [1, true], [0.95, false], [0.95, true], [0.25, false]]));
  // The top bin promises 2.9 right answers and has 2. The other promises 0.5 and has 1.
  assert.ok(Math.abs(found.error - 100 * (0.9 + 0.5) / 5) < 1e-9);
  assert.ok(Math.abs(found.meanProbability - 68) < 1e-9);
  assert.deepEqual(found.riskCoverage, [
    { coverage: 20, risk: 0, probability: 1 },
    { coverage: 60, risk: 100 / 3, probability: 0.95 },
    { coverage: 100, risk: 40, probability: 0.25 },
  ]);
});

Deno.test("a system that is right as often as it says is calibrated, and one that is half as often is not", () => {
  const random = new Random("calibration");
  const system = (share) =>
    Array.from({ length: 20_000 }, () => random.uniform()).map((p) => [p, random.uniform() < share * p]);
  const [honest, boastful] = [1, 0.5].map((share) => calibrationOf(marked(system(share))));
  assert.ok(honest.error < 1.5 && Math.abs(boastful.error - 25) < 1.5);
  assert.deepEqual(
    honest.riskCoverage.map(({ coverage }) => coverage),
    [...Array(20).keys()].map((i) => 5 * i + 5),
  );
  // The surer half has probabilities from 0.5 to 1.
  assert.ok(Math.abs(honest.riskCoverage[9].risk - 25) < 1.5);
});

Deno.test("there is no calibration without probabilities, or without answers to score against", () => {
  for (const pairs of [[], [[0.5, true], [null, true]], [[0.5, null]]]) {
    assert.equal(calibrationOf(marked(pairs)), null);
  }
});
