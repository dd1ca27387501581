import assert from "node:assert/strict";
import { Caller } from "./testdata/caller.ts";

const PROBLEM = "A pen costs $4.50 and Noor buys 1,250 pens. How much does she pay?";

Deno.test("solve", async (t) => {
  using caller = new Caller();
  await caller.json(["train", "--preset", "smoke", "--out", "run"]);
  const solve = ["solve", "--run", "run"];
  const alone = await caller.json([...solve, PROBLEM, "--top", "3"], { task: true });

  await t.step("gives the quantities that it read and both networks' answers", () => {
    assert.deepEqual(alone.quantities.map(({ value }) => value), [4.5, 1250]);
    for (const { expression, answer, alternatives } of [alone.source, alone.subnetwork]) {
      assert.match(expression, /^[-+*/^().\d]+$/);
      assert.ok(answer === null || typeof answer === "number");
      assert.equal(alternatives.length, 2);
    }
    assert.deepEqual([typeof alone.agree, alone.preset], ["boolean", "smoke"]);
    assert.equal(alone.confidence, "low");
  });

  await t.step("refuses a problem with no quantities, or in another language", async () => {
    await caller.refused([...solve, "How many stamps has Noor?"], /quantit|number/);
    await caller.refused([...solve, "У Маши 3 яблока и 4 груши. Сколько всего?"], /language|Chinese/);
  });

  await t.step("keeps a file's other problems when it refuses some", async () => {
    const lines = [
      PROBLEM,
      "How many stamps has Noor?",
      "小安有12本书，又买了5本，现在有多少本？",
      "У Маши 3 яблока и 4 груши.",
      PROBLEM,
    ];
    await Deno.writeTextFile(caller.path("problems.txt"), lines.join("\r\n"));
    const results = await caller.json([...solve, "--file", "problems.txt", "--top", "3"]);
    assert.deepEqual(results.map(({ id }) => id), ["1", "2", "3", "4", "5"]);
    assert.deepEqual(results.map((result) => "error" in result), [false, true, false, true, false]);
    assert.deepEqual(results.map(({ source }) => source === null), [false, true, false, true, false]);
    for (const i of [0, 4]) assert.equal(results[i].source.expression, alone.source.expression);

    await Deno.writeTextFile(caller.path("problems.txt"), lines[1]);
    assert.equal((await caller.run([...solve, "--file", "problems.txt"])).code, 2);
  });
});
