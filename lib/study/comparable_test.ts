import assert from "node:assert/strict";
import { comparable } from "./comparable.ts";

const run = (encoderRevision, encoderWeights = null) => ({
  record: { config: { encoder: "lab/base", encoderWeights }, encoderRevision, data: { fingerprint: "f" } },
  predictions: {},
});
const versionsOf = (...runs) => comparable(runs).map(({ record }) => record.config.encoderWeights);

Deno.test("a later run of an encoder does not part its earlier runs, of which one names no commit", () => {
  assert.deepEqual(versionsOf(run(), run("a")), [null, null]);
  assert.deepEqual(versionsOf(run(), run("a"), run("a", "a")), ["a", "a", "a"]);
  assert.deepEqual(versionsOf(run(), run("a"), run("b", "b")), [null, null, "b"]);
  assert.deepEqual(versionsOf(run(), run("a", "a")), [null, "a"]);
});
