import assert from "node:assert/strict";
import { train } from "../lib/training/train.ts";
import { Caller } from "./testdata/caller.ts";

Deno.test("vote, eval and solve take several runs, and the vote reads back as a system", async () => {
  using caller = new Caller();
  const runs = ["tree", "sequence", "deductive"], flags = runs.flatMap((run) => ["--run", run]);
  for (const decoder of runs) await train({ preset: "smoke", decoder }, { out: caller.path(decoder) });

  const voted = await caller.json(["vote", ...runs, "--out", "votes.csv"]);
  const anew = await caller.json(["eval", ...flags, "--predictions", "again.csv"]);
  assert.deepEqual([anew.members, anew.accuracy], [voted.members, voted.accuracy]);
  assert.equal(
    await Deno.readTextFile(caller.path("again.csv")),
    await Deno.readTextFile(caller.path("votes.csv")),
  );
  const read = await caller.json([
    "eval",
    "--system",
    "votes.csv",
    "--dataset",
    "bundled",
    "--name",
    "Votes",
  ]);
  assert.equal(read.problems - read.missing, voted.problems);
  assert.ok(Math.abs(read.accuracy * read.problems - voted.accuracy * voted.problems) < 1e-6);
  assert.ok(Deno.statSync(caller.path(read.stored)).isFile);

  await Deno.writeTextFile(
    caller.path("two.txt"),
    "Mia has 12 pens and buys 5. How many now?\nHow many has Mia?",
  );
  const [{ members, answer, votes }, refused] = await caller.json(["solve", ...flags, "--file", "two.txt"]);
  assert.deepEqual(members.map(({ path }) => path), runs);
  assert.equal(members.filter((member) => member.answer === answer).length, votes);
  assert.match(refused.error, /no quantities/);

  await caller.refused(["vote", ...runs, "--out", "two.txt"], /Write to another file/);
  await caller.refused(["eval", "--system", "votes.csv"], /with --dataset/);
  await caller.refused(["eval", "--system", "votes.csv", "--run", "tree"], /cannot be used with/);
});
