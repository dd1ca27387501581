import assert from "node:assert/strict";
import { format } from "node:util";
import { planDisplay } from "./progress.ts";

/** The lines that a plan of one run prints for `steps`, each a second on the clock and an event. */
function linesFor(steps) {
  const run = { name: "one", label: "scr, seed 1", status: "new", config: { preset: "smoke", epochs: 1 } };
  const [{ error }, { now }, lines] = [console, performance, []];
  const display = planDisplay();
  console.error = (...parts) => lines.push(format(...parts));
  try {
    display({ kind: "schedule", schedule: { runs: [run], seconds: 1, measured: false } });
    for (const [second, event] of steps) {
      performance.now = () => second * 1000;
      display({ kind: "training", run, event });
    }
  } finally {
    [console.error, performance.now] = [error, now];
  }
  return lines.slice(1);
}

Deno.test("a plan says when a slow run is being scored and probed, and is quiet about a quick one", () => {
  const steps = (pace) =>
    [
      { kind: "start", done: 0 },
      { kind: "status", message: "Scoring the test split" },
      { kind: "status", message: "Probing the train split" },
    ].map((event, i) => [i * pace, event]);
  assert.deepEqual(linesFor(steps(1)), ["[1/1] scr, seed 1: training (one)"]);
  assert.deepEqual(linesFor(steps(60)), [
    "[1/1] scr, seed 1: training (one)",
    "[1/1] scr, seed 1: Scoring the test split",
    "[1/1] scr, seed 1: Probing the train split",
  ]);
});
