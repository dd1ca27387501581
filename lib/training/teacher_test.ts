import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { readStatement } from "../data/statement.ts";
import { parseExpression } from "../expression/parse.ts";
import { Networks } from "../method/networks.ts";
import { TOY_MODELS } from "../model/testdata/toy.ts";
import { Vocabulary } from "../model/vocabulary.ts";
import { labelledExampleFor } from "../solving/predict.ts";
import { startBackend } from "../tensor/backend.ts";
import { assertClose } from "../tensor/testing.ts";
import { distributionsOf, withTeacher } from "./teacher.ts";
import { scratch, stopAt, tensorsIn } from "./testdata/runs.ts";
import { train } from "./train.ts";

await startBackend();

/** Two epochs of two batches. */
const BRIEF = { preset: "smoke", limit: 16, batchSize: 8, evalLimit: 2, maxNodes: 11 };
const STUDENT = { ...BRIEF, baseline: "tsn-md" };

const isOfTeacher = ({ kind, message }) => kind === "status" && message.includes("teacher");

Deno.test("TSN-MD trains a plain tree model first, finds it again on resuming, and ends without it", async () => {
  using dir = scratch();
  const out = dir.at("stopped"), teacher = dir.at("stopped", "teacher");
  await stopAt(STUDENT, out, (event) => isOfTeacher(event) && event.message.includes("1 of 2"));
  const said = [];
  await stopAt(STUDENT, out, (event) => {
    if (isOfTeacher(event)) said.push(event.message);
    return event.kind === "batch" && event.done === 3;
  });
  assert.deepEqual(said, ["Training the teacher first", "Training the teacher first: 2 of 2 epochs done"]);
  const plain = await train({ ...BRIEF, arm: "plain" }, { out: dir.at("plain") });
  assert.deepEqual(await tensorsIn(teacher), await tensorsIn(plain.folder));

  const resumed = await train(STUDENT, { out, onEvent: (event) => assert.ok(!isOfTeacher(event)) });
  assert.deepEqual([resumed.record.status, existsSync(teacher)], ["ok", false]);
});

Deno.test("a teacher that diverges gives a diverged run", async () => {
  using dir = scratch();
  const warnings = [], onEvent = ({ kind, message }) => kind === "warning" && warnings.push(message);
  const { record } = await train({ ...STUDENT, learningRate: 1e30 }, { out: dir.at("run"), onEvent });
  assert.deepEqual([record.status, warnings[0]], ["diverged", "The teacher diverged."]);
});

Deno.test("a teacher's distributions are put in the student's symbols, and the gold ones stand in where it has none", async () => {
  const constants = [1, 2, 3.14], tokenizer = new Vocabulary(["<unknown>", "has", "loses"]);
  using networks = new Networks({ ...TOY_MODELS.recurrent, constants }, "single");
  await networks.initialise(1);
  const teacher = { networks, tokenizer, config: {} };
  const [known, unknown] = ["7-3", "7*777"].map((equation) => (
    { ...readStatement("Mia has 7 pens and loses 3."), id: "", expression: parseExpression(equation) }
  ));
  const [own] = await distributionsOf(teacher, [known], constants);
  assert.deepEqual(own.map(({ length }) => length), [10, 10, 10]);

  // This student has a constant that the teacher lacks, and of the teacher's only the second.
  const theirs = [777, constants[1]];
  const [none, mapped] = await distributionsOf(teacher, [unknown, known], theirs);
  assert.equal(none, null);
  own.forEach((p, node) => {
    const kept = [...p.slice(0, 5), 0, p[6], ...p.slice(-2)], total = kept.reduce((a, b) => a + b);
    assertClose(mapped[node], kept.map((probability) => probability / total), 1e-6);
  });
  const student = { ...teacher, networks: { model: { ...teacher.networks.model, constants: theirs } } };
  const [{ taught }] = await withTeacher(teacher, [labelledExampleFor(student, unknown)], theirs);
  assert.deepEqual(taught.map((q) => [q.indexOf(1), q.reduce((a, b) => a + b)]), [[2, 1], [7, 1], [5, 1]]);
});
