// Scores that would mislead come with what their reader needs to know.
import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { readStatement } from "../lib/data/statement.ts";
import { implausibility } from "../lib/solving/plausibility.ts";
import { INSTALLATION } from "./cli/paths.ts";
import { Caller, problemFile } from "./testdata/caller.ts";

const words = (line) => line.split(" ");

Deno.test("overlap is counted in train, eval and compare, from fingerprints alone", async () => {
  using caller = new Caller();
  const write = (name, text) => Deno.writeTextFileSync(caller.path(name), text);
  write("train.csv", problemFile(40));
  write("valid.csv", problemFile(6, undefined, 500));
  // Four training problems in other letters and marks, and six new ones.
  write(
    "test.csv",
    problemFile(4).replaceAll("Noor has", "NOOR  HAS").replaceAll("?", " !") +
      problemFile(6, "", 900).slice(1),
  );
  const trained = await caller.run(
    words(
      "train --preset smoke --dataset train.csv --validation valid.csv --test test.csv --set dropOverlap=false --out run",
    ),
  );
  assert.match(trained.stderr, /trained on 4 of the 10 test problems/);
  assert.match(trained.stdout, /test, not trained on +6 /);
  assert.deepEqual((await caller.json(words("compare run run"))).overlap.problems, 4);

  Deno.removeSync(caller.path("train.csv"));
  const { overlap } = await caller.json(words("eval --run run --dataset test.csv"));
  assert.deepEqual([overlap.problems, overlap.ids, overlap.rest.problems], [4, ["1", "2", "3", "4"], 6]);

  write("answers.csv", "question,answer\nNoor has 5 stamps and finds 2 more. How many has she now?,7\n");
  const { source } = await caller.json(words("eval --run run --dataset answers.csv"));
  assert.deepEqual([typeof source.answerAccuracy, source.equationAccuracy, source.equationInterval], [
    "number",
    null,
    null,
  ]);
});

Deno.test("a released run's overlap is unknown without its dataset", async () => {
  using caller = new Caller();
  cpSync(join(INSTALLATION, "lib/training/testdata/version-1/finished"), caller.path("run"), {
    recursive: true,
  });
  Deno.writeTextFileSync(caller.path("new.csv"), problemFile(4));
  const { stdout, stderr } = await caller.run(words("eval --run run --dataset new.csv --json"));
  assert.equal(JSON.parse(stdout).overlap.problems, null);
  assert.match(stderr, /overlap .* is unknown/);
});

Deno.test("an answer that cannot be what is asked for is called implausible", () => {
  const verdict = (text, answer) =>
    implausibility(readStatement(text), answer)?.match(/negative|fractional|no value/)[0] ?? null;
  const count = "Noor has 7 stamps and 2 albums. How many stamps are in each?";
  assert.deepEqual([-5, 3.5, 3, null].map((answer) => verdict(count, answer)), [
    "negative",
    "fractional",
    null,
    "no value",
  ]);
  assert.equal(verdict("A rope of 7 m is cut in 2. How many meters is each part?", 3.5), null);
  assert.equal(verdict("It is 3 degrees and gets 8 degrees colder. What is the temperature?", -5), null);
  assert.equal(verdict("班里有7个苹果，分成2份，每份有多少个？", 3.5), "fractional");
});
