import type { Topic } from "../topic.ts";
import { measured, nouns } from "../words.ts";

/** Facts that only the question tells apart. */
const FACTS = {
  en: [
    "A {thing} [normally|usually] costs {$a}. In a sale it is {b} off.",
    "The original price of a {thing} is {$a}. The shop [cuts|reduces] it by {b}.",
    "A shop takes {b} off a {thing} that [normally|usually] costs {$a}.",
    "{P} <sees/saw> a {thing} with an original price of {$a} and a discount of {b}.",
    "There is a {b} discount on a {thing} whose original price is {$a}.",
    "A {thing} was {$a} before its price was [cut|reduced] by {b}.",
    "In a sale, a shop [cuts|reduces] a {thing} by {b} from its original price of {$a}.",
    "{P} <sees/saw> a {thing} that [normally|usually] costs {$a}. Now the shop takes {b} off.",
    "There is {b} off a {thing} that was {$a} before the sale.",
    "A shop gives a discount of {b} on a {thing} that [normally|usually] costs {$a}.",
  ],
  zh: [
    "一{unit}{things}原价{a}元，现在降价{b}，",
    "{things}的原价是{a}元，商店促销，[便宜|优惠]{b}。",
    "商店把原价{a}元的{things}降价{b}出售，",
    "{P}看中一{unit}原价{a}元的{things}，现在可以优惠{b}，",
    "促销期间{things}降价{b}，它的原价是{a}元，",
    "一{unit}{things}原来卖{a}元，后来价格降低了{b}，",
    "商店的{things}降价{b}出售，原价是{a}元，",
    "{P}看中的{things}原来卖{a}元，促销期间[便宜|优惠]{b}，",
    "原价{a}元的{things}，现在价格降低了{b}。",
    "商店促销优惠{b}，一{unit}{things}原来卖{a}元，",
  ],
};

/** A discount, which suggests the new price. */
export const sale: Topic = {
  name: "sale",
  words: {
    en: nouns("coat,bike,lamp,desk,phone,chair,camera,jacket,guitar,watch"),
    zh: measured("件外套 辆自行车 盏台灯 张书桌 部手机 把椅子 台相机 把吉他 块手表"),
  },
  usual: {
    expression: "a*(1-b)",
    numbers: { a: [20, 900], b: [5, 45, "%"] },
    en: {
      facts: FACTS.en,
      questions: [
        "What is the [sale|new] price[| of the {thing}]?",
        "How much does the {thing} cost [now|after the discount]?",
      ],
    },
    zh: {
      facts: FACTS.zh,
      questions: ["[现价是|现在的售价是]多少元？", "现在买这{unit}{things}要多少[元|钱]？"],
    },
  },
  others: [{
    expression: "a*b",
    numbers: { a: [20, 900], b: [5, 45, "%"] },
    en: {
      facts: FACTS.en,
      questions: ["How much money does the discount save?", "By how many dollars does the price fall?"],
    },
    zh: {
      facts: FACTS.zh,
      questions: ["比原来便宜了多少元？", "现在买可以节省多少[元|钱]？"],
    },
  }, {
    expression: "a/(1-b)",
    numbers: { a: [20, 900], b: [5, 45, "%"] },
    en: {
      facts: [
        "A {thing} costs {$a} in a sale, after {b} is taken off.",
        "The sale price of a {thing} is {$a}, after the shop cuts it by {b}.",
        "After a discount of {b}, {P} <pays/paid> {$a} for a {thing}.",
        "The price of a {thing} was reduced by {b} and is now {$a}.",
      ],
      questions: ["What was the original price[| of the {thing}]?", "How much did the {thing} cost before?"],
    },
    zh: {
      facts: [
        "一{unit}{things}降价{b}后卖{a}元，",
        "{things}的现价是{a}元，比原价便宜{b}。",
        "商店促销优惠{b}，{P}买一{unit}{things}花了{a}元，",
        "一{unit}{things}的价格降低了{b}，现在卖{a}元，",
      ],
      questions: ["原价是多少元？", "这{unit}{things}原来卖多少[元|钱]？"],
    },
  }],
};
