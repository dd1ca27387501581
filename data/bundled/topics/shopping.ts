import type { Topic } from "../topic.ts";
import { GOODS } from "../words.ts";

/** A purse and a purchase, which suggests the money left. */
export const shopping: Topic = {
  name: "shopping",
  words: GOODS,
  usual: {
    expression: "a-b*c",
    numbers: { a: [20, 200], b: [2, 9], c: [2, 20] },
    en: {
      facts: [
        "{P} <has/had> {$a}[. {he}| and] <buys/bought> {b} {things} [at|for] {$c} each.",
        "{P} <takes/took> {$a} to the market. {things} cost {$c} each, and {he} <buys/bought> {b}.",
        "{P} <buys/bought> {b} {things} [at|for] {$c} each out of {his} {$a}.",
        "Each {thing} at the market costs {$c}. {P} <has/had> {$a} and <buys/bought> {b} {things}.",
        "{P} <goes/went> shopping with {$a}. {he} <buys/bought> {b} {things}, and each costs {$c}.",
        "With {$a} in {his} wallet, {P} <pays/paid> for {b} {things} that cost {$c} each.",
        "{P} <buys/bought> {b} {things} that cost {$c} each. {he} <has/had> {$a} in {his} wallet to pay with.",
        "{things} cost {$c} each at the market. {P} <takes/took> {$a} and <pays/paid> for {b}.",
        "Out of {$a}, {P} <pays/paid> for {b} {things} at {$c} each.",
        "{P} <goes/went> to the market with {$a} and <buys/bought> {b} {things} for {$c} each.",
      ],
      questions: ["How much [|money ]does {P} have left?", "How much money [is left|remains]?"],
    },
    zh: {
      facts: [
        "{P}有{a}元，买了{b}{unit}{things}，每{unit}{c}元，",
        "{P}带{a}元去超市，{things}每{unit}{c}元，{he}买了{b}{unit}，",
        "{P}买了{b}{unit}{things}，每{unit}{c}元，{he}原来有{a}元，",
        "超市里每{unit}{things}{c}元。{P}带了{a}元，买了{b}{unit}。",
        "{P}拿着{a}元去购物，买了{b}{unit}单价{c}元的{things}，",
        "{P}的钱包里有{a}元，{he}以每{unit}{c}元的价格买了{b}{unit}{things}，",
        "{P}去超市买了{b}{unit}{things}，每{unit}{c}元，{he}带了{a}元，",
        "{P}原来有{a}元，每{unit}{things}的价格是{c}元，{he}买了{b}{unit}。",
        "{things}的单价是{c}元，{P}买了{b}{unit}，{he}的钱包里原来有{a}元，",
        "{P}拿着{a}元买{things}，买了{b}{unit}，每{unit}{c}元，",
      ],
      questions: ["还[剩|剩下]多少[元|钱]？", "{P}现在还有多少元？"],
    },
  },
  others: [{
    expression: "(a-b)/c",
    numbers: { a: [30, 200], b: [5, 60], c: [2, 9] },
    en: {
      facts: [
        "{P} <has/had> {$a}. {he} <buys/bought> {c} {things} and <has/had> {$b} left.",
        "{P} <takes/took> {$a} to the market and <has/had> {$b} left after buying {c} {things}.",
        "After buying {c} {things} out of {his} {$a}, {P} <has/had> {$b} left.",
        "{P} <goes/went> shopping with {$a} and <buys/bought> {c} {things}. {$b} <is/was> left.",
      ],
      questions: [
        "How much <does/did> each {thing} cost[| on average]?",
        "What is the average price of a {thing}?",
      ],
    },
    zh: {
      facts: [
        "{P}有{a}元，买了{c}{unit}{things}，还剩{b}元，",
        "{P}带{a}元去超市，买了{c}{unit}{things}后还剩下{b}元，",
        "{P}买{c}{unit}{things}，付了{a}元，找回{b}元，",
        "{P}拿着{a}元去购物，买完{c}{unit}{things}还有{b}元。",
      ],
      questions: ["[平均|]每{unit}{things}多少[元|钱]？", "{things}的单价是多少元？"],
    },
  }, {
    expression: "b*c+a",
    numbers: { a: [5, 90], b: [2, 9], c: [2, 20] },
    en: {
      facts: [
        "{P} <buys/bought> {b} {things} at {$c} each and <has/had> {$a} left.",
        "At the market, {things} cost {$c} each. {P} <buys/bought> {b} and still <has/had> {$a}.",
        "{P} <has/had> {$a} left after buying {b} {things} for {$c} each.",
        "{P} <goes/went> shopping and <pays/paid> for {b} {things} that cost {$c} each. {$a} <is/was> left.",
      ],
      questions: [
        "How much money did {P} have [at first|before that]?",
        "How much money did {P} start with?",
      ],
    },
    zh: {
      facts: [
        "{P}买了{b}{unit}{things}，每{unit}{c}元，还剩{a}元，",
        "超市里{things}每{unit}{c}元，{P}买了{b}{unit}后还有{a}元，",
        "{P}现在还剩{a}元，{he}刚买了{b}{unit}{things}，每{unit}{c}元。",
        "{P}去购物，买了{b}{unit}单价{c}元的{things}，剩下{a}元，",
      ],
      questions: ["{P}原来有多少[元|钱]？", "一开始{P}带了多少元？"],
    },
  }],
};
