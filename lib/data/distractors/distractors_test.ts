import assert from "node:assert/strict";
import { Random } from "../../support/random.ts";
import { clausesOf } from "../clauses.ts";
import { loadProblems } from "../datasets.ts";
import { languageOf } from "../language.ts";
import { readStatement } from "../statement.ts";
import { ages, parts } from "./asides.ts";
import { details } from "./details/mod.ts";
import { numberLike } from "./numbers.ts";
import { withProbeSentences } from "./probe.ts";
import { withRelatedSentences } from "./related.ts";
import { storyOf } from "./story.ts";
import { withTrainingSentences } from "./training.ts";
import { companions, comparisons, twins } from "./twins.ts";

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

Deno.test("related sentences keep the solution and the question, and solve reads their numbers", () => {
  const random = new Random("related");
  let lengthened = 0;
  for (const problem of PROBLEMS) {
    const longer = withRelatedSentences(problem, random.shuffled(PROBLEMS).slice(0, 32), random);
    checkInserted(problem, longer);
    assert.doesNotMatch(longer.text, /undefined|[#@&~|^]/);
    assert.deepEqual(values(readStatement(longer.text)), values(longer), longer.text);
    lengthened += longer.quantities.length > problem.quantities.length;
  }
  assert.ok(lengthened > 0.9 * PROBLEMS.length);
});

/** All that the kinds write for a text, over many draws. */
function drawn(text, ...kinds) {
  const story = storyOf({ ...readStatement(text), expression: null });
  const random = new Random("drawn");
  return Array.from({ length: 30 }, () => kinds.flatMap((kind) => kind(story, random))).flat();
}

Deno.test("a twin repeats a statement for something that the question does not ask about", () => {
  for (const { words } of drawn("篮子里有14个苹果，爸爸吃掉了3个，苹果还有多少个？", twins)) {
    assert.match(words, /^篮子里有#个(?!苹果)\p{sc=Han}+$/u);
  }
  const compared = drawn("Ivy has 9 stamps. Ivy has 4 more stamps than Tom. What is left for Tom?", twins);
  assert.ok(compared.some(({ words }) => /^(?!Ivy|Tom)\w+ has # more stamps than Tom$/.test(words)));
});

Deno.test("no twin joins a total, changes a bill, or comes between a name and its pronoun", () => {
  const unsafe = [
    "篮子里有14个苹果和3个梨，一共有多少个水果？",
    "篮子里有20个水果，梨有6个，其余是苹果，苹果有多少个？",
    "这本书有90页，第一天看了20页，第二天看完，第二天看了多少页？",
    "Tom has 5 kites. Ben has 3 kites. They share them equally. What does Tom get?",
  ];
  for (const text of unsafe) assert.deepEqual(drawn(text, twins, comparisons, companions), [], text);
  const bill = "Tom had $20. Tom bought 3 pens. He has $5 now. What do the pens cost?";
  assert.deepEqual(drawn(bill, twins, companions), []);
  const text = "Tom has 8 hats. He loses 2 hats. How many hats does Tom keep?";
  const ofPeople = drawn(text, twins).filter(({ words }) =>
    !words.startsWith("Tom") && !words.startsWith("He ")
  );
  assert.deepEqual(new Set(ofPeople.map(({ at }) => at)), new Set([0, text.indexOf("How")]));
});

Deno.test("a part follows its whole and is smaller, and no rate or divided whole gets one", () => {
  const text = "码头上堆着90吨沙子，运走了6吨，还有多少吨？";
  const problem = { ...readStatement(text), expression: null }, random = new Random("parts");
  const found = drawn(text, parts);
  assert.equal(found.length, 30);
  for (const { at, words, like } of found) {
    assert.equal(text.slice(0, at), "码头上堆着90吨沙子");
    assert.match(words, /^，(?:其中|里面)有?#吨/);
    assert.ok(numberLike(like, problem, random).value < 90);
  }
  assert.deepEqual(drawn("每辆车装12吨沙子，来了5辆车，能装多少吨？", parts), []);
  assert.deepEqual(drawn("码头上堆着90吨沙子，运走了6吨，其余的分3次运，每次运多少吨？", parts), []);
});

Deno.test("an age goes before a name, unless the story is about ages", () => {
  const text = "桌上有9块糖，小红吃了2块，还有几块？";
  assert.deepEqual(new Set(drawn(text, ages).map(({ at }) => at)), new Set([text.indexOf("小红")]));
  assert.deepEqual(drawn("小红今年9岁，爸爸比她大25岁，爸爸多大？", ages), []);
});

Deno.test("details name the story's own place, and the thing that its question counts", () => {
  const written = drawn("文具店进了40把，卖掉15把，还有多少把剪刀？", details).map(({ words }) => words);
  assert.ok(written.some((words) => words.startsWith("文具店")));
  assert.ok(written.some((words) => words.includes("#把剪刀")));
});
