import type { Topic } from "../topic.ts";
import { measured, nouns } from "../words.ts";

/** Facts that only the question tells apart. */
const FACTS = {
  en: [
    "{P} {scores} {a} {things}. {Q} {scores} {b}[| {things}].",
    "{P} {scores} {a} {things} and {Q} {scores} {b}[| {things}].",
    "{Q} {scores} {b} {things}, while {P} {scores} {a}.",
    "[This week|This month], {P} {scores} {a} {things}, but {Q} {scores} only {b}.",
    "{Q} {scores} {b} {things}. A friend, {P}, {scores} {a} {things}.",
    "{P} and {Q} <are/were> friends. {P} {scores} {a} {things}, and {Q} {scores} {b}.",
    "{P} {scores} {a} {things}, while {his} friend {Q} {scores} only {b}.",
    "[This week|This month] {Q} {scores} {b} {things} and {P} {scores} {a}.",
    "{Q} {scores} only {b} {things}, but {P} {scores} {a}[| {things}].",
    "{P} {scores} {a} {things}. A friend, {Q}, {scores} {b}.",
  ],
  zh: [
    "{P}{scores}{a}{unit}{things}，{Q}{scores}{b}{unit}，",
    "{P}{scores}{a}{unit}{things}。{Q}{scores}{b}{unit}{things}。",
    "{Q}{scores}{b}{unit}{things}，而{P}{scores}{a}{unit}，",
    "[这个星期|这个月]，{P}{scores}{a}{unit}{things}，{Q}只{scores}{b}{unit}，",
    "已知{Q}{scores}{b}{unit}{things}，{P}{scores}{a}{unit}{things}，",
    "{P}和{Q}比一比，{P}{scores}{a}{unit}{things}，{Q}{scores}{b}{unit}。",
    "{Q}只{scores}{b}{unit}{things}，{P}{scores}{a}{unit}。",
    "已知{P}{scores}{a}{unit}{things}，而{Q}{scores}{b}{unit}，",
    "[这个星期|这个月]，{Q}{scores}{b}{unit}{things}，{P}{scores}{a}{unit}{things}，",
    "{Q}和{P}比一比，{Q}{scores}{b}{unit}{things}，{P}{scores}{a}{unit}，",
  ],
};

/** Two people's counts side by side, which suggests their difference. */
export const contest: Topic = {
  name: "contest",
  words: {
    en: [
      ...nouns("point,goal", { scores: "<scores/scored>", score: "score" }),
      ...nouns("lap,mile", { scores: "<runs/ran>", score: "run" }),
      ...nouns("medal,sticker,marble", { scores: "<wins/won>", score: "win" }),
      ...nouns("apple,flower", { scores: "<picks/picked>", score: "pick" }),
      ...nouns("book,card,pencil", { scores: "<has/had>", score: "have" }),
    ],
    zh: [
      ...measured("个球", { scores: "投进" }),
      ...measured("道题", { scores: "做对" }),
      ...measured("只纸鹤 颗星星", { scores: "折了" }),
      ...measured("个苹果 朵花", { scores: "摘了" }),
      ...measured("棵树", { scores: "种了" }),
      ...measured("本书 张卡片", { scores: "有" }),
    ],
  },
  usual: {
    expression: "a-b",
    numbers: { a: [6, 70], b: [2, 50] },
    en: {
      facts: FACTS.en,
      questions: [
        "How many more {things} <does/did> {P} {score} than {Q}?",
        "How many fewer {things} <does/did> {Q} {score} than {P}?",
        "What is the difference between their numbers of {things}?",
      ],
    },
    zh: {
      facts: FACTS.zh,
      questions: ["{P}比{Q}多[多少|几]{unit}？", "{Q}比{P}少[多少|几]{unit}？", "他们相差多少{unit}？"],
    },
  },
  others: [{
    expression: "a+b",
    numbers: { a: [6, 70], b: [2, 50] },
    en: {
      facts: FACTS.en,
      questions: [
        "How many {things} <do/did> they {score} [together|in all|altogether]?",
        "What is their total number of {things}?",
      ],
    },
    zh: {
      facts: FACTS.zh,
      questions: ["他们一共{scores}[多少|几]{unit}[{things}|]？", "{P}和{Q}合起来是多少{unit}？"],
    },
  }, {
    expression: "a/b",
    numbers: { a: [6, 70], b: [2, 12] },
    en: {
      facts: FACTS.en,
      questions: [
        "How many times as many {things} <does/did> {P} {score} as {Q}?",
        "{P}'s number of {things} is how many times {Q}'s?",
      ],
    },
    zh: {
      facts: FACTS.zh,
      questions: ["{P}的数量是{Q}的[多少|几]倍？", "{P}的{things}数是{Q}的几倍？"],
    },
  }],
};
