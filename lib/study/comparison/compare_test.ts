import assert from "node:assert/strict";
import { parseExpression } from "../../expression/parse.ts";
import { scratch } from "../../training/testdata/runs.ts";
import { loadSplits } from "../../config/splits.ts";
import { runName } from "../../config/identity.ts";
import { contentOf } from "../../data/splits.ts";
import { madeUp, store } from "../testdata/made_up.ts";
import { bestOnValidation } from "./best.ts";
import { compareRuns } from "./compare.ts";
import { errorKindOf } from "./errors.ts";

const PROBLEMS = [
  "id,text,equation,topic",
  ...[1, 2, 3, 4].map((i) =>
    `p${i},Mia has ${10 * i} pens and loses 3. How many are left?,${10 * i}-3,${i < 3 ? "easy" : "hard"}`
  ),
].join("\n");

Deno.test("two runs get McNemar's exact test, and the problems that only one solves", async () => {
  using dir = scratch();
  const results = [
    madeUp({}, { right: ({ i }) => i < 60 }),
    madeUp({ seed: 2 }, { right: ({ i }) => i >= 6 && i < 61 }),
  ];
  await store(results, dir.at());
  const [a, b] = results.map(({ record }) => dir.at("runs", record.name));
  const found = await compareRuns(a, b);
  // Of 7 discordant problems, 1 or fewer fall on one side with probability 2 × 8/128.
  assert.deepEqual([found.problems, found.first, found.second, found.difference], [100, 60, 55, 5]);
  assert.ok(Math.abs(found.p - 0.125) < 1e-9);
  assert.deepEqual([found.onlyFirst.length, found.onlySecond], [6, ["test-60"]]);
  await assert.rejects(compareRuns(a, b, { split: "tset" }), /Did you mean "?test/);

  const other = madeUp({ seed: 3 }, { data: "d2" });
  await store([other], dir.at());
  await assert.rejects(compareRuns(a, dir.at("runs", other.record.name)), /different data/);
});

Deno.test("several seeds are compared together, and chosen by their mean on validation data", async () => {
  using dir = scratch();
  const scored = (learningRate, seed, validation, test) =>
    madeUp({ learningRate, seed }, { right: ({ i, split }) => i < (split === "test" ? test : validation) });
  // The best single seed and the best test scores are at 0.01, and the best mean on validation data is at 0.02.
  const results = [
    scored(0.01, 1, 90, 80),
    scored(0.01, 2, 50, 84),
    scored(0.02, 2, 72, 64),
    scored(0.02, 1, 70, 60),
  ];
  await store(results, dir.at());
  const runs = results.map((result) => ({ ...result, folder: dir.at("runs", result.record.name) }));
  assert.deepEqual(bestOnValidation(runs), runs.slice(2));

  const found = await compareRuns(runs.slice(0, 2), runs.slice(2));
  assert.deepEqual([found.seeds, found.first, found.second, found.test], [
    2,
    82,
    62,
    "t over problems and seeds",
  ]);
  assert.deepEqual([found.onlyFirst.length, found.errors], [20, [{
    kind: "wrong answer",
    first: 36,
    second: 76,
  }]]);
  await assert.rejects(compareRuns(runs.slice(0, 2), runs[2]), /one run for every seed/);
});

Deno.test("a file that was renumbered after a run of the first release is not taken for that run's", async () => {
  using dir = scratch();
  const dataset = dir.at("own.csv");
  const write = (idOf) =>
    Deno.writeTextFileSync(
      dataset,
      [
        "id,text,equation,split",
        ..."abcdefgh".split("").map((word, i) =>
          `${idOf(i)},Mia has ${20 + i} ${word}s and loses 3. How many are left?,${20 + i}-3,${
            ["train", "train", "train", "validation"][i] ?? "test"
          }`
        ),
      ].join("\n"),
    );
  /** That release's fingerprint did not cover the ids. The run is right on the first test problem alone. */
  async function storeRun(seed) {
    const result = madeUp({ dataset, seed }, { problems: 4, splits: ["test"], right: ({ i }) => i === 0 });
    const { record, predictions } = result, data = await loadSplits(record.config);
    record.data.fingerprint = contentOf(data.fingerprint);
    record.name = runName(record.config, record.data.fingerprint);
    predictions.test.forEach((prediction, i) => prediction.id = data.test[i % 4].id);
    await store([result], dir.at());
    return dir.at("runs", record.name);
  }
  write((i) => i);
  const before = await storeRun(1);
  Deno.writeTextFileSync(dir.at("theirs.csv"), "id,pred\n4,21\n5,22\n6,0\n7,0\n");
  assert.equal((await compareRuns(before, dir.at("theirs.csv"))).second, 50);

  write((i) => i < 4 ? i : 11 - i);
  await assert.rejects(compareRuns(before, dir.at("theirs.csv")), /has changed since/);
  const { onlyFirst, onlySecond, slices } = await compareRuns(before, await storeRun(2));
  assert.deepEqual([onlyFirst, onlySecond, slices.filter(({ tag }) => tag !== "error")], [[], [], []]);
});

Deno.test("a file of predictions is read however it was saved", async () => {
  using dir = scratch();
  const write = (name, text) => (Deno.writeTextFileSync(dir.at(name), text), dir.at(name));
  const dataset = write("problems.csv", PROBLEMS);
  const perfect = write("perfect.csv", "id,answer\np1,7\np2,17\np3,27\np4,37\n");
  const files = {
    "plain.csv": "id,expression\np1,10-3\np2,20-3\np3,3-30\np4,40+3\n",
    "excel.csv":
      "\uFEFFOur predictions\r\n\r\nID;Expression\r\np4;x=40+3\r\n\r\np1;10-3\r\np2;20-3\r\np3;3-30\r\n",
    "gold-too.tsv": "id\tanswer\tprediction\np1\t7\t10-3\np2\t17\t20-3\np3\t27\t3-30\np4\t37\t40+3\n",
    "slots.jsonl": ["N0-N1", "N0-N1", "N1-N0", "N0+N1"].map((expression, i) =>
      JSON.stringify({ id: `p${i + 1}`, expression })
    ).join("\n"),
  };
  for (const [name, text] of Object.entries(files)) {
    const { difference, onlyFirst, slices, errors } = await compareRuns(perfect, write(name, text), {
      dataset,
    });
    assert.deepEqual([difference, onlyFirst], [50, ["p3", "p4"]], name);
    assert.deepEqual(slices.slice(0, 3).map(({ tag, value, second }) => [tag, value, second]), [
      ["topic", "easy", 100],
      ["topic", "hard", 0],
      ["operators", "1", 50],
    ]);
    assert.deepEqual(errors.map(({ kind, second }) => [kind, second]), [["swapped operands", 1], [
      "wrong operators",
      1,
    ]]);
  }

  const numbered = write("numbered.csv", PROBLEMS.replace(/^p/gm, ""));
  const floats = write("floats.csv", "id,answer\n1.0,7.0\n2.0,17.0\n3.0,0.0\n4.0,\n");
  assert.equal((await compareRuns(floats, floats, { dataset: numbered })).first, 50);

  const warnings = [];
  const partial = await compareRuns(perfect, write("part.csv", "id,answer\np1,7\np9,1\n"), {
    dataset,
    onWarning: (text) => warnings.push(text),
  });
  assert.equal(partial.second, 25);
  assert.match(warnings.join(), /none of the problems: 1 record in.*no "answer" for 3 of the 4/);
  const refusals = [["id,answer\n1,7\n", /No id/], ["id,answer\np1,7\np1,8\n", /two different predictions/], [
    "name,value\np1,7\n",
    /no column of ids/,
  ]];
  for (const [text, message] of refusals) {
    await assert.rejects(compareRuns(perfect, write("bad.csv", text), { dataset }), message);
  }
});

Deno.test("an error's kind follows from its numbers", () => {
  const problem = { expression: parseExpression("8-3"), quantities: [] };
  const kinds = ["3-8", "8/3", "8", "8-3-2", "8-2", ""].map((expression) =>
    errorKindOf({ expression, answer: 0, correct: false }, problem)
  );
  assert.deepEqual(kinds, [
    "swapped operands",
    "wrong operators",
    "missing numbers",
    "extra numbers",
    "other numbers",
    "wrong answer",
  ]);
});
