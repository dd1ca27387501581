import assert from "node:assert/strict";
import { fileURLToPath } from "node:url";
import { DATASET_NAMES } from "../data/datasets.ts";
import { scratch } from "../training/testdata/runs.ts";
import { train } from "../training/train.ts";
import { exportModel } from "./export_model.ts";
import { DATASET_TERMS } from "./model_card.ts";

Deno.test("every named dataset has its terms", () => {
  assert.deepEqual([...DATASET_TERMS.keys()].sort(), DATASET_NAMES.toSorted());
});

Deno.test("the shipped English model's card has its record's scores, and ASDiv's licence", async () => {
  using dir = scratch();
  await exportModel(
    fileURLToPath(new URL("../../results/reference/model-en", import.meta.url)),
    dir.at("out"),
  );
  const card = await Deno.readTextFile(dir.at("out", "README.md"));
  assert.match(card, /\| svamp \| training \|.*CC BY-NC 4\.0/);
  assert.match(card, /\| validation \| 634 \| 91\.5 \[/);
});

Deno.test("a card names a user's file without its folder, and an edited card is kept", async () => {
  using dir = scratch();
  const rows = Array.from(
    { length: 20 },
    (_, i) => `Mia has ${9 + i} pens and loses 3. How many now?,${9 + i}-3`,
  );
  const dataset = dir.at("a|<b>.csv"), path = dir.at("out", "README.md");
  await Deno.writeTextFile(dataset, ["text,equation", ...rows].join("\n"));
  const run = await train({ preset: "smoke", dataset, epochs: 1 }, { out: dir.at("run") });
  assert.ok((await exportModel(run, dir.at("out"))).includes(path));
  const card = await Deno.readTextFile(path);
  assert.ok(card.includes("| a\\|\\<b\\>.csv | training |") && !card.includes(dir.at()));

  const warnings = [];
  await Deno.writeTextFile(path, "Mine");
  await exportModel(run, dir.at("out"), { onWarning: (message) => warnings.push(message) });
  assert.equal(await Deno.readTextFile(path), "Mine");
  assert.match(warnings.join(), /has been edited/);
});
