import assert from "node:assert/strict";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { scratch } from "../../training/testdata/runs.ts";
import { readSystems } from "../systems.ts";
import { madeUp, store } from "../testdata/made_up.ts";
import { scoreSystem } from "./system.ts";
import { vote } from "./vote.ts";

const REFERENCE = fileURLToPath(new URL("../../../results/reference", import.meta.url));
const inReference = (names) => names.map((name) => join(REFERENCE, "runs", name));
/** Its four problems have the answers 84, 53, 12 and 73. */
const dataset = fileURLToPath(new URL("../comparison/predictions/testdata/problems.jsonl", import.meta.url));

async function stored(dir, results) {
  await store(results, dir.at());
  return results.map(({ record }) => dir.at("runs", record.name));
}

Deno.test("five of the reference's runs, none above 76, vote to 79.2 within a point", async () => {
  const { problems, accuracy, members, unanimous } = await vote(inReference([
    "gts-ab7564b99627",
    "small-bert-e62ac16591b3",
    "cpu-da44dc4c00bf",
    "graph2tree-5aed4424fe5c",
    "cpu-c82629ec19e0",
  ]));
  assert.equal(problems, 1000);
  assert.deepEqual(members.map(({ accuracy }) => accuracy), [75.1, 73.6, 75.3, 73.3, 73]);
  assert.ok(Math.abs(accuracy - 79.2) < 1, `${accuracy}`);
  assert.ok(Math.abs(unanimous.problems - 600) < 20 && Math.abs(unanimous.accuracy - 96.5) < 1);
});

Deno.test("the reference's ensemble is what its members vote", async () => {
  const { members, splits } = (await readSystems(REFERENCE)).find(({ kind }) => kind === "ensemble");
  const { predictions } = await vote(inReference(members.map(({ name }) => name)));
  assert.deepEqual(splits.test, predictions.map(({ votes: _, ...answer }) => answer));
});

Deno.test("members are chosen for how they vote together on validation data, and stored", async () => {
  using dir = scratch();
  // Any two of the last three agree on the right answer. The second repeats the first, and is best on test data.
  const onValidation = [(i) => i < 70, (i) => i < 69, (i) => i >= 35, (i) => i < 35 || i >= 70];
  const results = onValidation.map((isRight, run) =>
    madeUp({ seed: run + 1 }, {
      right: ({ i, split }) => split === "test" ? i < (run === 1 ? 99 : 50) : isRight(i),
    })
  );
  // A made-up run's wrong answers are all alike, where real ones mostly differ.
  results.forEach(({ predictions }, run) =>
    Object.values(predictions).flat().filter(({ correct }) => !correct).forEach((one) => one.answer = 2 + run)
  );
  results[1].predictions.validation.forEach((one) => one.answer = one.correct ? 1 : 2);
  const paths = await stored(dir, [...results, madeUp({ seed: 9 }, { data: "other", right: () => true })]);

  const found = await vote(paths, { choose: 3, name: "Three", results: dir.at() });
  assert.deepEqual(found.members.map(({ path }) => paths.indexOf(path)), [0, 2, 3]);
  assert.deepEqual([found.chosen.from, found.chosen.validation.accuracy, found.accuracy], [4, 100, 50]);
  const [system] = await readSystems(dir.at());
  assert.deepEqual([system.name, system.dataset, system.chosenFrom, Object.keys(system.splits)], [
    "Three",
    "bundled",
    4,
    ["validation", "test"],
  ]);
  assert.ok(!(await Deno.readTextFile(found.stored)).includes(dir.at()));

  await assert.rejects(vote(paths, { choose: 5 }), /5 members cannot be chosen from 4 runs/);
  await assert.rejects(vote(paths), /different data/);
  await assert.rejects(vote(paths.slice(0, 1)), /two or more/);
});

Deno.test("files vote, each by its own layout", async () => {
  using dir = scratch();
  const files = Object.entries({
    "a.csv": "id,pred\ng1,1\ng2,53\ng3,12\ng4,no idea\n",
    "b.csv": "id,expression\ng1,14*6\ng2,90-37\ng3,5\ng4,73\n",
    "c.json": JSON.stringify({ g1: "The answer is 84.", g2: 53, g3: 5, g4: 3 }),
  }).map(([name, text]) => (Deno.writeTextFileSync(dir.at(name), text), dir.at(name)));
  const { accuracy, unanimous, predictions } = await vote(files, { dataset });
  assert.deepEqual(predictions.map(({ answer, votes }) => [answer, votes]), [[84, 2], [53, 3], [5, 2], [
    73,
    1,
  ]]);
  assert.deepEqual([accuracy, unanimous], [75, { problems: 1, accuracy: 100 }]);
});

Deno.test("a system's samples vote, however they are laid out", async () => {
  using dir = scratch();
  // The vote is right on three problems. The first sample is right on one, and some sample on all four.
  const samples = Object.entries({ g1: [1, 84, 84], g2: [53, 53, 2], g3: ["?", "?", 12], g4: [9, 73, 9] });
  const said = (answer) => `The answer is ${answer}.`;
  const rows = (make) =>
    samples.flatMap(([id, answers]) => answers.map((answer, n) => make({ id, answer, n })));
  const score = (records, options) => {
    Deno.writeTextFileSync(dir.at("f.jsonl"), records.map((record) => JSON.stringify(record)).join("\n"));
    return scoreSystem(dir.at("f.jsonl"), { dataset, ...options });
  };
  const layouts = [
    rows(({ id, answer }) => ({ id, response: said(answer) })),
    rows(({ id, answer, n }) => ({ sample: n, id, answer })),
    rows(({ id, answer, n }) => ({ sample_id: n, id, pred: answer })),
    samples.map(([id, pred]) => ({ id, pred })),
    samples.map(([id, answers]) => ({ id, samples: answers.map(said) })),
    samples.map(([, answers], doc_id) => ({ doc_id, resps: [answers.map(said)] })),
    samples.map(([custom_id, answers]) => ({
      custom_id,
      choices: answers.map((answer, index) => ({
        index,
        message: { role: "assistant", content: said(answer) },
      })),
    })),
  ];
  for (const records of layouts) {
    const { accuracy, samples, unread, predictions, stored } = await score(records);
    assert.deepEqual(
      [accuracy, samples, unread, predictions.map(({ votes }) => votes), stored],
      [75, 3, [], [2, 2, 1, 2], null],
      JSON.stringify(records[0]),
    );
  }
  await assert.rejects(
    score(rows(({ id, answer, n }) => ({ id, model: `m${n}`, pred: answer }))),
    /each value of "model" a file/,
  );

  await score(layouts[0], { name: "Mine", results: dir.at() });
  await score(layouts[0], { name: "Mine", results: dir.at(), split: "all" });
  const [{ kind, dataset: name, splits }] = await readSystems(dir.at());
  assert.deepEqual([kind, name, Object.keys(splits)], ["external", "problems.jsonl", ["test", "all"]]);
  assert.deepEqual(splits.test[3], { id: "g4", answer: 9, correct: false });
  await assert.rejects(score(layouts[0], { name: " ", results: dir.at() }), /needs a letter/);
});
