import assert from "node:assert/strict";
import { resolveConfig } from "../config/settings.ts";
import { loadSplits } from "../config/splits.ts";
import { countAnswers, evidenceFor, kindOfValue } from "../data/answer_kinds.ts";
import { readStatement } from "../data/statement.ts";
import { evaluateExpression } from "../expression/evaluate.ts";
import { parseExpression } from "../expression/parse.ts";
import { printExpression } from "../expression/print.ts";
import { readRun } from "../store/folder.ts";
import { scratch } from "../training/testdata/runs.ts";
import { train } from "../training/train.ts";
import { checkedOrder } from "./answer_check.ts";
import { loadSolver } from "./solver.ts";

const PENS = readStatement("Mia shares 12 pens among 7 friends and keeps 5. How many pens does each get?");

function orderOf(probabilities, counts, statement = PENS) {
  const beam = Object.entries(probabilities).map(([text, probability]) => ({
    expression: parseExpression(text),
    symbols: [],
    logProbability: Math.log(probability),
  }));
  return checkedOrder(beam, statement, counts).map(({ expression }) => printExpression(expression));
}

Deno.test("values are sorted into kinds", () => {
  const values = [null, -2, 0.1 + 0.2 - 0.3, 0.1 * 30, 2.75, 5 / 7, 0.125, 100 / 97];
  const kinds = ["none", "negative", "zero", "whole", "decimal", "fraction", "fraction", "other"];
  assert.deepEqual(values.map(kindOfValue), kinds);
});

Deno.test("the check weighs each value's pooled probability by its evidence, as worked out on paper", () => {
  // With one added to each of seven kinds, a whole number is 94/100 of the right and 47/100 of the wrong, and a
  // fraction is 1/100 and 48/100.
  const counts = { count: { right: { whole: 93 }, wrong: { whole: 46, fraction: 47 } } };
  const evidence = evidenceFor(counts, PENS);
  assert.deepEqual([evidence(1), evidence(12 / 7), evidence(null)], [
    Math.log(2),
    Math.log(0.01 / 0.48),
    -Infinity,
  ]);
  // 0.9 / 48 is below 0.01 × 2, and above 0.009 × 2.
  assert.deepEqual(orderOf({ "12/7": 0.9, "(12-5)/7": 0.01 }, counts), ["(12-5)/7", "12/7"]);
  assert.deepEqual(orderOf({ "12/7": 0.9, "(12-5)/7": 0.009 }, counts), ["12/7", "(12-5)/7"]);
  assert.deepEqual(orderOf({ "7/(5-5)": 0.4, "12-5": 0.25, "5+7": 0.2, "7+5": 0.1 }, counts), [
    "5+7",
    "7+5",
    "12-5",
    "7/(5-5)",
  ]);
  // Nothing is known of this kind of question, so the model's order stands.
  assert.deepEqual(
    orderOf({ "12/7": 0.5, "12-7": 0.4 }, counts, readStatement("What fraction of 7 is 12?")),
    ["12/7", "12-7"],
  );
});

Deno.test("what is plausible comes from the training problems, in either language", () => {
  for (const question of ["What is the change?", "变化是多少？"]) {
    const problemsOf = (equation) =>
      Array.from({ length: 50 }, (_, i) => {
        const expression = parseExpression(equation(i + 2, 3 * i + 7));
        return {
          ...readStatement(`${i + 2}; ${3 * i + 7}. ${question}`),
          expression,
          answer: evaluateExpression(expression),
        };
      });
    const [falls, rises] = [problemsOf((a, b) => `${a}-${b}`), problemsOf((a, b) => `${b}-${a}`)];
    const beam = { "5-12": 0.5, "12-5": 0.5 };
    assert.equal(orderOf(beam, countAnswers(falls), falls[0])[0], "5-12");
    assert.equal(orderOf(beam, countAnswers(rises), rises[0])[0], "12-5");
  }
});

for (const model of [{}, { ranker: true, beamWidth: 4 }, { decoder: "deductive" }]) {
  Deno.test(`a run reports its score with the check and without it: ${JSON.stringify(model)}`, async () => {
    using dir = scratch();
    const settings = { preset: "smoke", evalLimit: 60, ...model };
    const { test } = await loadSplits(resolveConfig(settings));
    const run = await train({ ...settings, answerCheck: true }, { out: dir.at("with") });
    const { source, subnetwork, unchecked } = (await readRun(run)).record.scores.test;
    using off = await loadSolver(run, { answerCheck: false });
    const without = await off.evaluate(test);
    assert.deepEqual(unchecked, { source: without.scores.source, subnetwork: without.scores.subnetwork });
    assert.equal(without.scores.unchecked, undefined);

    // The check takes no part in training, so a run without it can be given it afterwards.
    const plain = await train(settings, { out: dir.at("without") });
    using on = await loadSolver(plain, { answerCheck: true });
    const { scores, predictions } = await on.evaluate(test);
    assert.deepEqual([scores.source, scores.subnetwork], [source, subnetwork]);
    assert.deepEqual(scores.unchecked.source, plain.record.scores.test.source);
    assert.notDeepEqual(predictions, without.predictions);
    const solutions = await on.solveAll(test);
    assert.deepEqual(
      solutions.map(({ source }) => source.expression),
      predictions.slice(0, 60).map(({ expression }) => expression),
    );
  });
}
