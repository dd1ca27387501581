/** What the training problems would lead a model to expect of a problem. */
import type { Problem } from "../../data/problem.ts";
import { sizeOf } from "../../expression/compare.ts";
import { shapeOf } from "../../expression/print.ts";
import type { ProbedProblem, Probes } from "../../store/probes.ts";

/** A word in more problems than this tells little, and would make the search slow. */
const COMMONEST = 2000;

type Solved = Problem & { shape: string };

const wordingOf = ({ text }: Problem): string => text.toLowerCase().replace(/\P{L}+/gu, "");

/** Words, and for Chinese each pair of neighbouring characters. */
function wordsOf({ text }: Problem): Set<string> {
  const found = text.toLowerCase().matchAll(/(?=(\p{sc=Han}{2}))|[^\P{L}\p{sc=Han}]+/gu);
  return new Set([...found].map(([word, pair]) => pair ?? word));
}

/** The shape of the other problem that is nearest in its words, by the cosine of their IDF weights. */
function guessByNeighbour(train: readonly Solved[]): (problem: Problem) => string | undefined {
  const holders = new Map<string, number[]>();
  train.forEach((problem, i) => {
    for (const word of wordsOf(problem)) holders.get(word)?.push(i) ?? holders.set(word, [i]);
  });
  const weightOf = (all: readonly number[]): number => Math.log(1 + train.length / all.length) ** 2;
  const norms = new Float64Array(train.length);
  for (const all of holders.values()) for (const i of all) norms[i] += weightOf(all);

  return (problem) => {
    const overlaps = new Map<number, number>();
    for (const word of wordsOf(problem)) {
      const all = holders.get(word) ?? [];
      const weight = weightOf(all);
      if (all.length <= COMMONEST) { for (const i of all) overlaps.set(i, (overlaps.get(i) ?? 0) + weight); }
    }
    let best: { shape?: string; cosine: number } = { cosine: 0 };
    for (const [i, overlap] of overlaps) {
      const cosine = overlap / Math.sqrt(norms[i]);
      if (cosine > best.cosine && train[i].id !== problem.id) best = { shape: train[i].shape, cosine };
    }
    return best.shape;
  };
}

export interface Familiarity extends Pick<Probes, "shortcut"> {
  of(problem: Problem): Pick<ProbedProblem, "size" | "shapeShare" | "wordingSeen" | "breaksShortcut">;
}

export function familiarityFrom(problems: readonly Problem[]): Familiarity {
  const train = problems.flatMap((p) =>
    p.expression === null ? [] : [{ ...p, shape: shapeOf(p.expression) }]
  );
  const wordings = new Set(train.map(wordingOf));
  const shapes = Map.groupBy(train, ({ shape }) => shape);
  const isTagged = train.every(({ tags }) => tags?.shortcut === "keeps" || tags?.shortcut === "breaks");
  const guess = isTagged ? null : guessByNeighbour(train);
  const breaksShortcut = (problem: Problem, shape: string): boolean | null => {
    if (!guess) return problem.tags?.shortcut === "breaks";
    const expected = guess(problem);
    return expected === undefined ? null : expected !== shape;
  };
  return {
    shortcut: isTagged ? "planted" : "neighbour",
    of(problem): ReturnType<Familiarity["of"]> {
      const wordingSeen = wordings.has(wordingOf(problem));
      if (problem.expression === null) {
        return { size: null, shapeShare: null, wordingSeen, breaksShortcut: null };
      }
      const shape = shapeOf(problem.expression);
      return {
        size: sizeOf(problem.expression),
        shapeShare: Number(((shapes.get(shape)?.length ?? 0) / train.length).toPrecision(3)),
        wordingSeen,
        breaksShortcut: breaksShortcut(problem, shape),
      };
    },
  };
}
