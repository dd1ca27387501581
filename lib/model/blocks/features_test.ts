// What each block works out from a model-written text, against values worked out on paper.
import assert from "node:assert/strict";
import { readStatement } from "../../data/statement.ts";
import { FORMS } from "../forms.ts";
import { loadTaggers } from "../layers/tags.ts";
import { buildVocabulary, Vocabulary } from "../vocabulary.ts";
import { DIGITS } from "./digits.ts";
import { FEATURES } from "./features.ts";
import { KNOWLEDGE } from "./knowledge.ts";
import { countBigrams, logProbabilityOf } from "./symbolic/language_model.ts";
import { SYNTAX } from "./syntax.ts";

await loadTaggers();

function featuresIn(block, text, words?) {
  const statement = readStatement(text);
  const tokenizer = words
    ? new Vocabulary(["<unknown>", ...words.split(" ")])
    : buildVocabulary([statement], { tokens: "words", minCount: 1 });
  return block.features({ statement, tokenizer, tokens: tokenizer.encode(statement) });
}

Deno.test("KA-S2T's graph has a node for each category that two different words share", () => {
  // 0 汽车  1 有  2 #  3 吨  4 ,  5 火车  6 有  7 #  8 吨  9 ,  10 汽车  11 呢. The one unit, twice, makes no node.
  assert.deepEqual(featuresIn(KNOWLEDGE, "汽车有12吨，火车有5吨，汽车呢", "汽车 火车"), {
    members: [[0, 5, 10]],
    neighbours: [[0, 10, 12], [1], [2], [3, 8], [4], [5, 12], [6], [7], [3, 8], [9], [0, 10, 12], [11], [
      12,
      0,
      5,
      10,
    ]],
  });
  // 0 tom  1 eats  2 an  3 apple  4 and  5 #  6 apples  7 with  8 #  9 pears. The apples are a unit too.
  const { members, neighbours } = featuresIn(KNOWLEDGE, "Tom eats an apple and 4 apples with 5 pears");
  assert.deepEqual([members, neighbours[6], neighbours[11]], [[[3, 6], [6, 9]], [6, 10, 11], [11, 6, 9]]);
});

Deno.test("an English noun shares a category with its plural", () => {
  for (
    const [one, many] of [["box", "boxes"], ["glass", "glasses"], ["cookie", "cookies"], ["puppy", "puppies"]]
  ) {
    assert.deepEqual(featuresIn(KNOWLEDGE, `The ${one} is near the ${many}`).members, [[1, 5]], one);
  }
});

Deno.test("in Multi-E/D's graph a word depends on the first verb of its clause, if that has one", () => {
  const english = featuresIn(SYNTAX, "Mia has 7 pens and buys 3. Tom sells 2.5, too");
  assert.deepEqual(english.heads, [1, 1, 1, 1, 1, 1, 1, 1, 9, 9, 9, 9, -1]);
  assert.deepEqual(english.values, [7, 3, 2.5]);
  const chinese = featuresIn(SYNTAX, "果园有12吨，他卖出5吨，苹果呢", "果园 卖出 苹果");
  assert.deepEqual(chinese.heads, [1, 1, 1, 1, 1, 6, 6, 6, 6, 6, -1, -1]);
});

Deno.test("Ape's features are each number's form, its rank by value, and whether it lies between 0 and 1", () => {
  const form = (name) => 1 + FORMS.indexOf(name);
  assert.deepEqual(featuresIn(FEATURES, "有30吨，运25%和30吨"), {
    form: [0, form("digits-2"), 0, 0, 0, form("percent-below-1"), 0, form("digits-2"), 0],
    rank: [0, 2, 0, 0, 0, 1, 0, 2, 0],
    isBelowOne: [0, 1, 0, 0, 0, 2, 0, 1, 0],
  });
});

Deno.test("NumS2T reads a quantity's characters as written, and one in words as its value's", () => {
  const spelt = (text) =>
    featuresIn(DIGITS, text).map((rows) => rows.map((row) => "0123456789.(/)%-"[row]).join(""));
  assert.deepEqual(spelt("Of 1,200 pens, 25% cost 3.50 and 2/5 cost twelve dollars"), [
    "1200",
    "25%",
    "3.50",
    "2/5",
    "12",
  ]);
  assert.deepEqual(spelt("有１２吨，运走25％，又运走四分之一"), ["12", "25%", "0.25"]);
});

Deno.test("NS-Solver's language model is a bigram model with add-one smoothing", () => {
  const counts = JSON.parse(JSON.stringify(countBigrams([[0, 1, 1], [0, 2]])));
  // Of three symbols: 0 starts both sequences, 1 follows 0 once in two times, and nothing ever follows 2.
  for (
    const [sequence, p] of [[[0, 1], 3 / 5 * 2 / 5], [[2, 0], 1 / 5 * 1 / 3], [
      [0, 1, 0],
      3 / 5 * 2 / 5 * 1 / 4,
    ]]
  ) {
    assert.ok(Math.abs(logProbabilityOf(counts, 3, sequence) - Math.log(p)) < 1e-12, String(sequence));
  }
});
