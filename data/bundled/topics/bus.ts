import type { Topic } from "../topic.ts";
import { measured, nouns } from "../words.ts";

/** Passengers at a stop, which suggests how many ride on. */
export const bus: Topic = {
  name: "bus",
  words: { en: nouns("bus,train,tram,ferry"), zh: measured("辆公交车 列火车 辆电车 辆客车") },
  usual: {
    expression: "a-b+c",
    numbers: { a: [15, 70], b: [2, 20], c: [2, 25] },
    en: {
      facts: [
        "There <are/were> {a} [people|passengers] on a {thing}. At a stop, {b} <get/got> off and {c} <get/got> on.",
        "A {thing} <carries/carried> {a} [people|passengers]. {b} <get/got> off, and then {c} [|more ]<get/got> on.",
        "{a} [people|passengers] <are/were> on the {thing}. Then {b} of them <leave/left> and {c} others <board/boarded>.",
        "A {thing} <starts/started> with {a} passengers. At the next stop {b} people <leave/left> and {c} people <get/got> on.",
        "{P} <counts/counted> {a} people on a {thing}. Later {b} people <get/got> off, while {c} <board/boarded>.",
        "A {thing} with {a} people on it <stops/stopped>. {b} passengers <get/got> off and {c} new passengers <get/got> on.",
        "A {thing} <starts/started> with {a} people on it. Later {c} <get/got> on and {b} <get/got> off.",
        "There <are/were> {a} passengers on a {thing}. At the next stop {b} of them <leave/left>, while {c} new passengers <board/boarded>.",
        "{P} <counts/counted> {a} passengers on the {thing}. Then it <stops/stopped>, {b} <get/got> off and {c} others <get/got> on.",
        "A {thing} <carries/carried> {a} people to a stop, where {b} people <leave/left> and {c} <board/boarded>.",
      ],
      questions: [
        "How many [people|passengers] are on the {thing} now?",
        "How many [people|passengers] does the {thing} carry now?",
      ],
    },
    zh: {
      facts: [
        "一{unit}{things}上有{a}人，到站后下去{b}人，又上来{c}人，",
        "{things}上原有乘客{a}人，先下车{b}人，再上车{c}人，",
        "{a}名乘客坐在{things}上，后来有{b}人下车，{c}人上车。",
        "一{unit}{things}出发时有{a}名乘客，下一站下去了{b}名，上来了{c}名，",
        "{P}数了数，{things}上有{a}人，中途{b}人下车，又有{c}人上车，",
        "一{unit}载有{a}人的{things}到站了，下车{b}人，上车{c}人。",
        "{things}出发时载有{a}人，中途下去了{b}人，又上来了{c}人，",
        "一{unit}{things}上原有{a}名乘客，下一站上来{c}名，下去{b}名，",
        "{P}坐的{things}上有{a}名乘客，到站后有{b}名下车，有{c}名上车。",
        "一{unit}{things}上有乘客{a}名，下一站先下去了{b}名，后来又上来了{c}名，",
      ],
      questions: ["现在车上有多少[人|名乘客]？", "这时{things}上有多少人？"],
    },
  },
  others: [{
    expression: "a+b-c",
    numbers: { a: [25, 70], b: [2, 20], c: [2, 22] },
    en: {
      facts: [
        "At a stop, {b} people <get/got> off a {thing} and {c} <get/got> on. Now there are {a} people on it.",
        "A {thing} carries {a} passengers now, after {b} got off and {c} got on.",
        "Some people <are/were> on the {thing}. Then {b} of them <leave/left> and {c} others <board/boarded>, which <makes/made> {a}.",
        "{P} <counts/counted> {a} people on a {thing} after {b} people <get/got> off and {c} <board/boarded>.",
      ],
      questions: [
        "How many [people|passengers] were on the {thing} [at first|before that]?",
        "How many [people|passengers] did the {thing} start with?",
      ],
    },
    zh: {
      facts: [
        "一{unit}{things}到站后下去{b}人，又上来{c}人，现在车上有{a}人，",
        "{things}上现在有乘客{a}人，刚才下车{b}人，上车{c}人，",
        "{things}上有一些乘客，后来有{b}人下车，{c}人上车，这时有{a}人。",
        "中途{b}人下车、{c}人上车后，{P}数了数，{things}上有{a}人，",
      ],
      questions: ["车上原来有多少[人|名乘客]？", "一开始{things}上有多少人？"],
    },
  }, {
    expression: "a-b-c",
    numbers: { a: [25, 70], b: [2, 20], c: [2, 22] },
    en: {
      facts: [
        "There <are/were> {a} people on a {thing}. {b} <get/got> off at a stop and {c} <get/got> off at the next.",
        "A {thing} <carries/carried> {a} passengers. {b} <get/got> off, and then {c} more <get/got> off.",
        "{a} people <are/were> on the {thing}. Then {b} of them <leave/left>, and later {c} others <leave/left>.",
        "A {thing} <starts/started> with {a} passengers. At the next stop {b} adults and {c} children <get/got> off.",
      ],
      questions: [
        "How many [people|passengers] are on the {thing} now?",
        "How many [people|passengers] are left on the {thing}?",
      ],
    },
    zh: {
      facts: [
        "一{unit}{things}上有{a}人，到站后下去{b}人，下一站又下去{c}人，",
        "{things}上原有乘客{a}人，先下车{b}人，再下车{c}人，",
        "{a}名乘客坐在{things}上，后来有{b}人下车，接着又有{c}人下车。",
        "一{unit}{things}出发时有{a}名乘客，下一站下去了{b}名大人和{c}名儿童，",
      ],
      questions: ["现在车上有多少[人|名乘客]？", "车上还剩多少人？"],
    },
  }],
};
