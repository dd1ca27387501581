import assert from "node:assert/strict";
import { loadDataset } from "../lib/data/datasets.ts";
import { contentOf } from "../lib/data/splits.ts";
import { scratchFolder } from "../lib/support/testdata/scratch.ts";

async function data(...args: string[]) {
  const command = ["run", "-A", `${import.meta.dirname}/scr.ts`, "data", ...args, "--json"];
  const { success, stdout, stderr } = await new Deno.Command(Deno.execPath(), { args: command }).output();
  const [output, warnings] = [stdout, stderr].map((bytes) => new TextDecoder().decode(bytes));
  assert.ok(success, warnings);
  return { report: JSON.parse(output), warnings };
}

Deno.test("the export of a named dataset trains and tests on the same problems", async () => {
  using folder = scratchFolder();
  const { report } = await data("bundled", "--export", folder.path("copy.jsonl"));
  assert.deepEqual(report.splits, { train: 3840, validation: 320, test: 640, balanced: 480 });
  const [named, copy] = await Promise.all(
    ["bundled", folder.path("copy.jsonl")].map((dataset) => loadDataset({ dataset })),
  );
  assert.equal(contentOf(copy.fingerprint), named.fingerprint);
});

Deno.test("test problems that are in the training split are counted and warned of", async () => {
  using folder = scratchFolder();
  const rows = [
    "Add 3 and 4.,3+4,train",
    "Add 5 and 6.,5+6,train",
    "Add 7 and 8.,7+8,dev",
    "add 3 and 4 !,3+4,test",
    "Add 4 and 3.,4+3,test",
  ];
  await Deno.writeTextFile(folder.path("f.csv"), ["text,equation,split", ...rows].join("\n"));
  const { report, warnings } = await data(folder.path("f.csv"));
  assert.deepEqual(report.overlap, [
    { split: "validation", problems: 0, share: 0, ids: [] },
    { split: "test", problems: 1, share: 0.5, ids: ["4"] },
  ]);
  assert.match(warnings, /50.0% of the test problems are in the training split/);
});
