import type { Topic } from "../topic.ts";
import { measured, nouns } from "../words.ts";

/** Things shared out, which suggests dividing. */
export const sharing: Topic = {
  name: "sharing",
  words: {
    en: [["child", "children"], ["friend", "friends"], ["student", "students"], ["person", "people"], [
      "guest",
      "guests",
    ]].flatMap(([child, children]) =>
      nouns("apple,sweet,cookie,pencil,sticker,marble,orange,book,card,balloon,cupcake", { child, children })
    ),
    zh: ["小朋友", "同学", "学生", "朋友", "人"].flatMap((children) =>
      measured("个苹果 颗糖 块饼干 支铅笔 张贴纸 个橘子 本书 张卡片 个气球 个桃子", { children })
    ),
  },
  usual: {
    expression: "a/b",
    numbers: { a: [6, 120], b: [2, 12] },
    en: {
      facts: [
        "{P} [<shares/shared>|<divides/divided>|<splits/split>] {a} {things} [equally|evenly] [among|between] {b} {children}.",
        "{a} {things} <are/were> [shared|divided|split] [equally|evenly] [among|between] {b} {children}.",
        "{b} {children} [<share/shared>|split] {a} {things} [equally|evenly].",
        "{P} <has/had> {a} {things}[. {he}| and] [<shares/shared>|<divides/divided>] them [equally|evenly] among {b} {children}.",
        "There <are/were> {a} {things} and {b} {children}. The {children} <share/shared> them equally.",
        "{P} <gives/gave> {a} {things} to {b} {children} in equal shares.",
        "A teacher <has/had> {a} {things} to [share|divide] equally among {b} {children}.",
        "{b} {children} <have/had> {a} {things} to [share|divide|split] [equally|evenly].",
        "{P} <buys/bought> {a} {things} and <gives/gave> them to {b} {children} in equal shares.",
        "There <are/were> {a} {things} to be [shared|divided] [equally|evenly] by {b} {children}.",
        "A teacher <gives/gave> {b} {children} equal shares of {a} {things}.",
      ],
      questions: [
        "How many [|{things} ]<does/did> each {child} [get|receive]?",
        "How many {things} <go/went> to each {child}?",
        "What <is/was> each {child}'s share?",
      ],
    },
    zh: {
      facts: [
        "{P}把{a}{unit}{things}平均分给{b}个{children}，",
        "[把|]{a}{unit}{things}平均分给{b}个{children}，",
        "{b}个{children}[平分|平均分]{a}{unit}{things}，",
        "{P}有{a}{unit}{things}，平均分给{b}个{children}。",
        "有{a}{unit}{things}和{b}个{children}，大家分得一样多，",
        "{P}买来{things}{a}{unit}，全部平均分给了{b}个{children}，",
        "老师要给{b}个{children}平均分{a}{unit}{things}，",
        "老师把{a}{unit}{things}平均分给了{b}个{children}。",
        "有{b}个{children}，大家平分{a}{unit}{things}，",
        "有{things}{a}{unit}，要全部分给{b}个{children}，每人分得一样多，",
        "{P}买来{a}{unit}{things}，给{b}个{children}平分，",
      ],
      questions: [
        "每人[分到|分得|得到][多少|几]{unit}？",
        "每个{children}[能|可以]分到[多少|几]{unit}{things}？",
        "平均每人多少{unit}？",
      ],
    },
  },
  others: [{
    expression: "a*b",
    numbers: { a: [2, 15], b: [2, 12] },
    en: {
      facts: [
        "{P} <shares/shared> some {things} equally among {b} {children}, and each <gets/got> {a}.",
        "Some {things} <are/were> divided evenly among {b} {children}. Each {child} <receives/received> {a}.",
        "{b} {children} <share/shared> a pile of {things} equally and <get/got> {a} each.",
        "A teacher <gives/gave> {a} {things} to each of {b} {children}.",
      ],
      questions: [
        "How many {things} <are/were> shared[| in all]?",
        "What <is/was> the total number of {things}?",
      ],
    },
    zh: {
      facts: [
        "{P}把一些{things}平均分给{b}个{children}，每人分到{a}{unit}，",
        "一些{things}平均分给{b}个{children}，每人正好得到{a}{unit}。",
        "{b}个{children}平分一堆{things}，每人分得{a}{unit}，",
        "老师给每个{children}分{a}{unit}{things}，分给了{b}个{children}，",
      ],
      questions: ["一共分了[多少|几]{unit}{things}？", "这些{things}共有多少{unit}？"],
    },
  }, {
    expression: "a-b",
    numbers: { a: [20, 120], b: [6, 60] },
    en: {
      facts: [
        "{P} <has/had> {a} {things} and <shares/shared> {b} of them among some {children}.",
        "Of {a} {things}, {b} <are/were> divided among the {children}.",
        "Some {children} <share/shared> {b} of {P}'s {a} {things}.",
        "A teacher <has/had> {a} {things}. The {children} <get/got> {b} of them in all.",
      ],
      questions: ["How many {things} <are/were> not shared?", "How many {things} <are/were> left?"],
    },
    zh: {
      facts: [
        "{P}有{a}{unit}{things}，把其中{b}{unit}分给了一些{children}，",
        "{a}{unit}{things}中，有{b}{unit}平均分给了几个{children}，",
        "几个{children}平分了{P}的{a}{unit}{things}中的{b}{unit}。",
        "老师有{things}{a}{unit}，一共分给大家{b}{unit}，",
      ],
      questions: ["还有多少{unit}没有分？", "还剩[多少|几]{unit}{things}？"],
    },
  }],
};
