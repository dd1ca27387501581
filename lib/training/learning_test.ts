import assert from "node:assert/strict";
import { scratch } from "./testdata/runs.ts";
import { train } from "./train.ts";

Deno.test("the tiny preset learns to solve the bundled test problems", async () => {
  using folder = scratch();
  const { source, subnetwork } =
    (await train({ preset: "tiny" }, { out: folder.at("run") })).record.scores.test;
  // It scores about 90. The margin allows for another processor's rounding.
  for (const { answerAccuracy } of [source, subnetwork]) {
    assert.ok(answerAccuracy >= 80, `${answerAccuracy}%`);
  }
});
