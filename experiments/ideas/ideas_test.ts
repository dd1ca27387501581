// An idea's options, through the commands.
import assert from "node:assert/strict";
import { fileURLToPath } from "node:url";
import { readRun } from "../../lib/store/folder.ts";
import { Caller } from "../testdata/caller.ts";

const words = (line) => line.split(" ");
const idea = (name) => ["--idea", fileURLToPath(new URL(`./${name}.ts`, import.meta.url))];
const SMOKE = words("--preset smoke --arm plain --epochs 1 --limit 16 --eval-limit 8");

Deno.test("a sweep varies an idea's options, and a stored run's go to no other idea", async () => {
  using caller = new Caller();
  const configOf = async (folder) => (await readRun(folder)).record.config;
  await caller.json([
    "train",
    ...SMOKE,
    ...idea("r-drop"),
    ...words("--set idea.weight=5 --out project/teacher"),
  ]);
  await caller.json([
    "train",
    ...words("--config project/teacher/config.json --out other"),
    ...idea("mean-teacher"),
  ]);
  const weights = await Array.fromAsync(
    ["project/teacher", "other"],
    async (run) => (await configOf(caller.path(run)))["idea.weight"],
  );
  assert.deepEqual(weights, [5, 1]);

  const sweep = (project) =>
    caller.json([
      "sweep",
      ...SMOKE,
      ...idea("distillation"),
      ...words(`--set idea.teacher=${project}/teacher --grid idea.share=0.2,0.8 --out ${project}/results`),
    ]);
  const { runs } = await sweep("project");
  assert.deepEqual(
    await Array.fromAsync(runs, async ({ folder }) => (await configOf(folder))["idea.share"]),
    [0.2, 0.8],
  );
  Deno.renameSync(caller.path("project"), caller.path("moved"));
  const moved = (await sweep("moved")).runs;
  assert.deepEqual(moved.map(({ name }) => name), runs.map(({ name }) => name));
  assert.equal(
    (await configOf(moved[0].folder))["idea.teacher"],
    Deno.realPathSync(caller.path("moved/teacher")),
  );
});
