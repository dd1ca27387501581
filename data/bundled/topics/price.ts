import type { Topic } from "../topic.ts";
import { GOODS } from "../words.ts";

/** Things bought at a price, which suggests multiplying. */
export const price: Topic = {
  name: "price",
  words: GOODS,
  usual: {
    expression: "a*b",
    numbers: { a: [2, 30], b: [2, 15] },
    en: {
      facts: [
        "[A|Each] {thing} costs {$a}. {P} <buys/bought> {b} [{things}|of them].",
        "{P} <buys/bought> {b} {things} [at|for] {$a} each.",
        "{things} cost {$a} each[. {P}|, and {P}] [<buys/bought>|<orders/ordered>] {b}[| of them].",
        "{P} <buys/bought> {b} {things}. Each [|{thing} ]costs {$a}.",
        "The price of a {thing} is {$a}. {P} <gets/got> {b} {things}.",
        "A shop sells {things} for {$a} each. {P} <buys/bought> {b} {things} there.",
        "{P} [<orders/ordered>|<gets/got>] {b} {things} from a shop. The price of each is {$a}.",
        "In a shop, each {thing} costs {$a}, and {P} <buys/bought> {b}.",
        "At {$a} each, {P} <buys/bought> {b} {things}.",
        "A shop sells {P} {b} {things} that cost {$a} each.",
      ],
      questions: [
        "How much <does/did> {P} [pay|spend][| in all]?",
        "How much [|money ]<do/did> the {things} cost [in total|altogether]?",
        "What is the total [cost|price]?",
      ],
    },
    zh: {
      facts: [
        "[一|每]{unit}{things}{a}元，{P}买了{b}{unit}，",
        "{P}买了{b}{unit}{things}，每{unit}{a}元，",
        "{things}每{unit}{a}元，[买|要买]{b}{unit}，",
        "{P}[要买|订了]{b}{unit}{things}。每{unit}{things}的价格是{a}元。",
        "{things}的单价是{a}元，{P}买{b}{unit}{things}，",
        "商店里一{unit}{things}卖{a}元，{P}买了这样的{b}{unit}，",
        "{P}在商店买了{b}{unit}{things}，单价是{a}元，",
        "每{unit}{things}的价格是{a}元，{P}[要买|订了]{b}{unit}。",
        "{P}要买{b}{unit}{a}元一{unit}的{things}，",
        "商店的{things}每{unit}卖{a}元，{P}买这样的{things}{b}{unit}，",
      ],
      questions: [
        "一共[要|需要|要花]多少[元|钱]？",
        "[应付|要付]多少[元|钱]？",
        "这些{things}的总价是多少元？",
      ],
    },
  },
  others: [{
    expression: "a/b",
    numbers: { a: [10, 180], b: [2, 12] },
    en: {
      facts: [
        "{b} {things} cost {$a} in total.",
        "{P} <pays/paid> {$a} for {b} {things}.",
        "{P} <buys/bought> {b} {things} and <spends/spent> {$a} in all.",
        "A shop sells {b} {things} for a total of {$a}.",
      ],
      questions: [
        "How much <does/did> each {thing} cost[| on average]?",
        "What is the average price of a {thing}?",
      ],
    },
    zh: {
      facts: [
        "{b}{unit}{things}一共{a}元，",
        "{P}花{a}元买了{b}{unit}{things}，",
        "{P}买了{b}{unit}{things}，一共用去{a}元。",
        "商店里{b}{unit}{things}共卖{a}元，",
      ],
      questions: ["[平均|]每{unit}{things}多少[元|钱]？", "{things}的单价是多少元？"],
    },
  }, {
    expression: "a-b",
    numbers: { a: [10, 100], b: [2, 40] },
    en: {
      facts: [
        "A {thing} costs {$b}. {P} <has/had> {$a} and <buys/bought> it.",
        "{P} <has/had> {$a} and <spends/spent> {$b} on a {thing}.",
        "{P} <buys/bought> a {thing} for {$b} out of {his} {$a}.",
        "{P} <takes/took> {$a} to a shop and <pays/paid> {$b} for a {thing}.",
      ],
      questions: ["How much [|money ]does {P} have left?", "How much money is left?"],
    },
    zh: {
      facts: [
        "{things}的价格是{b}元，{P}带了{a}元，买下了它，",
        "{P}有{a}元，买{things}花了{b}元，",
        "{P}买{things}用去{b}元，{he}原来有{a}元。",
        "{P}带{a}元去商店，买{things}付了{b}元，",
      ],
      questions: ["还剩多少[元|钱]？", "{P}还有多少元？"],
    },
  }],
};
