/** The probe's irrelevant sentences. They are model-written, and training never inserts one of them. */
import { Random } from "../../support/random.ts";
import type { Language, Problem } from "../problem.ts";
import { type Sentence, withSentence } from "./insert.ts";
import { topicOf } from "./topic.ts";

/** Each with the words of a problem to which it might matter after all. */
const PROBE_SENTENCES: Readonly<Record<Language, readonly (readonly [Sentence, unless?: RegExp])[]>> = {
  zh: [
    ["@家的门牌号是#"],
    ["@在一份旧报纸上读到过#&"],
    ["邻镇的一家小店有#&", /邻镇|小店/],
    ["@的一位远房亲戚有#&", /亲戚/],
    ["很多年以前别处有过#&"],
    ["@昨晚梦见了#&"],
    ["@最喜欢的数是#"],
  ],
  en: [
    ["@ lives at house number #"],
    ["@ once read about # & in an old newspaper"],
    ["A shop in another town has # &", /shop|store|town/i],
    ["A distant cousin of @ owns # &", /cousin/i],
    ["Many years ago a stranger had # &"],
    ["Last night @ dreamt of # &"],
    ["The lucky number of @ is #"],
  ],
};

/** The problem with `count` of the sentences, 5 at most. They follow from its text, so every run meets the same. */
export function withProbeSentences(problem: Problem, count: number): Problem {
  const random = new Random("distractors", problem.text);
  const topic = topicOf(problem);
  const fitting = PROBE_SENTENCES[topic.language].filter(([, unless]) => !unless?.test(problem.text));
  return random.shuffled(fitting).slice(0, count)
    .reduce((longer, [sentence]) => withSentence(longer, topic, sentence, random), problem);
}
