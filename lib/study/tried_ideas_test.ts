import assert from "node:assert/strict";
import { resultsOf, studiesOf } from "./studies.ts";
import { madeUp } from "./testdata/made_up.ts";
import { ideasIn } from "./tried_ideas.ts";

Deno.test("ideas with options share a study with the run without them, and each value has a row", () => {
  const dropping = (weight) => ({ idea: "r-drop", "idea.weight": weight, "idea.fixed": 1 });
  const taught = (path, seed) => ({
    idea: "taught",
    "idea.teacher": path,
    "idea.teacher.weights": "ab12",
    seed,
  });
  const plan = [{}, dropping(1), dropping(2), taught("/a/teacher", 1), taught("/moved/teacher", 2)];
  const [study, ...others] = studiesOf(plan.map((settings) => madeUp(settings, { problems: 2 })));
  assert.deepEqual([others, study.changes, resultsOf(study, study.base).length], [[], [], 1]);
  assert.deepEqual(ideasIn(study).map(({ name, config }) => [name, resultsOf(study, config).length]).sort(), [
    ["With the idea “r-drop” (weight 1)", 1],
    ["With the idea “r-drop” (weight 2)", 1],
    ["With the idea “taught”", 2],
  ]);
});
