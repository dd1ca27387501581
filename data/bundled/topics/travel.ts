import type { Topic } from "../topic.ts";
import { measured, nouns } from "../words.ts";

/** A journey, which suggests speed times time. */
export const travel: Topic = {
  name: "travel",
  words: {
    en: nouns("car,train,truck,van,coach,motorbike").flatMap((
      words,
    ) => [{ ...words, km: "km" }, { ...words, km: "miles" }, { ...words, km: "kilometres" }]),
    zh: measured("辆汽车 列火车 辆卡车 辆客车 辆货车 辆摩托车"),
  },
  usual: {
    expression: "a*b",
    numbers: { a: [30, 95], b: [2, 12] },
    en: {
      facts: [
        "A {thing} [travels|goes|moves] at {a} {km} [per|an] hour for {b} hours.",
        "A {thing} [travels|covers] {a} {km} [each|every|per] hour. It [travels|runs] for {b} hours.",
        "{P} <drives/drove> a {thing} for {b} hours at {a} {km} [per|an] hour.",
        "The speed of a {thing} is {a} {km} per hour. Its [trip|journey] takes {b} hours.",
        "For {b} hours, a {thing} keeps a speed of {a} {km} [per|an] hour.",
        "A {thing} travels for {b} hours at [a|an average] speed of {a} {km} per hour.",
        "For {b} hours, a {thing} [travels|goes|moves] at {a} {km} [per|an] hour.",
        "{P} <drives/drove> a {thing} at a speed of {a} {km} per hour. The [trip|journey] <takes/took> {b} hours.",
        "A {thing} keeps an average speed of {a} {km} [per|an] hour for {b} hours.",
        "On a [trip|journey] of {b} hours, a {thing} covers {a} {km} [each|every] hour.",
      ],
      questions: [
        "How far does the {thing} [go|travel]?",
        "How many {km} does it [cover|travel][| in all]?",
        "What distance does it cover?",
      ],
    },
    zh: {
      facts: [
        "一{unit}{things}每小时[行|行驶]{a}千米，[行|行驶]了{b}小时，",
        "一{unit}{things}以每小时{a}千米的速度行驶{b}小时，",
        "{P}乘{things}走了{b}小时，每小时行{a}千米，",
        "{things}的速度是每小时{a}千米，全程用了{b}小时。",
        "一{unit}{things}从甲地到乙地用了{b}小时，平均每小时行{a}千米，",
        "一{unit}{things}连续行驶{b}小时，速度是每小时{a}千米，",
        "{P}乘{things}从甲地到乙地，每小时行{a}千米，用了{b}小时，",
        "一{unit}{things}行驶了{b}小时，平均每小时行驶{a}千米。",
        "一{unit}{things}的速度是每小时{a}千米，连续走了{b}小时，",
        "{things}以每小时{a}千米的速度行完全程，用了{b}小时，",
      ],
      questions: ["一共[行|行驶]了多少千米？", "这段路程是多少千米？", "它走了多远？"],
    },
  },
  others: [{
    expression: "a/b",
    numbers: { a: [90, 800], b: [2, 12] },
    en: {
      facts: [
        "A {thing} [travels|covers] {a} {km} in {b} hours.",
        "{P} <drives/drove> a {thing} for {b} hours and <covers/covered> {a} {km}.",
        "A {thing} takes {b} hours for a [trip|journey] of {a} {km}.",
        "In {b} hours, a {thing} goes a distance of {a} {km}.",
      ],
      questions: [
        "What is its average speed[| in {km} per hour]?",
        "How many {km} does it travel per hour[| on average]?",
      ],
    },
    zh: {
      facts: [
        "一{unit}{things}{b}小时[行|行驶]了{a}千米，",
        "{P}乘{things}走了{a}千米，用了{b}小时，",
        "甲地到乙地有{a}千米，一{unit}{things}行完全程用了{b}小时。",
        "一{unit}{things}连续行驶{b}小时，路程是{a}千米，",
      ],
      questions: ["平均每小时[行|行驶]多少千米？", "它的平均速度是每小时多少千米？"],
    },
  }, {
    expression: "a-b",
    numbers: { a: [120, 800], b: [30, 400] },
    en: {
      facts: [
        "A {thing} must travel {a} {km}. It has covered {b} {km}.",
        "{P} is driving a {thing} on a trip of {a} {km} and has gone {b} {km}.",
        "A {thing} has covered {b} {km} of a journey of {a} {km}.",
        "The distance to the city is {a} {km}. A {thing} has travelled {b} {km} of it.",
      ],
      questions: ["How far does it still have to go?", "How many {km} [are left|remain]?"],
    },
    zh: {
      facts: [
        "一{unit}{things}要行驶{a}千米，已经行了{b}千米，",
        "{P}乘{things}去{a}千米外的城市，已经走了{b}千米，",
        "一{unit}{things}已经行驶了{b}千米，全程是{a}千米。",
        "甲地到乙地有{a}千米，一{unit}{things}从甲地开出了{b}千米，",
      ],
      questions: ["还要[行|行驶]多少千米？", "还剩多少千米？"],
    },
  }],
};
