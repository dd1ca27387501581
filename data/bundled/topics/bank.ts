import type { Topic } from "../topic.ts";
import { nouns } from "../words.ts";

/** Money in the bank, which suggests saving at a steady rate. */
export const bank: Topic = {
  name: "bank",
  words: {
    en: nouns("day,week,month"),
    zh: [{ day: "天", days: "天" }, { day: "周", days: "周" }, { day: "月", days: "个月" }],
  },
  usual: {
    expression: "a/b*c",
    numbers: { a: [60, 900], b: [2, 9], c: [2, 20] },
    en: {
      facts: [
        "{P} <pays/paid> the same sum into the bank every {thing}. In {b} {things} {he} <pays/paid> in {$a}.",
        "{P} <saves/saved> {$a} in {b} {things}, putting the same sum in the bank each {thing}.",
        "Over {b} {things}, {P} <puts/put> {$a} into a savings account at a steady rate.",
        "{P}'s savings account <grows/grew> at a steady rate, by {$a} in {b} {things}.",
        "It <takes/took> {P} {b} {things} to save {$a} at the bank.",
        "{P} <puts/put> a total of {$a} in the bank over {b} {things}.",
        "In {b} {things}, {P} <saves/saved> a total of {$a} at the bank.",
        "{P} <pays/paid> {$a} into {his} savings account in {b} {things}.",
        "It <takes/took> {b} {things} for {P}'s savings to grow by {$a}.",
        "{P} <saves/saved> at a steady rate, putting {$a} in the bank over {b} {things}.",
      ],
      questions: [
        "At this rate, how much will {he} save in {c} {things}?",
        "How much money will {he} pay in over {c} {things} at the same rate?",
      ],
    },
    zh: {
      facts: [
        "{P}每{day}往银行存同样多的钱，{b}{days}存了{a}元，",
        "{P}{b}{days}在银行存了{a}元，",
        "在{b}{days}里，{P}一共往储蓄账户存入{a}元。",
        "{P}的储蓄账户{b}{days}增加了{a}元，",
        "{P}在银行存下{a}元用了{b}{days}，",
        "{P}坚持去银行存钱，共存了{a}元，用时{b}{days}。",
        "{P}坚持每{day}去银行存钱，{b}{days}共存了{a}元，",
        "{P}往储蓄账户存入{a}元，一共用时{b}{days}。",
        "{P}用了{b}{days}，在银行存下{a}元，",
        "{P}的银行存款增加{a}元用了{b}{days}，",
      ],
      questions: ["照这样计算，{c}{days}能存多少元？", "按这个速度，{he}{c}{days}可以存多少钱？"],
    },
  },
  others: [{
    expression: "a/(b+c)",
    numbers: { a: [60, 900], b: [5, 40, "%"], c: [5, 40, "%"] },
    en: {
      facts: [
        "{P} <takes/took> {b} of {his} savings out of the bank, and then another {c} of the original sum. That <is/was> {$a} in all.",
        "{P} <takes/took> {$a} from the bank: {b} of {his} savings for rent and {c} of them for food.",
        "From {his} savings account, {P} <pays/paid> {b} for rent and {c} for food, a total of {$a}.",
        "Rent <takes/took> {b} of the money in {P}'s bank account and food <takes/took> {c} of it. Together they cost {$a}.",
      ],
      questions: ["How much money was in the account at first?", "How much had {he} saved before that?"],
    },
    zh: {
      facts: [
        "{P}从银行取出存款的{b}，又取出原有存款的{c}，一共取了{a}元，",
        "{P}从银行取了{a}元，正好是存款的{b}与存款的{c}之和，",
        "{P}用储蓄账户里存款的{b}交房租，{c}买食品，共用去{a}元。",
        "房租占{P}银行存款的{b}，食品占{c}，合起来是{a}元，",
      ],
      questions: ["账户里原来有多少元？", "{he}原来存了多少钱？"],
    },
  }, {
    expression: "a+b*c",
    numbers: { a: [60, 900], b: [10, 90], c: [2, 20] },
    en: {
      facts: [
        "{P} has {$a} in the bank and pays in {$b} every {thing}.",
        "{P} saves {$b} each {thing}. {his} bank account already holds {$a}.",
        "There is {$a} in {P}'s savings account, and {he} adds {$b} each {thing}.",
        "{P}'s savings account starts with {$a} and grows by {$b} every {thing}.",
      ],
      questions: [
        "How much will {he} have after {c} {things}?",
        "After {c} {things}, how much money will be in the account?",
      ],
    },
    zh: {
      facts: [
        "{P}在银行已有{a}元，以后每{day}存{b}元，",
        "{P}每{day}存{b}元，{he}的银行账户里已经有{a}元，",
        "{P}的储蓄账户里有{a}元，{he}每{day}再存入{b}元。",
        "{P}原有银行存款{a}元，每{day}增加{b}元，",
      ],
      questions: ["{c}{days}后{he}一共有多少元？", "存了{c}{days}以后，账户里有多少钱？"],
    },
  }],
};
