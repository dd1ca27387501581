/** Puts an irrelevant sentence, with a number in it, into a problem. Its expression and answer stay as they are. */
import { leavesOf } from "../../expression/compare.ts";
import type { Random } from "../../support/random.ts";
import { clausesOf } from "../clauses.ts";
import type { Problem } from "../problem.ts";
import type { Topic } from "./topic.ts";

/** A sentence without its full stop. `#` stands for its number, `@` for a person and `&` for a thing. */
export type Sentence = string;

/** A whole number near the problem's own in size, but none that its text or its expression has. */
function newNumber({ quantities, expression }: Problem, random: Random): number {
  const values = quantities.map(({ value }) => value);
  const taken = new Set([1, ...values, ...expression === null ? [] : leavesOf(expression)]);
  const scale = Math.min(10_000, Math.max(10, random.pick([10, ...values])));
  let value = random.integer(2, Math.ceil(2 * scale));
  while (taken.has(value)) value++;
  return value;
}

/** The starts of the clauses, or in English of the sentences, up to the question's. */
function placesIn(problem: Problem, { language }: Topic): number[] {
  const { clauses, question } = clausesOf(problem);
  const starts = clauses.map(({ start }) => start).filter((start) => start > 0 && start <= question!.start);
  return [
    0,
    ...starts.filter((start) => language === "zh" || /[.?!]\s+$/.test(problem.text.slice(0, start))),
  ];
}

export function withSentence(problem: Problem, topic: Topic, sentence: Sentence, random: Random): Problem {
  const value = newNumber(problem, random);
  const written = String(value);
  const [person, thing] = [random.pick(topic.people), random.pick(topic.things)];
  const [before, after] = sentence.split("#").map((part) =>
    part.replaceAll("@", person).replaceAll("&", thing)
  );
  const inserted = `${before}${written}${after}${topic.language === "zh" ? "，" : ". "}`;
  const at = random.pick(placesIn(problem, topic));
  const start = at + before.length;
  const { text, quantities } = problem;
  return {
    ...problem,
    text: text.slice(0, at) + inserted + text.slice(at),
    quantities: [
      ...quantities.filter((q) => q.start < at),
      { text: written, value, start, end: start + written.length },
      ...quantities.filter((q) => q.start >= at)
        .map((q) => ({ ...q, start: q.start + inserted.length, end: q.end + inserted.length })),
    ],
  };
}
