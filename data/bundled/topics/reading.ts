import type { Topic } from "../topic.ts";
import { measured, nouns } from "../words.ts";

/** A book half read, which suggests the pages a day that finish it. */
export const reading: Topic = {
  name: "reading",
  words: { en: nouns("book,novel,comic,storybook"), zh: measured("本书 本小说 本漫画书 本故事书") },
  usual: {
    expression: "(a-b)/c",
    numbers: { a: [60, 400], b: [10, 150], c: [2, 12] },
    en: {
      facts: [
        "A {thing} has {a} pages. {P} has read {b}[| of them| pages] and wants to finish in {c} more days.",
        "{P} has read {b} pages of a {thing} with {a} pages. {he} will read the rest in {c} days.",
        "{P} is reading a {thing} of {a} pages. After {b} pages, {he} has {c} days to finish it.",
        "{P} must finish a {thing} in {c} days. It has {a} pages, and {he} has already read {b}.",
        "Of the {a} pages in {his} {thing}, {P} has read {b}. {he} plans to read the rest over {c} days.",
        "There are {a} pages in a {thing}. {P} reads {b} pages first, and the rest in {c} days.",
        "{P} has already read {b} of the {a} pages in a {thing}, and plans to finish in {c} more days.",
        "{P} has {c} days to read the rest of a {thing} with {a} pages. {he} has read {b} pages.",
        "After reading {b} pages of a {thing} of {a} pages, {P} wants to finish it in {c} days.",
        "{P}'s {thing} has {a} pages. {he} reads {b} first and must read the rest over {c} days.",
      ],
      questions: [
        "How many pages a day is that[| on average] for the rest?",
        "How many of the remaining pages must {he} read each day[| on average]?",
      ],
    },
    zh: {
      facts: [
        "一本{things}有{a}页，{P}已经看了{b}页，剩下的要{c}天看完，",
        "{P}看了一本{a}页的{things}中的{b}页，其余的计划{c}天看完，",
        "{P}在读一本{a}页的{things}，读了{b}页后，还有{c}天可以读。",
        "{P}要在{c}天内看完一本{things}，全书{a}页，{he}已经看了{b}页，",
        "一本{things}共{a}页，{P}先读了{b}页，余下的用{c}天读完，",
        "{P}的{things}一共{a}页，已读{b}页，准备再用{c}天读完。",
        "{P}已经读了{b}页{things}，全书共{a}页，剩下的准备{c}天读完，",
        "一本{a}页的{things}，{P}先看了{b}页，其余的要在{c}天内看完。",
        "{P}计划再用{c}天读完一本{a}页的{things}，{he}已读{b}页，",
        "{P}在看一本{things}，一共{a}页，看了{b}页后，余下的还有{c}天可以看，",
      ],
      questions: ["剩下的平均每天要[看|读]多少页？", "接下来{he}平均每天[看|读]多少页才能完成？"],
    },
  },
  others: [{
    expression: "a-b*c",
    numbers: { a: [100, 400], b: [8, 30], c: [2, 12] },
    en: {
      facts: [
        "A {thing} has {a} pages. {P} reads {b} pages a day for {c} days.",
        "{P} has read {b} pages each day for {c} days, in a {thing} with {a} pages.",
        "{P} is reading a {thing} of {a} pages. For {c} days {he} reads {b} pages every day.",
        "There are {a} pages in a {thing}. {P} has read it for {c} days, {b} pages each day.",
      ],
      questions: ["How many pages [are left|remain]?", "How many pages must {he} still read?"],
    },
    zh: {
      facts: [
        "一本{things}有{a}页，{P}每天看{b}页，看了{c}天，",
        "{P}每天读{b}页，已经读了{c}天，这本{things}共{a}页，",
        "{P}在读一本{a}页的{things}，{c}天里每天读{b}页。",
        "一本{things}共{a}页，{P}已经看了{c}天，每天看{b}页，",
      ],
      questions: ["还剩多少页？", "{he}还有多少页没有[看|读]？"],
    },
  }, {
    expression: "a*b/c",
    numbers: { a: [10, 40], b: [6, 24], c: [2, 12] },
    en: {
      facts: [
        "{P} can finish a {thing} by reading {a} pages a day for {b} days. {he} wants to finish it in {c} days instead.",
        "A {thing} takes {P} {b} days at {a} pages a day, but {he} has {c} days to finish it.",
        "At {a} pages each day, {P} would read a {thing} in {b} days. {he} plans to read it in {c} days instead.",
        "{P} must finish a {thing} in {c} days. It would take {b} days at {a} pages a day.",
      ],
      questions: [
        "How many pages must {he} read each day[| on average]?",
        "How many pages a day does {he} need to read?",
      ],
    },
    zh: {
      facts: [
        "一本{things}，{P}每天看{a}页，{b}天可以看完。如果要{c}天看完，",
        "{P}看一本{things}，{b}天能看完，每天看{a}页。现在改为{c}天看完，",
        "{P}原计划每天读{a}页，{b}天读完一本{things}，实际要{c}天读完，",
        "{P}要在{c}天内看完一本{things}。如果每天看{a}页，需要{b}天。要按时看完，",
      ],
      questions: ["平均每天要[看|读]多少页？", "{he}每天应该[看|读]多少页？"],
    },
  }],
};
