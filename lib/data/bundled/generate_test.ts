import assert from "node:assert/strict";
import { TOPICS } from "../../../data/bundled/topics.ts";
import { leavesOf } from "../../expression/compare.ts";
import { InputError } from "../../support/errors.ts";
import { loadDataset } from "../datasets.ts";
import type { Problem } from "../problem.ts";
import { languageOf, readStatement } from "../statement.ts";
import { chooseConstants, targetOf } from "../target.ts";
import { generateBundled } from "./generate.ts";

const splits = generateBundled();
const all = Object.values(splits).flat();
const keptShare = (problems: Problem[]) =>
  problems.filter(({ tags }) => tags!.shortcut === "keeps").length / problems.length;
const byTopic = (
  problems: Problem[],
) => [...Map.groupBy(problems, ({ tags }) => `${tags!.topic} ${tags!.language}`).values()];

Deno.test("the bundled dataset is the same on every machine", async () => {
  const { train, validation, test, extraTests, languages, fingerprint } = await loadDataset({
    dataset: "bundled",
  });
  assert.deepEqual([train, validation, test, extraTests], [splits.train, splits.validation, splits.test, {
    balanced: splits.balanced,
  }]);
  assert.deepEqual([languages.toSorted(), fingerprint], [["en", "zh"], "2977c1cc00079655"]);
});

Deno.test("every text is whole and unique, and its expression uses each of its quantities once", () => {
  const constants = chooseConstants(splits.train);
  assert.deepEqual(constants, [1, 2]);
  assert.deepEqual([new Set(all.map(({ text }) => text)).size, new Set(all.map(({ id }) => id)).size], [
    all.length,
    all.length,
  ]);
  for (const problem of all) {
    const { text, quantities, expression, answer, tags } = problem;
    assert.doesNotMatch(text, /[{}<>[\]|]| {2}| [.,?]|\b[Aa] [aeiou]/);
    assert.deepEqual([languageOf(text), readStatement(text).warnings], [tags!.language, []], text);
    for (const { value } of quantities) {
      assert.equal(leavesOf(expression!).filter((leaf) => leaf === value).length, 1, text);
    }
    assert.ok(
      targetOf(problem, constants) && Math.abs(answer! - Math.round(answer!)) < 1e-9 && answer! > 0,
      text,
    );
  }
});

Deno.test("a topic keeps its usual shape nine times in ten, and once in three where balanced", () => {
  for (const [name, problems] of Object.entries(splits)) {
    assert.equal(byTopic(problems).length, 2 * TOPICS.length);
    for (const topic of byTopic(problems)) {
      assert.equal(keptShare(topic), name.startsWith("balanced") ? 1 / 3 : 0.9);
      const usual = new Set(
        topic.filter(({ tags }) => tags!.shortcut === "keeps").map(({ tags }) => tags!.shape),
      );
      assert.equal(usual.size, 1);
      assert.ok(topic.every(({ tags }) => usual.has(tags!.shape) === (tags!.shortcut === "keeps")));
      assert.equal(new Set(topic.map(({ quantities }) => quantities.length)).size, 1);
    }
  }
});

Deno.test("training, validation and testing share no phrasing", () => {
  const phrasings = (...parts: Problem[][]) =>
    new Set(
      parts.flat().map(({ tags }) => {
        const topic = TOPICS.find(({ name }) => name === tags!.topic)!;
        const story = [topic.usual, ...topic.others].find(({ expression }) =>
          expression.replace(/[a-c\d]/g, "n") === tags!.shape
        )!;
        return story[tags!.language as "en" | "zh"].facts[Number(tags!.phrasing)];
      }),
    );
  const [train, validation, test] = [
    phrasings(splits.train),
    phrasings(splits.validation, splits.balancedValidation),
    phrasings(splits.test, splits.balanced),
  ];
  assert.ok(
    train.isDisjointFrom(validation) && train.isDisjointFrom(test) && validation.isDisjointFrom(test),
  );
});

Deno.test("the shortcut's share, the size and the seed are settings", () => {
  const { train } = generateBundled({ shortcutShare: 0.5, perTopic: 4, seed: 2 });
  assert.deepEqual([keptShare(train), train.length], [0.5, 8 * TOPICS.length]);
  assert.notDeepEqual(train, generateBundled({ shortcutShare: 0.5, perTopic: 4 }).train);
  for (const settings of [{ shortcutShare: 90 }, { perTopic: 0 }]) {
    assert.throws(() => generateBundled(settings), InputError);
  }
});
