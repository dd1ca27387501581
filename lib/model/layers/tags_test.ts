// The texts are model-written, and their parts of speech model-labelled.
import assert from "node:assert/strict";
import { readStatement } from "../../data/statement.ts";
import { QUANTITY } from "../tokenizer.ts";
import { buildVocabulary, Vocabulary } from "../vocabulary.ts";
import { loadTaggers, wordsOf } from "./tags.ts";

await loadTaggers();

function read(text, vocabularyOf) {
  const statement = readStatement(text), tokenizer = vocabularyOf(statement);
  return wordsOf({ statement, tokenizer, tokens: tokenizer.encode(statement) });
}

const characters = (statement) => buildVocabulary([statement], { tokens: "characters", minCount: 1 });
const knowing = (words) => () => new Vocabulary(["<unknown>", ...words.split(" ")]);
const column = (words, key) => words.map((word) => word[key]).join(" ");

Deno.test("English words get their parts of speech and clauses, whether or not the model knows them", () => {
  for (const known of ["mia buys red pens , and she pays dollars .", "pens", "x"]) {
    const words = read("Mia buys 1,200 red pens, and she pays 3.5 dollars.", knowing(known));
    assert.equal(
      column(words, "tag"),
      "name verb quantity adjective noun punctuation conjunction pronoun verb quantity measure punctuation",
    );
    assert.equal(column(words, "clause"), "0 0 0 0 0 0 1 1 1 1 1 1");
  }
});

Deno.test("a Chinese token gets the tag of the word that it starts in, however the text is cut", () => {
  const text = "果园有苹果12千克，他卖出5千克";
  assert.equal(
    column(read(text, knowing("果园 有 苹果 千克 , 他 卖出")), "tag"),
    "noun verb noun quantity measure punctuation pronoun verb quantity measure",
  );
  for (const vocabularyOf of [characters, knowing("x")]) {
    const words = read(text, vocabularyOf);
    assert.equal(column(words, "text"), "果园 果园 有 苹果 苹果  千克 千克  他 卖出 卖出  千克 千克");
    assert.equal(column(words, "clause"), "0 0 0 0 0 0 0 0 0 1 1 1 1 1 1");
  }
});

Deno.test("a sign that the tokenizer makes several of does not move the words after it", () => {
  const nouns = (text) => read(text, characters).filter(({ tag }) => tag === "noun").map(({ text }) => text);
  assert.deepEqual(nouns("They wait… The shop opens. It sells 3 cakes."), ["shop", "cakes"]);
  assert.deepEqual(nouns("他想…苹果很多．有3千克"), ["苹果", "苹果"]);
});

Deno.test("a pretrained tokenizer's pieces get their word's tag, and its own marks none", () => {
  const statement = readStatement("The café sells 3 cakes");
  for (const pieces of ["[CLS] the cafe sell ##s # cake ##s [SEP]", "<s> The Ġcafé Ġsell s # Ġcake s </s>"]) {
    const list = pieces.split(" "), tokens = list.map((piece, id) => piece === "#" ? QUANTITY : id);
    const words = wordsOf({ statement, tokens, tokenizer: { unknown: 99, piece: (id) => list[id] } });
    assert.equal(column(words, "tag"), "other particle noun verb verb quantity noun noun other");
  }
});
