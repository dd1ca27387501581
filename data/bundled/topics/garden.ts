import type { Topic } from "../topic.ts";
import { measured, nouns } from "../words.ts";

/** Facts that only the question tells apart. */
const FACTS = {
  en: [
    "A rectangular {thing} is {a} {m} long and {b} {m} wide.",
    "The length of a rectangular {thing} is {a} {m}, and its width is {b} {m}.",
    "A rectangular {thing} measures {a} {m} by {b} {m}.",
    "{P} <measures/measured> a rectangular {thing}. It is {b} {m} wide and {a} {m} long.",
    "A {thing} is a rectangle with a length of {a} {m} and a width of {b} {m}.",
    "The sides of a rectangular {thing} are {a} {m} and {b} {m} long.",
    "A rectangular {thing} has a length of {a} {m} and a width of {b} {m}.",
    "A {thing} is a rectangle {a} {m} long and {b} {m} wide.",
    "The width of a rectangular {thing} is {b} {m}, and its length is {a} {m}.",
    "{P}'s {thing} is a rectangle with sides that measure {a} {m} and {b} {m}.",
  ],
  zh: [
    "一{unit}长方形{things}长{a}米，宽{b}米，",
    "长方形{things}的长是{a}米，宽是{b}米。",
    "有一{unit}长{a}米、宽{b}米的长方形{things}，",
    "{P}量得一{unit}长方形{things}宽{b}米，长{a}米，",
    "一{unit}{things}是长方形的，长为{a}米，宽为{b}米，",
    "一{unit}长方形{things}的长和宽分别是{a}米和{b}米，",
    "有一{unit}长方形{things}，长是{a}米，宽是{b}米，",
    "{P}量得长方形{things}的宽为{b}米，长为{a}米。",
    "一{unit}宽{b}米、长{a}米的{things}是长方形的，",
    "学校有一{unit}长方形的{things}，长{a}米、宽{b}米，",
  ],
};

/** A rectangle, which suggests its area. */
export const garden: Topic = {
  name: "garden",
  words: {
    en: nouns("garden,field,lawn,yard,playground,pool,hall").flatMap((
      words,
    ) => [{ ...words, m: "metres" }, { ...words, m: "feet" }]),
    zh: measured("个花园 块菜地 块草坪 个院子 个操场 个水池 个大厅"),
  },
  usual: {
    expression: "a*b",
    numbers: { a: [16, 60], b: [3, 15] },
    en: {
      facts: FACTS.en,
      questions: ["What is [its area|the area of the {thing}]?", "How many square {m} does it cover?"],
    },
    zh: {
      facts: FACTS.zh,
      questions: ["[它的|]面积是多少平方米？", "这{unit}{things}占地多少平方米？"],
    },
  },
  others: [{
    expression: "(a+b)*2",
    numbers: { a: [16, 60], b: [3, 15] },
    en: {
      facts: FACTS.en,
      questions: [
        "What is [its perimeter|the perimeter of the {thing}]?",
        "How many {m} is it all the way round its edge?",
      ],
    },
    zh: {
      facts: FACTS.zh,
      questions: ["[它的|]周长是多少米？", "沿着它的边走一圈是多少米？"],
    },
  }, {
    expression: "a/b",
    numbers: { a: [160, 600], b: [3, 12] },
    en: {
      facts: [
        "A rectangular {thing} has an area of {a} square {m} and is {b} {m} wide.",
        "The area of a rectangular {thing} is {a} square {m}, and its width is {b} {m}.",
        "A rectangular {thing} is {b} {m} wide and covers {a} square {m}.",
        "A {thing} is a rectangle with a width of {b} {m} and an area of {a} square {m}.",
      ],
      questions: ["What is its length?", "How [long|many {m} long] is the {thing}?"],
    },
    zh: {
      facts: [
        "一{unit}长方形{things}的面积是{a}平方米，宽{b}米，",
        "长方形{things}占地{a}平方米，宽是{b}米。",
        "有一{unit}宽{b}米、面积{a}平方米的长方形{things}，",
        "一{unit}{things}是长方形的，宽为{b}米，面积为{a}平方米，",
      ],
      questions: ["长是多少米？", "这{unit}{things}的长是多少米？"],
    },
  }],
};
