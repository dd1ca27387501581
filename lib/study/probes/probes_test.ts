import assert from "node:assert/strict";
import { join } from "node:path";
import { readStatement } from "../../data/statement.ts";
import { parseExpression } from "../../expression/parse.ts";
import { scratch } from "../testdata/made_up.ts";
import { familiarityFrom } from "./familiarity.ts";
import { readProbes } from "../../store/probes.ts";
import { matchOf } from "./match.ts";
import { withoutQuestion } from "./question.ts";

const problem = (text, equation, id = text) => ({
  ...readStatement(text),
  id,
  expression: equation && parseExpression(equation),
});

Deno.test("a prediction is the gold tree, an equivalent one, a lucky one, a swap or just wrong", () => {
  for (
    const [text, gold, expression, correct, expected] of [
      ["7 4 30", "(7+4)*30", "(7+4)*30", true, "same"],
      ["7 4 30", "(7+4)*30", "7*30+4*30", true, "equivalent"],
      ["60 35 14", "60*35/14", "35/14*60", true, "equivalent"],
      ["80 0.25", "80*(1-0.25)", "80-80*0.25", true, "equivalent"],
      ["3 5 2", "(3-5)^2", "(3-5)^2*5/5", true, "equivalent"],
      ["4 2", "4/2", "4-2", true, "luck"],
      ["6 3", "6-3", "3", true, "luck"],
      ["8 3 2", "(8-3)*2", "2*(3-8)", false, "swapped"],
      ["8 3 2", "(8-3)*2", "(8+3)*2", false, "wrong"],
      ["8 3", "8-3", "", false, "wrong"],
      ["8 3", null, "8-3", true, "right"],
    ]
  ) {
    assert.equal(
      matchOf({ expression, correct }, problem(`Take ${text.replaceAll(" ", " and ")}.`, gold)),
      expected,
      expression,
    );
  }
});

Deno.test("removing the question keeps every quantity in its place", () => {
  for (
    const [text, expected] of [
      ["A pen costs $1.50. Mo buys 1,200. What does he pay?", "A pen costs $1.50. Mo buys 1,200."],
      ["How far is it? Ana walks 3 km, then 4.5 km.", "Ana walks 3 km, then 4.5 km."],
      ["篮子里有12个梨，吃了3.5个，还剩多少个？", "篮子里有12个梨，吃了3.5个，"],
      ["Ana has 3 figs and 4 plums. Count them .", "Ana has 3 figs and 4 plums."],
      ["A box holds 6 eggs. How many are in 4 boxes?", undefined],
      ["What is 3 and 4?", undefined],
    ]
  ) {
    const cut = withoutQuestion(readStatement(text));
    assert.equal(cut?.text, expected);
    for (const { start, end, text } of cut?.quantities ?? []) assert.equal(cut.text.slice(start, end), text);
  }
});

Deno.test("a problem is judged against the training problems, and never against itself", () => {
  const train = [
    problem("Ana has 5 figs and eats 2.", "5-2"),
    problem("Ana has 7 figs and picks 2.", "7+2"),
    problem("火车每小时行60千米，行了3小时。", "60*3"),
    problem("A jar holds 9 beads, less 4 beads.", "9-4"),
  ];
  const { of, shortcut } = familiarityFrom(train);
  assert.equal(shortcut, "neighbour");
  assert.deepEqual(of(problem("ana has 90 figs, and eats 31", "90-31")), {
    size: 3,
    shapeShare: 0.5,
    wordingSeen: true,
    breaksShortcut: false,
  });
  assert.deepEqual(of(problem("火车3小时行了60千米，再行2小时。", "60/3*2")), {
    size: 5,
    shapeShare: 0,
    wordingSeen: false,
    breaksShortcut: true,
  });
  assert.equal(of(train[0]).breaksShortcut, true);

  const planted = familiarityFrom(train.map((one) => ({ ...one, tags: { shortcut: "keeps" } })));
  assert.deepEqual([
    planted.shortcut,
    planted.of({ ...train[0], tags: { shortcut: "keeps" } }).breaksShortcut,
  ], ["planted", false]);
});

Deno.test("probes from a newer kit are refused", async () => {
  using folder = scratch();
  await Deno.writeTextFile(
    join(folder.path, "probes.json"),
    '{"version":2,"corpus":"","shortcut":"planted","columns":[],"splits":{}}',
  );
  await assert.rejects(readProbes(folder.path), /newer version/);
});
