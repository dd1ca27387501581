/** Irrelevant sentences that read like the rest of the story. See docs/training.md. */
import type { Random } from "../../support/random.ts";
import type { Problem } from "../problem.ts";
import { ages, parts } from "./asides.ts";
import { details } from "./details/mod.ts";
import { withNumber } from "./insert.ts";
import { numberLike } from "./numbers.ts";
import {
  type Addition,
  blanked,
  HAS_SUBJECT,
  membersIn,
  openPassages,
  type Story,
  storyOf,
} from "./story.ts";
import { companions, comparisons, elsewhere, twins } from "./twins.ts";

/** How many sentences a problem gets. */
const COUNTS = [1, 1, 1, 1, 2, 2, 2, 3, 3, 4, 5];

/** The openings of other problems that use one of the story's units, for something that the story does not have. */
function openings(story: Story, others: readonly Problem[], random: Random): Addition[] {
  const units = story.passages.flatMap(({ amounts }) => amounts).map(({ unit }) => unit).filter(Boolean);
  const places = openPassages(story).filter(({ start, text }) =>
    start === 0 || HAS_SUBJECT.test(text) || story.people.some((name) => text.startsWith(name))
  );
  const words = new Intl.Segmenter(story.language, { granularity: "word" });
  const isNew = (opening: string, unit: string): boolean =>
    [...words.segment(opening.toLowerCase())].map(({ segment }) => segment)
      .filter((word) => word.length > (story.language === "zh" ? 1 : 4) && word !== unit)
      .every((word) => !story.text.toLowerCase().includes(word));
  return others.filter(({ text, quantities: [first] }) =>
    first && units.some((unit) => text.slice(first.end).trimStart().startsWith(unit))
  ).slice(0, 3).flatMap((other) => {
    const { passages: [first, ...rest], families } = storyOf(other), { text, amounts } = first;
    if (amounts.length !== 1 || rest.length === 0 || text.includes("#")) return [];
    const [like] = amounts;
    const hasPerson = families.some((family) =>
      family.kind === "person" && membersIn(text, family).length > 0
    );
    if (!hasPerson && !HAS_SUBJECT.test(text) || !isNew(text, like.unit)) return [];
    return [{ at: random.pick(places).start, words: blanked(first), like }];
  });
}

/** The addition with the story's own capitals and marks. Between two Chinese sentences it is a third. */
function written({ language, text }: Story, { at, words, isInline }: Addition): string {
  if (language === "zh") return isInline ? words : words + (/[。．]/.exec(text.charAt(at - 1))?.[0] ?? "，");
  const sentence = isInline ? words : `${words[0].toUpperCase()}${words.slice(1)}. `;
  return /[A-Z]/.test(text) ? sentence : sentence.toLowerCase();
}

/** The problem with up to five sentences that its answer does not need. `others` lend their openings. */
export function withRelatedSentences(problem: Problem, others: readonly Problem[], random: Random): Problem {
  const story = storyOf(problem);
  const [twinned, detailed] = [twins, details].map((kind) => random.shuffled(kind(story, random)));
  const rest = [companions, comparisons, elsewhere, parts, ages].map((kind) =>
    random.shuffled(kind(story, random)).slice(0, 1)
  );
  // Twins are the hardest, and suit the fewest stories, so they are drawn the most often.
  const kinds = [
    twinned,
    twinned,
    twinned,
    detailed,
    detailed,
    ...rest,
    openings(story, others, random).slice(0, 1),
  ];
  const additions = Array.from({ length: random.pick(COUNTS) })
    .flatMap(() => random.pick(kinds.filter(({ length }) => length > 0))?.pop() ?? []);
  // From the end of the text, so that each offset still holds.
  return additions.sort((a, b) => b.at - a.at || +!a.isInline - +!b.isInline).reduce(
    (longer, addition) =>
      withNumber(longer, addition.at, written(story, addition), numberLike(addition.like, longer, random)),
    problem,
  );
}
