import assert from "node:assert/strict";
import { readStatement } from "../data/statement.ts";
import { QUANTITY } from "./tokenizer.ts";
import { buildVocabulary, Vocabulary } from "./vocabulary.ts";

const pieces = (vocabulary, text) =>
  vocabulary.encode(readStatement(text)).map((id) => id === QUANTITY ? "#" : vocabulary.piece(id)).join(" ");

Deno.test("Chinese is cut by longest match, and falls back on characters", () => {
  const vocabulary = new Vocabulary(["?", "图书", "图书馆员", "馆", "有", "本", "𠮷"]);
  assert.equal(pieces(vocabulary, "图书馆有12本图书馆员𠮷鹤"), "图书 馆 有 # 本 图书馆员 𠮷 ?");
});

Deno.test("case, width and spacing do not matter, and no text gives no tokens", () => {
  const vocabulary = new Vocabulary(["_", "mia", "has", "kg", ",", "米"]);
  assert.equal(pieces(vocabulary, "ＭＩＡ  Has 3kg，4米"), "mia has # kg , # 米");
  assert.deepEqual(vocabulary.encode({ text: " ", quantities: [] }), [0]);
});

Deno.test("rare words are unknown, and the saved vocabulary reads alike", () => {
  const texts = ["学校有5个学生", "学校有6个老师", "pens cost 4", "pens weigh 3"].map((text) =>
    readStatement(text)
  );
  const words = buildVocabulary(texts, { tokens: "words", minCount: 2 });
  assert.equal(pieces(words, "学校有1个 pens cost"), "学校 有 # 个 pens <unknown>");
  assert.deepEqual(new Vocabulary(JSON.parse(words.save())).encode(texts[0]), words.encode(texts[0]));
  assert.equal(
    pieces(buildVocabulary(texts, { tokens: "characters", minCount: 2 }), "学校有1"),
    "学 校 有 #",
  );
});
