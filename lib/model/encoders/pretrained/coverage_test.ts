import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { ignoreUnless } from "../../../support/testdata/needs.ts";
import { checkCoverage, shareLacking } from "./coverage.ts";
import { loadPretrained } from "./load.ts";
import { fixture, statementOf } from "./testdata/fixtures.ts";
import small from "./testdata/small.json" with { type: "json" };

const problems = small.bert.states.map(({ text }) => statementOf(text));
const [english, chinese] = [[...problems.slice(0, 2), ...problems.slice(0, 2)], problems.slice(2)];

Deno.test("byte-level BPE has no unknown token for Chinese, yet does not cover it", async () => {
  const { tokenizer } = await loadPretrained(fixture("roberta"));
  assert.ok(!tokenizer.encode(chinese[0]).includes(tokenizer.unknown));
  assert.equal(shareLacking(tokenizer, english, "en"), 0);
  checkCoverage("small", tokenizer, english, ["en"]);
  assert.throws(
    () => checkCoverage("small", tokenizer, chinese, ["zh"]),
    /small does not cover Chinese.* 100% .*--encoder hfl\/chinese-roberta-wwm-ext or/,
  );
  assert.throws(() => checkCoverage("small", tokenizer, problems, ["en", "zh"]), /Try --encoder google-bert/);
});

Deno.test("one unknown character is no reason to refuse, and a few words are too few to judge by", async () => {
  const { tokenizer } = await loadPretrained(fixture("bert"));
  assert.equal(shareLacking(tokenizer, chinese, "zh"), 1 / 42);
  checkCoverage("small", tokenizer, chinese, ["zh"]);
  assert.equal(shareLacking(tokenizer, [statementOf("six odd words")], "en"), null);
});

const folder = join(Deno.env.get("SCR_DATA") ?? fixture("none"), "chinese-roberta-wwm-ext");

Deno.test(
  "the paper's vocabulary covers Chinese and not English",
  { ignore: ignoreUnless(existsSync(folder), "paperVocabulary") },
  async () => {
    const { tokenizer } = await loadPretrained(folder);
    checkCoverage("paper", tokenizer, chinese, ["zh"]);
    assert.throws(
      () => checkCoverage("paper", tokenizer, english, ["en"]),
      /--encoder FacebookAI\/roberta-base/,
    );
  },
);
