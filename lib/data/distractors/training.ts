/** Irrelevant sentences to train with: clauses of other training problems, and model-written ones. */
import type { Random } from "../../support/random.ts";
import { clausesOf } from "../clauses.ts";
import type { Language, Problem } from "../problem.ts";
import { type Sentence, withSentence } from "./insert.ts";
import { topicOf } from "./topic.ts";

const TRAINING_SENTENCES: Readonly<Record<Language, readonly Sentence[]>> = {
  zh: [
    "@坐#路公共汽车回家",
    "@住在#楼",
    "@的同桌有#&",
    "隔壁的王奶奶有#&",
    "另一个学校买了#&",
    "@在电视上看到#&",
    "书上画着#&",
    "前年外地的工厂用了#&",
    "@听说别人有#&",
    "那天的气温是#度",
    "@的学号是#",
    "附近的仓库里还放着#&",
  ],
  en: [
    "@ takes bus # to get home",
    "@ is # years old",
    "The boy next door has # &",
    "Another school bought # &",
    "@ saw # & on television",
    "A picture shows # &",
    "Somebody else sold # & last year",
    "@ heard that a teacher keeps # &",
    "It was # degrees outside that day",
    "@ wears shirt # in the team",
    "A museum far away holds # &",
    "The uncle of @ lost # & long ago",
  ],
};

/** The problem's clauses that state one plain number, with its people left open. */
function sentencesIn(problem: Problem): Sentence[] {
  const { text, quantities } = problem;
  const { clauses, question } = clausesOf(problem);
  const { people } = topicOf(problem);
  return clauses.flatMap(({ start, end }) => {
    const own = quantities.filter((q) => q.start >= start && q.start < end);
    const isPlain = own.length === 1 && /^[\d.]+$/.test(own[0].text) && !/[#@&]/.test(text.slice(start, end));
    if (!isPlain || start >= question!.start) return [];
    const clause = `${text.slice(start, own[0].start)}#${text.slice(own[0].end, end)}`.replace(
      /[^\p{L}#)）]+$/u,
      "",
    );
    return clause.length > 4 ? [people.reduce((open, person) => open.replaceAll(person, "@"), clause)] : [];
  });
}

/** The problem with one to three irrelevant sentences, about half of them from `others`. */
export function withTrainingSentences(problem: Problem, others: readonly Problem[], random: Random): Problem {
  const topic = topicOf(problem);
  function draw(): Sentence {
    const other = random.pick(others);
    const isFit = other.id !== problem.id && topicOf(other).language === topic.language;
    const borrowed = isFit && random.uniform() < 0.6 ? sentencesIn(other) : [];
    return random.pick(borrowed.length > 0 ? borrowed : TRAINING_SENTENCES[topic.language]);
  }
  const sentences = Array.from({ length: random.pick([1, 1, 1, 2, 2, 3]) }, draw);
  return sentences.reduce((longer, sentence) => withSentence(longer, topic, sentence, random), problem);
}
