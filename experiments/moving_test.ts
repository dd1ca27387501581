// A project's folder moves whole, and what leaves it names no folder.
import assert from "node:assert/strict";
import { cpSync, readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { fromStored } from "../lib/config/places.ts";
import { fixture } from "../lib/model/encoders/pretrained/testdata/fixtures.ts";
import { Caller } from "./testdata/caller.ts";

const words = (line) => line.split(" ");
const sums = (count, first) =>
  ["text,equation", ...Array.from({ length: count }, (_, i) => `${first + i} + 3 = ?,${first + i}+3`)].join(
    "\n",
  );

Deno.test("after its project is renamed, a run is found, scored, compared, resumed and shared", async () => {
  using caller = new Caller();
  cpSync(fixture("roberta"), caller.path("private/encoder"), { recursive: true });
  Deno.writeTextFileSync(caller.path("private/sums.csv"), sums(30, 5));
  Deno.writeTextFileSync(caller.path("private/exam.csv"), sums(6, 100));
  Deno.writeTextFileSync(caller.path("private/idea.ts"), 'export default { name: "mine", afterStep() {} };');
  const train = words(
    "train --preset smoke --epochs 1 --dataset private/sums.csv --test private/exam.csv " +
      "--encoder private/encoder --set adapterRank=2 --idea private/idea.ts",
  );
  const before = await caller.json(train), run = join("results", "runs", basename(before.folder));
  const oldName = basename(caller.folder);
  Deno.renameSync(caller.folder, caller.folder = `${caller.folder} renamed`);

  const again = await caller.run(train);
  assert.match(again.stderr, /already holds this run/);
  const scored = await caller.json(["eval", "--run", run, "--predictions", "own.csv"]);
  assert.deepEqual([scored.problems, scored.source], [6, before.source]);
  assert.equal((await caller.json(["compare", run, "own.csv"])).difference, 0);
  Deno.removeSync(caller.path(join(run, "record.json")));
  assert.deepEqual(
    (await caller.json(["train", "--config", join(run, "config.json")])).source,
    before.source,
  );

  await caller.json(words("export --out shared --with-runs"));
  Deno.mkdirSync(caller.path("shared/model"));
  Deno.writeTextFileSync(caller.path("shared/model/checkpoint.safetensors.0123abcd.partial"), "half");
  await caller.json(["export-model", "--run", run, "--out", "shared/model"]);
  const telling = readdirSync(caller.path("shared"), { recursive: true, withFileTypes: true }).filter(
    (file) => {
      const text = file.isFile() ? Deno.readTextFileSync(join(file.parentPath, file.name)) : "";
      return text.includes(oldName) || text.includes("private/") || file.name.endsWith(".partial");
    },
  );
  assert.deepEqual(telling.map(({ name }) => name), []);
  Deno.removeSync(caller.path("private"), { recursive: true });
  await caller.json(["solve", "--run", "shared/model", "12 + 3 = ?"]);
});

Deno.test("an absolute path of the first release leads into the renamed project, and never to a mere namesake", () => {
  using caller = new Caller();
  Deno.mkdirSync(caller.path("new/results/run"), { recursive: true });
  Deno.mkdirSync(caller.path("new/data"));
  for (const name of ["new/data/a.csv", "new/a.csv", "new/b.csv"]) {
    Deno.writeTextFileSync(caller.path(name), "");
  }
  const stored = { dataset: caller.path("old/data/a.csv"), test: caller.path("new/data/b.csv") };
  assert.deepEqual(fromStored(stored, caller.path("new/results/run")), {
    dataset: caller.path("new/data/a.csv"),
    test: stored.test,
  });
});
