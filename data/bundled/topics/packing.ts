import type { Topic } from "../topic.ts";
import { measured, nouns } from "../words.ts";

/** Things in boxes or rows, which suggests multiplying. */
export const packing: Topic = {
  name: "packing",
  words: {
    en: [["box", "boxes"], ["bag", "bags"], ["basket", "baskets"], ["pack", "packs"], ["crate", "crates"], [
      "row",
      "rows",
    ]].flatMap(([box, boxes]) =>
      nouns("apple,egg,pencil,cookie,book,ball,bottle,orange,cup,toy,crayon", { box, boxes })
    ),
    zh: ["箱", "袋", "盒", "筐", "排"].flatMap((box) =>
      measured("个苹果 个鸡蛋 支铅笔 块饼干 本书 个皮球 个橘子 个杯子 个玩具", { box })
    ),
  },
  usual: {
    expression: "a*b",
    numbers: { a: [2, 24], b: [2, 20] },
    en: {
      facts: [
        "There are {b} {boxes} with {a} {things} in each[| {box}].",
        "[Each|A|Every] {box} [holds|has|contains] {a} {things}. {P} has {b} {boxes}.",
        "{P} has {b} {boxes}[| of {things}]. [Each|Every] {box} [holds|has|contains] {a} {things}.",
        "{P} <fills/filled> {b} {boxes} with {a} {things} each.",
        "There are {a} {things} in each {box}, and there are {b} {boxes}.",
        "A shop has {b} {boxes} of {things}. There are {a} {things} in [each|every] {box}.",
        "{P} <puts/put> {a} {things} in each of {b} {boxes}.",
        "{P} <buys/bought> {b} {boxes} with {a} {things} in [each|every] {box}.",
        "A shop <fills/filled> {b} {boxes}. Each {box} [holds|has|contains] {a} {things}.",
        "Each of {b} {boxes} [holds|has|contains] {a} {things}.",
        "With {a} {things} in each, {P} <fills/filled> {b} {boxes}.",
      ],
      questions: [
        "How many {things} are there[| in all| altogether| in total]?",
        "How many {things} are in all the {boxes}?",
        "What is the total number of {things}?",
      ],
    },
    zh: {
      facts: [
        "有{b}{box}{things}，每{box}[有|]{a}{unit}，",
        "每{box}有{a}{unit}{things}，{P}有{b}{box}，",
        "{P}[有|买了]{b}{box}{things}。每{box}有{a}{unit}。",
        "{P}把{things}每{a}{unit}放一{box}，正好放了{b}{box}，",
        "一{box}{things}有{a}{unit}，这样的{things}有{b}{box}，",
        "[商店|学校]里有{b}{box}{things}，每{box}都是{a}{unit}，",
        "{P}放了{b}{box}{things}，每{box}放{a}{unit}，",
        "每{box}{things}都是{a}{unit}，商店运来{b}{box}，",
        "学校买来{b}{box}{things}，一{box}有{a}{unit}。",
        "每{box}放{a}{unit}{things}，正好有这样的{b}{box}，",
        "{P}把{things}放成{b}{box}，每{box}有{a}{unit}，",
      ],
      questions: [
        "一共有[多少|几]{unit}[{things}|]？",
        "这些{things}[共|总共]有多少{unit}？",
        "{things}的总数是多少？",
      ],
    },
  },
  others: [{
    expression: "a/b",
    numbers: { a: [12, 144], b: [2, 12] },
    en: {
      facts: [
        "There are {a} {things}, with {b} in each {box}.",
        "Each {box} holds {b} {things}. {P} has {a} {things} in all.",
        "{P} <puts/put> {a} {things} into {boxes}, {b} in each.",
        "A shop has {a} {things} in {boxes}. Every {box} contains {b} {things}.",
      ],
      questions: ["How many {boxes} do the {things} fill?", "How many {boxes} are needed?"],
    },
    zh: {
      facts: [
        "有{a}{unit}{things}，每{box}放{b}{unit}，",
        "每{box}能放{b}{unit}{things}，{P}一共有{a}{unit}，",
        "{P}把{a}{unit}{things}每{b}{unit}放一{box}，",
        "商店里有{things}{a}{unit}，每{box}都放{b}{unit}。",
      ],
      questions: ["可以放[多少|几]{box}？", "这些{things}一共能放多少{box}？"],
    },
  }, {
    expression: "a+b",
    numbers: { a: [3, 40], b: [2, 30] },
    en: {
      facts: [
        "There are {a} {things} in the first {box} and {b} in the other {box}.",
        "A large {box} holds {a} {things} and a small {box} holds {b}.",
        "{P} <puts/put> {a} {things} in a {box} and {b} {things} in another {box}.",
        "A shop has a {box} with {a} {things} and another with {b} {things}.",
      ],
      questions: [
        "How many {things} are there [in all|altogether]?",
        "How many {things} are in both {boxes} together?",
      ],
    },
    zh: {
      facts: [
        "第一{box}有{a}{unit}{things}，第二{box}有{b}{unit}，",
        "一{box}{things}有{a}{unit}，另一{box}有{b}{unit}，",
        "{P}在第一{box}放了{a}{unit}{things}，在另一{box}放了{b}{unit}。",
        "商店里有一{box}{a}{unit}的{things}，还有一{box}{b}{unit}的，",
      ],
      questions: ["一共有[多少|几]{unit}{things}？", "合起来是多少{unit}{things}？"],
    },
  }],
};
