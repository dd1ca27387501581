import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { loadDataset } from "../../../data/datasets.ts";
import { ignoreUnless } from "../../../support/testdata/needs.ts";
import { scratch } from "../../../training/testdata/runs.ts";
import { compareRuns } from "../compare.ts";

const fixture = (name) => join(import.meta.dirname, "testdata", name);
const shared = (...path) => join(Deno.env.get("SCR_DATA") ?? "", ...path);
const scoreOf = async (file, dataset, options) =>
  (await compareRuns(file, file, { dataset, ...options })).first;

const PROBLEMS = Deno.readTextFileSync(fixture("problems.jsonl")).trim().split("\n").map((line) =>
  JSON.parse(line)
);
/** The first three are right. */
const PREDICTED = [84, 53, 12, 70];
const records = (make) => PROBLEMS.map((problem, i) => make({ ...problem, i, predicted: PREDICTED[i] }));

/** Compares a file with itself. A list is written as JSON Lines. */
async function compared(content, { dataset = "problems.jsonl", ...options } = {}) {
  using dir = scratch();
  const asText = Array.isArray(content)
    ? content.map((one) => JSON.stringify(one)).join("\n")
    : JSON.stringify(content);
  Deno.writeTextFileSync(dir.at("f.txt"), typeof content === "string" ? content : asText);
  return await compareRuns(dir.at("f.txt"), dir.at("f.txt"), { dataset: fixture(dataset), ...options });
}

async function checkAll(contents, score, options) {
  for (const content of contents) {
    const found = await compared(content, options).then(({ first }) => first, ({ message }) => message);
    assert.equal(found, score, `${found} for ${JSON.stringify(content)}`);
  }
}

Deno.test("each sample file gets its true score", async () => {
  const cases = [
    ["gold-beside-prediction.jsonl", "problems.jsonl", 50],
    ["prediction-key-absent.jsonl", "problems.jsonl", 50],
    ["ids-from-zero.jsonl", "problems-no-ids.jsonl", 50],
    ["two-answer-columns.json", "problems.jsonl", 50],
    ["other-id-name.jsonl", "problems.jsonl", 50],
    ["text-only.jsonl", "problems.jsonl", 50],
    ["latex-answers.jsonl", "problems-latex.jsonl", 100],
    ["worked-answers.jsonl", "problems.jsonl", 100],
    ["rounded-gold.jsonl", "problems-rounded.jsonl", 100],
  ];
  for (const [file, dataset, score] of cases) {
    assert.equal(await scoreOf(fixture(file), fixture(dataset)), score, file);
  }
});

Deno.test("the gold column is never taken for the predictions", async () => {
  const names =
    "model_answer predAnswer output generated_text predicted_label actual_output llm_solution 预测答案".split(
      " ",
    );
  await checkAll(names.map((name) => records(({ id, answer }) => ({ id, answer, [name]: -999 }))), 0);
  await checkAll([
    records(({ id, answer, predicted }) => ({ id, gold: answer, answer: predicted })),
    records(({ id, answer, predicted }) => ({ id, expected: answer, actual: predicted })),
    records(({ id, predicted, i }) => ({
      id,
      answer: predicted,
      model: "gpt-4",
      correct: i < 3,
      latency: i,
    })),
    records(({ id, answer, equation, predicted }) => ({
      id,
      answer,
      equation,
      pred: predicted,
      pred_score: 0.5,
    })),
    records(({ id, answer, predicted }) => ({ id, answer, response: "It is 1 of 2.", extracted: predicted })),
    records(({ id, answer, predicted }) => ({
      id,
      answer,
      prediction: { answer: predicted, why: "we add 1" },
    })),
    records(({ id, equation, predicted }) => ({ id, pred_equation: equation, pred_answer: predicted })),
    records(({ id, equation, predicted, i }) =>
      i < 2 ? { id, expression: equation } : { id, answer: predicted }
    ),
    records(({ id, answer, i }) => ({ id, answer, prediction: i < 3 ? answer : null })),
  ], 75);
});

