import type { Topic } from "../topic.ts";
import { THINGS } from "../words.ts";

/** One person has more than another, which suggests adding. */
export const more: Topic = {
  name: "more",
  words: THINGS,
  usual: {
    expression: "a+b",
    numbers: { a: [3, 60], b: [2, 30] },
    en: {
      facts: [
        "{P} <has/had> {a} {things}. {Q} <has/had> {b} more [|{things} ]than {P}.",
        "{Q} <has/had> {b} more {things} than {P}, who <has/had> {a}.",
        "{P} <has/had> {a} {things}, and {Q} <has/had> {b} more than {he} <does/did>.",
        "{Q} <has/had> {b} {things} more than {P}. {P} <has/had> {a} {things}.",
        "There <are/were> {a} {things} in {P}'s bag. {Q} <has/had> {b} more than that.",
        "{P} <owns/owned> {a} {things}, while {Q} <owns/owned> {b} more than {P}.",
        "{P} <has/had> {a} {things} in a bag, while {Q} <has/had> {b} more.",
        "{Q} <owns/owned> {b} more {things} than {P}. {P} <owns/owned> {a}.",
        "Compared with {P}, who <has/had> {a} {things}, {Q} <has/had> {b} more.",
        "{Q} <has/had> {b} more {things} than {P}, and {P} <has/had> {a}.",
      ],
      questions: ["How many {things} <does/did> {Q} have?", "How many <does/did> {Q} have?"],
    },
    zh: {
      facts: [
        "{P}有{a}{unit}{things}，{Q}比{P}多{b}{unit}，",
        "{Q}的{things}比{P}多{b}{unit}，{P}有{a}{unit}，",
        "{P}有{things}{a}{unit}，{Q}的{things}比{he}多{b}{unit}。",
        "{Q}比{P}多{b}{unit}{things}。已知{P}有{a}{unit}{things}，",
        "{P}的袋子里有{a}{unit}{things}，{Q}的比{P}的还多{b}{unit}，",
        "已知{P}的{things}有{a}{unit}，而{Q}比{he}多{b}{unit}，",
        "{P}有{a}{unit}{things}。{Q}的{things}比{P}的多{b}{unit}。",
        "{Q}比{P}多{b}{unit}{things}，而{P}有{a}{unit}，",
        "已知{Q}的{things}比{P}的还多{b}{unit}，{P}有{things}{a}{unit}，",
        "{P}的{things}是{a}{unit}，{Q}比{P}还多{b}{unit}，",
      ],
      questions: ["{Q}有[多少|几]{unit}[{things}|]？", "{Q}的{things}有多少{unit}？"],
    },
  },
  others: [{
    expression: "a-b",
    numbers: { a: [10, 70], b: [2, 30] },
    en: {
      facts: [
        "{P} <has/had> {a} {things}, which <is/was> {b} more than {Q} <has/had>.",
        "{P} <has/had> {a} {things}. {Q} <has/had> {b} fewer [|{things} ]than {P}.",
        "{Q} <has/had> {b} fewer {things} than {P}, who <has/had> {a}.",
        "{P} <owns/owned> {a} {things}. That <is/was> {b} more than {Q} <owns/owned>.",
      ],
      questions: ["How many {things} <does/did> {Q} have?", "How many <does/did> {Q} have?"],
    },
    zh: {
      facts: [
        "{P}有{a}{unit}{things}，比{Q}多{b}{unit}，",
        "{P}有{a}{unit}{things}，{Q}比{P}少{b}{unit}，",
        "{Q}的{things}比{P}少{b}{unit}，{P}有{a}{unit}，",
        "已知{P}有{things}{a}{unit}，比{Q}的多{b}{unit}。",
      ],
      questions: ["{Q}有[多少|几]{unit}[{things}|]？", "{Q}的{things}有多少{unit}？"],
    },
  }, {
    expression: "a*b",
    numbers: { a: [2, 25], b: [2, 9] },
    en: {
      facts: [
        "{P} <has/had> {a} {things}. {Q} <has/had> {b} times as many[| as {P}].",
        "{Q} <has/had> {b} times as many {things} as {P}, who <has/had> {a}.",
        "{P} <owns/owned> {a} {things}, and {Q} <owns/owned> {b} times as many as {he} <does/did>.",
        "{Q} <has/had> {b} times as many {things} as {P}. {P} <has/had> {a} {things}.",
      ],
      questions: ["How many {things} <does/did> {Q} have?", "How many <does/did> {Q} have?"],
    },
    zh: {
      facts: [
        "{P}有{a}{unit}{things}，{Q}的{things}是{P}的{b}倍，",
        "{Q}的{things}是{P}的{b}倍，{P}有{a}{unit}，",
        "{P}有{things}{a}{unit}，{Q}的数量是{he}的{b}倍。",
        "已知{P}的{things}有{a}{unit}，而{Q}的是{P}的{b}倍，",
      ],
      questions: ["{Q}有[多少|几]{unit}[{things}|]？", "{Q}的{things}有多少{unit}？"],
    },
  }],
};
