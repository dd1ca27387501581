import type { Topic } from "../topic.ts";
import { measured, nouns } from "../words.ts";

/** Baking and selling, which suggests what is left. */
export const bakery: Topic = {
  name: "bakery",
  words: {
    en: nouns("cake,roll,pie,muffin,cookie,bun,tart,bagel"),
    zh: measured("个蛋糕 个面包 个蛋挞 块饼干 个月饼 个包子"),
  },
  usual: {
    expression: "a+b-c",
    numbers: { a: [10, 90], b: [5, 60], c: [3, 70] },
    en: {
      facts: [
        "A baker [<makes/made>|<bakes/baked>] {a} {things} in the morning and {b} in the afternoon, and <sells/sold> {c}[| of them].",
        "{P} <has/had> {a} {things}. {he} [<bakes/baked>|<buys/bought>] {b} more and [|then ][<sells/sold>|<gives/gave> away] {c}.",
        "A bakery <has/had> {a} {things}. It <makes/made> {b} more, and then customers <buy/bought> {c}.",
        "{P} <bakes/baked> {a} {things} and {Q} <bakes/baked> {b}. They [<sell/sold>|<give/gave> away] {c} of the {things}.",
        "There <are/were> {a} {things} in a bakery. The baker <adds/added> {b} more and <sells/sold> {c}.",
        "{P} <makes/made> {a} {things}, then another {b}. Later {he} <sells/sold> {c} {things}.",
        "A baker <has/had> {a} {things} and <bakes/baked> another {b}. Customers <buy/bought> {c} of them.",
        "In the morning {P} <makes/made> {a} {things}. In the afternoon {he} <adds/added> {b} more and <sells/sold> {c}.",
        "There <are/were> {a} {things} in a bakery, and {P} <bakes/baked> {b} more. Later {he} <gives/gave> away {c}.",
        "{P} <makes/made> {a} {things} and {Q} <makes/made> another {b}. Then customers <buy/bought> {c} {things}.",
      ],
      questions: ["How many {things} [are left|remain]?", "How many {things} are [there|left] now?"],
    },
    zh: {
      facts: [
        "面点师上午做了{a}{unit}{things}，下午做了{b}{unit}，卖出{c}{unit}，",
        "{P}有{a}{unit}{things}，又[做了|买了]{b}{unit}，[卖掉|送出]{c}{unit}，",
        "点心店原有{things}{a}{unit}，又做好{b}{unit}，顾客买走了{c}{unit}。",
        "{P}做了{a}{unit}{things}，{Q}做了{b}{unit}，他们[卖了|送出]{c}{unit}，",
        "点心店里有{a}{unit}{things}，面点师又做了{b}{unit}，后来卖掉{c}{unit}，",
        "{P}先做了{a}{unit}{things}，再做了{b}{unit}，然后卖出其中的{c}{unit}。",
        "面点师先做好{a}{unit}{things}，再做好{b}{unit}，顾客买走{c}{unit}，",
        "{P}上午做了{things}{a}{unit}，下午又做了{b}{unit}，然后送出其中的{c}{unit}。",
        "点心店里原有{a}{unit}{things}，{P}又做了{b}{unit}，后来卖了{c}{unit}，",
        "{P}有{things}{a}{unit}，{Q}有{b}{unit}，他们一共卖掉{c}{unit}，",
      ],
      questions: ["还[剩|剩下][多少|几]{unit}[{things}|]？", "现在还有多少{unit}{things}？"],
    },
  },
  others: [{
    expression: "(a+b)/c",
    numbers: { a: [10, 90], b: [10, 60], c: [2, 9] },
    en: {
      facts: [
        "A baker <makes/made> {a} {things} in the morning and {b} in the afternoon, and <packs/packed> them {c} to a box.",
        "{P} <has/had> {a} {things}. {he} <bakes/baked> {b} more and <puts/put> them all in boxes of {c}.",
        "{P} <bakes/baked> {a} {things} and {Q} <bakes/baked> {b}. They put {c} {things} in each box.",
        "A bakery <has/had> {a} {things} and <makes/made> {b} more. Each box holds {c} {things}.",
      ],
      questions: ["How many boxes do the {things} fill?", "How many boxes are needed?"],
    },
    zh: {
      facts: [
        "面点师上午做了{a}{unit}{things}，下午做了{b}{unit}，每{c}{unit}装一盒，",
        "{P}有{a}{unit}{things}，又做了{b}{unit}，每盒装{c}{unit}，",
        "{P}做了{a}{unit}{things}，{Q}做了{b}{unit}，他们把每{c}{unit}装成一盒。",
        "点心店原有{things}{a}{unit}，又做好{b}{unit}，一盒能装{c}{unit}，",
      ],
      questions: ["一共可以装[多少|几]盒？", "这些{things}能装多少盒？"],
    },
  }, {
    expression: "a*b-c",
    numbers: { a: [3, 12], b: [6, 24], c: [3, 70] },
    en: {
      facts: [
        "A baker <makes/made> {a} trays of {things} with {b} on each tray, and <sells/sold> {c} {things}.",
        "{P} <has/had> {a} boxes of {b} {things} each. {he} <gives/gave> away {c} {things}.",
        "A bakery <has/had> {a} trays with {b} {things} on each. Customers <buy/bought> {c} {things}.",
        "{P} <bakes/baked> {b} {things} on each of {a} trays. Later {he} <sells/sold> {c} {things}.",
      ],
      questions: ["How many {things} [are left|remain]?", "How many {things} are [there|left] now?"],
    },
    zh: {
      facts: [
        "面点师做了{a}盘{things}，每盘{b}{unit}，卖出{c}{unit}，",
        "{P}有{a}盒{things}，每盒{b}{unit}，送出{c}{unit}，",
        "点心店有{things}{a}盘，每盘有{b}{unit}，顾客买走了{c}{unit}。",
        "{P}每盘做{b}{unit}{things}，做了{a}盘，然后卖掉{c}{unit}，",
      ],
      questions: ["还[剩|剩下][多少|几]{unit}[{things}|]？", "现在还有多少{unit}{things}？"],
    },
  }],
};