Deno.test("columns that could each be the predictions are refused, and the flag settles it", async () => {
  for (
    const [gold, name] of [["answer", "gpt4"], ["answer", "model"], ["ans", "answer"], ["pred_a", "pred_b"], [
      "equation",
      "result",
    ]]
  ) {
    const content = records(({ id, answer, predicted }) => ({ id, [gold]: answer, [name]: predicted }));
    await assert.rejects(compared(content), new RegExp(`"${name}".* could each hold.*--prediction-column`));
    assert.equal((await compared(content, { predictionColumn: name })).first, 75);
  }
  const both = records(({ id, answer, predicted }) => ({ id, a: answer, b: predicted }));
  assert.equal((await compared(both, { predictionColumn: ["a", "B"] })).difference, 25);
  await assert.rejects(compared(both, { predictionColumn: "c" }), /no column "c"/);
  await assert.rejects(compared(both, { predictionColum: "a" }), /Did you mean "predictionColumn"/);
  const refusals = [
    [({ id, answer }) => ({ id, answer, pred: null }), /no prediction to read/],
    [({ id, answer }) => ({ id, answer, pred: [[1, 2, "+"], [3]] }), /several different/],
    [({ id, answer, equation, i }) => ({ id, answer, expression: i ? equation : "" }), /could each hold/],
    [({ id, answer }) => ({ id, pred: [answer, 1] }), /several different predictions/],
  ];
  for (const [make, message] of refusals) await assert.rejects(compared(records(make)), message);
});

Deno.test("the layouts of common harnesses are read", async () => {
  const said = (predicted) => `We work it out in 2 steps. The answer is ${predicted}.`;
  const byIndex = (make) => Object.fromEntries(records((record) => [record.i, make(record)]));
  await checkAll([
    records(({ i, text, answer, predicted }) => ({
      doc_id: i,
      doc: { question: text, answer: `#### ${answer}` },
      target: `${answer}`,
      arguments: { gen_args_0: { arg_0: `Q: ${text}` } },
      resps: [[said(predicted)]],
      filtered_resps: [`${predicted}`],
      exact_match: Number(i < 3),
    })),
    byIndex(({ text, answer, predicted }) => ({
      origin_prompt: `Q: ${PROBLEMS[0].text}\nA: 84\nQ: ${text}\nThink step by step.`,
      prediction: said(predicted),
      gold: answer,
    })),
    records(({ id, i, predicted }) => ({
      id: `batch_${i}`,
      custom_id: id,
      response: {
        status_code: 200,
        body: { model: "m-1", choices: [{ index: 0, message: { content: said(predicted) } }] },
      },
    })),
    records(({ text, predicted }) => ({
      messages: [{ role: "user", content: text }, { role: "assistant", content: said(predicted) }],
    })),
    { model: "m-1", accuracy: 0.75, results: records(({ id, predicted }) => ({ qid: id, pred: predicted })) },
    Object.fromEntries(records(({ id, predicted }) => [id, predicted])),
    { ID: byIndex(({ id }) => id), pred: byIndex(({ predicted }) => predicted) },
    { id: records(({ id }) => id), pred: PREDICTED },
    ",id,pred\n0,g1,84\n1,g2,53\n2,g3,12\n3,g4,70\n",
    "<all><p><id>g1</id><pred>84</pred></p><p><id>g2</id><pred>53</pred></p><p><id>g3</id><pred>12</pred></p></all>",
  ], 75);
  await checkAll(["id;pred\nt0;3,5\nt1;12.750\nt2;0,4\nt3;0,625\n"], 100, {
    dataset: "problems-latex.jsonl",
  });
});

