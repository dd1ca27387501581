import assert from "node:assert/strict";
import * as tf from "@tensorflow/tfjs";
import { readStatement } from "../data/statement.ts";
import { parseExpression } from "../expression/parse.ts";
import { accuracyOf, judge } from "./evaluation.ts";
import { loadSolver } from "./solver.ts";
import { scratch } from "../training/testdata/runs.ts";
import { train } from "../training/train.ts";

const more = (a, b) => `Mia has ${a} pens and buys ${b} more. How many has she?`;
const fewer = (a, b) => `Mia has ${a} pens and loses ${b}. How many has she?`;

Deno.test("a solver", async (t) => {
  using dir = scratch();
  const rows = Array.from({ length: 120 }, (_, i) => {
    const [a, b] = [200 + i, 2 + i % 50];
    return i % 2 ? { text: more(a, b), equation: `${a}+${b}` } : { text: fewer(a, b), equation: `${a}-${b}` };
  });
  await Deno.writeTextFile(dir.at("own.json"), JSON.stringify(rows));
  await train({
    preset: "smoke",
    dataset: dir.at("own.json"),
    epochs: 40,
    hiddenSize: 48,
    learningRate: 0.004,
    dropout: 0,
  }, {
    out: dir.at("run"),
  });
  using solver = await loadSolver(dir.at("run"));

  await t.step("answers new numbers with both networks", async () => {
    const [sum, difference] = await solver.solveAll([more("1,250", 7), fewer(9, 4)]);
    assert.deepEqual(sum.quantities, [{ text: "1,250", value: 1250 }, { text: "7", value: 7 }]);
    assert.deepEqual([sum.source.answer, sum.subnetwork.answer, sum.agree, sum.warnings], [
      1257,
      1257,
      true,
      [],
    ]);
    assert.deepEqual([difference.source.expression.replaceAll(" ", ""), difference.source.answer], [
      "9-4",
      5,
    ]);
  });

  await t.step("gives alternatives in falling probability, with a sum of at most one", async () => {
    const { source } = await solver.solve(fewer(9, 4), { top: 4 });
    const probabilities = [source, ...source.alternatives].map(({ probability }) => probability);
    assert.equal(probabilities.length, 4);
    assert.deepEqual(probabilities, probabilities.toSorted((a, b) => b - a));
    assert.ok(probabilities.reduce((a, b) => a + b) <= 1);
  });

  await t.step("refuses what it cannot know, and warns of many unknown words", async () => {
    await assert.rejects(solver.solve("How many pens has Mia?"), /no quantities/);
    await assert.rejects(
      solver.solve("米娅有3支笔，又买了4支，一共有几支？"),
      /in Chinese.*trained on English/,
    );
    await assert.rejects(solver.solve("У Мии 3 ручки и 4 карандаша."), /neither Chinese nor English/);
    await assert.rejects(solver.solve(more(3, 4), { top: 0 }), /from 1 to 100/);
    assert.match((await solver.solve("The tram carries 30 riders past 4 stops.")).warnings[0], /never seen/);
  });

  await t.step("shows a distribution over the tokens for each node", async () => {
    const { tokens, nodes } = await solver.attention(fewer(9, 4));
    assert.deepEqual([tokens.slice(0, 4), nodes.map(({ symbol }) => symbol)], [["mia", "has", "9", "pens"], [
      "-",
      "9",
      "4",
    ]]);
    for (const { weights } of nodes) {
      assert.equal(weights.length, tokens.length);
      assert.ok(Math.abs(weights.reduce((a, b) => a + b) - 1) < 1e-5);
    }
  });

  const problem = (id, text, equation, answer) => (
    { id, ...readStatement(text), expression: equation && parseExpression(equation), answer, rejection: null }
  );
  const problems = [
    problem("solvable", fewer(9, 4), "9-4", 5),
    problem("no quantities", "How many legs has a cat?", "4", 4),
    problem("no equation", more(9, 4), null, 13),
    problem("wrong", more(9, 4), "4*9", 36),
  ];

  await t.step("counts every problem, and scores one without an equation by its answer", async () => {
    const { scores, predictions } = await solver.evaluate(problems);
    assert.deepEqual([scores.problems, scores.source.answerAccuracy, scores.source.equationAccuracy], [
      4,
      50,
      25,
    ]);
    assert.equal(predictions[1].expression, "");
  });

  await t.step("scores a problem again without solving it again, against its present answer", async () => {
    const [known] = problems, fresh = { ...known, ...readStatement(more(71, 8)), answer: 79 };
    const scoring = async (problem) => {
      let evaluation;
      const { kernels } = await tf.profile(async () => void (evaluation = await solver.evaluate([problem])));
      return [kernels.length > 0, evaluation.scores.source.answerAccuracy];
    };
    assert.deepEqual(await scoring(known), [false, 100]);
    assert.deepEqual(await scoring({ ...known, answer: known.answer + 1 }), [false, 0]);
    assert.deepEqual(await scoring(fresh), [true, 100]);
  });

  await t.step("measures the networks' divergence only along a tree that they can write", async () => {
    const divergences = await solver.divergence(problems),
      [alone] = await solver.divergence(problems.slice(3));
    assert.deepEqual(divergences.map((kl) => kl && kl > 0), [true, null, null, true]);
    assert.ok(Math.abs(divergences[3] - alone) < 1e-6);
  });
});

Deno.test("a reordered expression has the right answer but is another equation", () => {
  const problem = { id: "1", expression: parseExpression("2*3"), answer: 6 };
  const marks = ["2*3", "3*2", "6.0002", "2/0"].map((text) =>
    judge(problem, "source", parseExpression(text))
  );
  assert.deepEqual(marks.map(({ answer }) => answer), [6, 6, 6.0002, null]);
  const { answerAccuracy, equationAccuracy } = accuracyOf(marks);
  assert.deepEqual([answerAccuracy, equationAccuracy], [50, 25]);
});
