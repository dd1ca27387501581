/** Puts an irrelevant sentence, with a number in it, into a problem. Its expression and answer stay as they are. */
import type { Random } from "../../support/random.ts";
import { clausesOf } from "../clauses.ts";
import type { Problem } from "../problem.ts";
import { type NewNumber, wholeNumber } from "./numbers.ts";
import type { Topic } from "./topic.ts";

/** A sentence without its full stop. `#` stands for its number, `@` for a person and `&` for a thing. */
export type Sentence = string;

/** The starts of the clauses, or in English of the sentences, up to the question's. */
function placesIn(problem: Problem, { language }: Topic): number[] {
  const { clauses, question } = clausesOf(problem);
  const starts = clauses.map(({ start }) => start).filter((start) => start > 0 && start <= question!.start);
  return [
    0,
    ...starts.filter((start) => language === "zh" || /[.?!]\s+$/.test(problem.text.slice(0, start))),
  ];
}

/** The problem with `words` at the offset `at`, and the number in the place of their `#`. */
export function withNumber(problem: Problem, at: number, words: string, number: NewNumber): Problem {
  const inserted = words.replace("#", number.text);
  const start = at + words.indexOf("#");
  const { text, quantities } = problem;
  return {
    ...problem,
    text: text.slice(0, at) + inserted + text.slice(at),
    quantities: [
      ...quantities.filter((q) => q.start < at),
      { ...number, start, end: start + number.text.length },
      ...quantities.filter((q) => q.start >= at)
        .map((q) => ({ ...q, start: q.start + inserted.length, end: q.end + inserted.length })),
    ],
  };
}

export function withSentence(problem: Problem, topic: Topic, sentence: Sentence, random: Random): Problem {
  const number = wholeNumber(problem, random);
  const [person, thing] = [random.pick(topic.people), random.pick(topic.things)];
  const words = sentence.replaceAll("@", person).replaceAll("&", thing) +
    (topic.language === "zh" ? "，" : ". ");
  return withNumber(problem, random.pick(placesIn(problem, topic)), words, number);
}
