import type { Topic } from "../topic.ts";
import { measured, nouns } from "../words.ts";

/** Things of two kinds in one place, which suggests adding. */
export const together: Topic = {
  name: "together",
  words: {
    en: [
      ...nouns("bird,duck,cow,rabbit,horse,dog,cat,goat", { x: "white", y: "black", place: "on the farm" }),
      ...nouns("ball,pen,marble,balloon,cup,hat", { x: "red", y: "blue", place: "in the box" }),
      ...nouns("apple,pepper,grape", { x: "red", y: "green", place: "in the basket" }),
      ...nouns("student,player,singer", { x: "new", y: "returning", place: "in the club" }),
    ],
    zh: [
      ...measured("只兔子 只山羊 头牛 匹马 只狗 只猫 只天鹅", { x: "白", y: "黑", place: "农场里" }),
      ...measured("个皮球 支铅笔 个气球 个杯子 顶帽子", { x: "红", y: "蓝", place: "箱子里" }),
      ...measured("名同学 名队员 名老师", { x: "男", y: "女", place: "操场上" }),
    ],
  },
  usual: {
    expression: "a+b",
    numbers: { a: [2, 60], b: [2, 60] },
    en: {
      facts: [
        "There are {a} {x} {things} and {b} {y} {things} {place}.",
        "{P} <counts/counted> {a} {x} {things} and {b} {y} [ones|{things}] {place}.",
        "{a} {x} {things} and {b} {y} {things} are {place}.",
        "There are {a} {things} {place}. {b} more {things} [arrive|are brought in].",
        "{place}, {a} {things} are {x} and the other {b} are {y}.",
        "{P} <sees/saw> {a} {things} {place}, and {Q} <sees/saw> another {b}[| {things}] there.",
        "{place} there are {a} {x} {things}. There are also {b} {y} [ones|{things}].",
        "{P} <sees/saw> {a} {x} {things} {place}, and the other {b} are {y}.",
        "{a} {things} are {place}. Then another {b} [arrive|are brought in].",
        "The number of {x} {things} {place} is {a}, and the number of {y} {things} is {b}.",
      ],
      questions: [
        "How many {things} are there[| in all| altogether| in total]?",
        "How many {things} are {place}[| altogether]?",
        "What is the total number of {things}?",
      ],
    },
    zh: {
      facts: [
        "{place}有{a}{unit}{x}{things}和{b}{unit}{y}{things}，",
        "{P}数了数，{place}有{x}{things}{a}{unit}，{y}{things}{b}{unit}。",
        "{place}{x}{things}有{a}{unit}，{y}{things}有{b}{unit}，",
        "{place}[有|原来有]{a}{unit}{things}，又[来了|增加了]{b}{unit}，",
        "{a}{unit}{x}{things}和{b}{unit}{y}{things}都在{place}，",
        "{P}看到{place}有{a}{unit}{x}{things}，还有{b}{unit}{y}{things}，",
        "{place}有{x}{things}{a}{unit}，还有{y}{things}{b}{unit}。",
        "{place}原有{things}{a}{unit}，{P}看到又来了{b}{unit}，",
        "已知{x}{things}有{a}{unit}，{y}{things}有{b}{unit}，",
        "{place}的{x}{things}是{a}{unit}，{y}{things}是{b}{unit}，",
      ],
      questions: [
        "一共有[多少|几]{unit}[{things}|]？",
        "{place}[共|总共]有多少{unit}{things}？",
        "{things}的总数是多少？",
      ],
    },
  },
  others: [{
    expression: "a-b",
    numbers: { a: [12, 90], b: [2, 50] },
    en: {
      facts: [
        "There are {a} {things} {place} in all. {b} are {x} and the rest are {y}.",
        "{P} <counts/counted> {a} {x} and {y} {things} altogether. {b} of them are {x}.",
        "{b} of the {a} {things} {place} are {x}, and the rest are {y}.",
        "{place}, the total number of {x} and {y} {things} is {a}. There are {b} {x} {things}.",
      ],
      questions: ["How many {y} {things} are there?", "How many {things} are {y}?"],
    },
    zh: {
      facts: [
        "{place}一共有{a}{unit}{things}，其中{b}{unit}是{x}{things}，其余是{y}{things}，",
        "{P}数了数，{x}{things}和{y}{things}共{a}{unit}，{x}{things}有{b}{unit}。",
        "{place}的{a}{unit}{things}中，有{b}{unit}{x}{things}，其余都是{y}{things}，",
        "{place}{x}{things}和{y}{things}的总数是{a}{unit}，其中{x}{things}{b}{unit}，",
      ],
      questions: ["{y}{things}有[多少|几]{unit}？", "有多少{unit}{y}{things}？"],
    },
  }, {
    expression: "a*b",
    numbers: { a: [2, 20], b: [2, 9] },
    en: {
      facts: [
        "There are {a} {x} {things} {place}, and {b} times as many {y} {things}.",
        "{P} <counts/counted> {a} {x} {things} and {b} times as many {y} ones {place}.",
        "There are {b} times as many {y} {things} as {x} {things} {place}. {a} {things} are {x}.",
        "{a} {x} {things} are {place}. The number of {y} {things} is {b} times that.",
      ],
      questions: ["How many {y} {things} are there?", "How many {things} are {y}?"],
    },
    zh: {
      facts: [
        "{place}有{a}{unit}{x}{things}，{y}{things}的数量是{x}{things}的{b}倍，",
        "{P}数了数，{x}{things}有{a}{unit}，{y}{things}是{x}{things}的{b}倍。",
        "{place}{y}{things}的数量是{x}{things}的{b}倍，{x}{things}有{a}{unit}，",
        "{place}有{x}{things}{a}{unit}，{y}{things}的数量是这个数的{b}倍，",
      ],
      questions: ["{y}{things}有[多少|几]{unit}？", "有多少{unit}{y}{things}？"],
    },
  }],
};
