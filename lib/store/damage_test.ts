import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { loadSolver } from "../solving/solver.ts";
import { probeRun } from "../study/probes/probe.ts";
import { readResults } from "../study/results.ts";
import { Random } from "../support/random.ts";
import { contentsOf, scratch } from "../training/testdata/runs.ts";
import { train } from "../training/train.ts";
import { readPredictions, readRun } from "./folder.ts";

const CORRUPTIONS = [
  (bytes, at, random) => bytes.with(at, bytes[at] ^ 1 << random.integer(0, 7)),
  (bytes, at) => bytes.slice(0, at),
  (bytes, at) => Uint8Array.from([...bytes.subarray(0, at), ...bytes.subarray(at + 1)]),
  (bytes, at) => Uint8Array.from([...bytes.subarray(0, at), 0x20, ...bytes.subarray(at)]),
];

Deno.test("none of 1,000 corruptions of a run goes unnoticed, and the file is named and left alone", async () => {
  using dir = scratch();
  const { folder } = await train({ preset: "smoke", limit: 16, evalLimit: 8, epochs: 1 }, {
    out: dir.at("run"),
  });
  await probeRun(folder);
  const files = Object.entries(contentsOf(folder));
  assert.equal(files.length, 6);
  const random = new Random("damage");
  for (let trial = 0; trial < 1000; trial++) {
    const [name, whole] = files[trial % files.length];
    const damaged = random.pick(CORRUPTIONS)(whole, random.integer(0, whole.length - 1), random);
    await Deno.writeFile(dir.at("run", name), damaged);
    await assert.rejects(
      readRun(folder),
      (error) => error.name === "FormatError" && error.message.includes(name),
      `${trial}: ${name}`,
    );
    assert.deepEqual(await Deno.readFile(dir.at("run", name)), damaged);
    await Deno.writeFile(dir.at("run", name), whole);
  }

  // Alone, a checkpoint has no record to be checked against. Most of these fall in its header.
  const [, checkpoint] = files.find(([name]) => name.endsWith(".safetensors"));
  const header = 8 + new DataView(checkpoint.buffer).getUint32(0, true);
  for (let trial = 0; trial < 300; trial++) {
    const at = random.integer(0, (trial % 4 ? header : checkpoint.length) - 1);
    await Deno.writeFile(dir.at("alone.safetensors"), CORRUPTIONS[0](checkpoint, at, random));
    await assert.rejects(loadSolver(dir.at("alone.safetensors")), { name: "FormatError" }, `byte ${at}`);
  }

  await Deno.remove(dir.at("run", "checkpoint.safetensors"));
  assert.equal(
    (await readResults(folder, { onWarning: assert.fail })).length,
    1,
    "a checkpoint may be left out",
  );
});

Deno.test("a record with no checksums still shows predictions that were cut short", async () => {
  using dir = scratch();
  cpSync(fileURLToPath(new URL("../training/testdata/version-1/finished", import.meta.url)), dir.at(), {
    recursive: true,
  });
  const lines = (await Deno.readTextFile(dir.at("predictions.csv"))).split("\n");
  await Deno.writeTextFile(dir.at("predictions.csv"), lines.slice(0, -3).join("\n"));
  await assert.rejects(
    readPredictions(dir.at()),
    /predictions\.csv is missing or damaged: expected \d+ rows/,
  );
});
