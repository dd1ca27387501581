import assert from "node:assert/strict";
import { Random } from "../../support/random.ts";
import { clausesOf } from "../clauses.ts";
import { loadProblems } from "../datasets.ts";
import { languageOf } from "../language.ts";
import { withProbeSentences } from "./probe.ts";
import { withTrainingSentences } from "./training.ts";

const PROBLEMS = new Random("distractors").shuffled(await loadProblems("bundled")).slice(0, 300);
const values = ({ quantities }) => quantities.map(({ value }) => value);
const questionOf = (problem) => problem.text.slice(clausesOf(problem).question?.start);

function checkInserted(problem, longer) {
  assert.deepEqual([longer.expression, longer.answer], [problem.expression, problem.answer]);
  assert.equal(languageOf(longer.text), languageOf(problem.text));
  assert.ok(longer.text.endsWith(questionOf(problem)), longer.text);
  for (const { text, start, end } of longer.quantities) assert.equal(longer.text.slice(start, end), text);
  // The new numbers are none of the problem's own, so the gold expression cannot point at them.
  assert.deepEqual(values(longer).filter((value) => values(problem).includes(value)), values(problem));
}

Deno.test("the probe adds its numbers before the question, the same each time", () => {
  for (const problem of PROBLEMS) {
    for (const count of [1, 4]) {
      const longer = withProbeSentences(problem, count);
      checkInserted(problem, longer);
      assert.equal(longer.quantities.length, problem.quantities.length + count);
      assert.deepEqual(withProbeSentences(problem, count), longer);
    }
  }
});

Deno.test("the augmentation keeps the solution, and never writes a sentence of the probe's", () => {
  const random = new Random("augmentation");
  const added = (problem, longer) => {
    const parts = ({ text }) =>
      text.replace(/\d+(\.\d+)?/g, "#").split(/[.,?，。？]/).map((part) => part.trim().toLowerCase());
    return parts(longer).filter((part) => !parts(problem).includes(part));
  };
  const probed = new Set(PROBLEMS.flatMap((problem) => added(problem, withProbeSentences(problem, 4))));
  let lengthened = 0;
  for (const problem of PROBLEMS) {
    const longer = withTrainingSentences(problem, PROBLEMS, random);
    checkInserted(problem, longer);
    assert.deepEqual(added(problem, longer).filter((sentence) => probed.has(sentence)), []);
    lengthened += longer.quantities.length > problem.quantities.length;
  }
  assert.ok(lengthened > 0.9 * PROBLEMS.length);
});