Deno.test("texts pair before ids, and gold answers check the ids", async () => {
  const options = { dataset: "problems-no-ids.jsonl" };
  await checkAll(
    [
      records(({ i, text, predicted }) => ({ id: 4 - i, question: text.toUpperCase(), pred: predicted })),
      records(({ i, text, predicted }) => ({
        question: i ? text : text.replace("cross", "do cross"),
        pred: predicted,
      })),
      records(({ i, answer, predicted }) => ({ idx: i, gt: answer, pred: predicted })).toReversed(),
      records(({ i, predicted }) => ({ idx: i, instruction: "Solve it.", pred: predicted })).slice(0, 3),
      records(({ answer, predicted }) => ({ gt: answer, pred: predicted })),
    ],
    75,
    options,
  );
  // These ids are positions, and do not show it by a 0.
  await checkAll([records(({ i, predicted }) => ({ id: i, pred: predicted })).slice(1)], 50, options);
  await checkAll([records(({ i }) => ({ id: i, pred: -999 }))], 0, options);
  await checkAll([records(({ i, predicted }) => ({ doc_id: i, pred: predicted }))], 75);

  const refusals = [
    [({ i, predicted }) => ({ id: i + 1, gold: 1000 + i, pred: predicted }), /gold answers .* are not those/],
    [
      ({ i, predicted }) => ({ id: i + 1, question: `Was ist ${i} und 1?`, pred: predicted }),
      /texts or gold/,
    ],
    [({ predicted }) => ({ pred: predicted }), /no column of ids.*--id-column/],
  ];
  for (const [make, message] of refusals) await assert.rejects(compared(records(make), options), message);
  const named = records(({ id, i, predicted }) => ({
    item: id,
    question: `Was ist ${i} und 1?`,
    pred: predicted,
  }));
  await checkAll([named], 75, { idColumn: "item" });
});

Deno.test("what could not be read is counted and shown", async () => {
  const warnings = [];
  const content = "id,pred\ng1,84\ng2,I give up\ng3,480/n\ng4,\n";
  const { first, sides: [{ unread, missing }] } = await compared(content, {
    onWarning: (text) => warnings.push(text),
  });
  assert.deepEqual([first, missing, unread], [25, 1, [{ id: "g2", prediction: "I give up" }, {
    id: "g3",
    prediction: "480/n",
  }]]);
  assert.match(warnings.join(), /2 predictions .* could not be read[^]*g2: "I give up"/);
});

Deno.test("SVAMP's published ids, order and texts find their problems", {
  ignore: ignoreUnless(existsSync(shared("svamp", "SVAMP.json")), "datasets"),
}, async () => {
  assert.equal(await scoreOf(fixture("svamp-published-ids.jsonl"), "svamp"), 0.2);
  using dir = scratch();
  const published = JSON.parse(Deno.readTextFileSync(shared("svamp", "SVAMP.json")));
  const keys = [({ ID }) => ({ ID }), (_, idx) => ({ idx }), ({ Body, Question }) => ({ Body, Question })];
  const { test } = await loadDataset({ dataset: "svamp" });
  const files = [
    ...keys.map((key) => published.map((one, i) => ({ ...key(one, i), pred: one.Answer }))),
    test.map(({ id, answer }) => ({ id, pred: answer })),
  ];
  for (const file of files) {
    Deno.writeTextFileSync(dir.at("f.json"), JSON.stringify(file));
    assert.equal(await scoreOf(dir.at("f.json"), "svamp"), 100, JSON.stringify(file[0]));
  }
});

Deno.test("other groups' published predictions get their true scores", {
  ignore: ignoreUnless(existsSync(shared("outputs", "ps-svamp.json")), "fieldFiles"),
}, async () => {
  const cases = [
    ["multiview-res.json", "math23k", 12.9],
    ["ps-svamp.json", "svamp", 22.8],
    ["tora-gsm8k.jsonl", shared("outputs", "tora-gsm8k-test.jsonl"), 85],
  ];
  for (const [file, dataset, score] of cases) {
    assert.equal(await scoreOf(shared("outputs", file), dataset), score, file);
  }
});
