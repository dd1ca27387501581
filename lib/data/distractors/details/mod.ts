/** Details about a story's own people and things, or in its own units, which no answer needs. */
import type { Random } from "../../../support/random.ts";
import type { Language } from "../../problem.ts";
import { type Addition, ENGLISH_MEASURE, membersIn, openPassages, type Story } from "../story.ts";
import { CHINESE } from "./chinese.ts";
import { ENGLISH } from "./english.ts";
import type { Details } from "./pattern.ts";

const DETAILS: Readonly<Record<Language, readonly Details[]>> = { zh: CHINESE, en: ENGLISH };

/** Measure words that count, and do not measure. */
const COUNTS = /^[个只本棵辆张条台支朵件箱头块袋包盒瓶套把双根筐颗片枝盆桶]$/;

/** What the story counts, each with its unit. */
function thingsIn({ language, passages, families, question }: Story): { noun: string; unit: string }[] {
  const asked = (unit: string): string | undefined =>
    question.match(new RegExp(`(?:多少|几)${unit}(\\p{sc=Han}{1,3})\\p{P}`, "u"))?.[1];
  return passages.flatMap(({ text, amounts }) =>
    amounts.flatMap(({ unit }) => {
      if (language === "en") {
        return /..s$/.test(unit) && !ENGLISH_MEASURE.test(unit) ? [{ noun: unit, unit }] : [];
      }
      const known = families.filter(({ kind }) => kind === "thing").flatMap((family) =>
        membersIn(text, family)
      );
      const noun = known[0] ?? asked(unit) ??
        text.match(new RegExp(`\\d${unit}(\\p{sc=Han}{2,3})\\p{P}`, "u"))?.[1];
      return noun && COUNTS.test(unit) ? [{ noun, unit }] : [];
    })
  );
}

/** One sentence from each group of details that suits the story. */
export function details(story: Story, random: Random): Addition[] {
  const { text, people, language, passages } = story;
  const things = thingsIn(story);
  const amounts = passages.flatMap(({ amounts }) => amounts);
  const share = amounts.find(({ text }) => /[%/]/.test(text));
  // Most details read best once the story has begun.
  const places = openPassages(story).map(({ start }) => start).filter((at, _, all) =>
    at > 0 || all.length === 1
  );
  return DETAILS[language].flatMap(({ when, unless, sentences }) => {
    const fitting = sentences.split("|").filter((sentence) =>
      (people.length > 0 || !sentence.includes("@")) && (things.length > 0 || !/[&~]/.test(sentence)) &&
      (share || !sentence.includes("%"))
    );
    if (when?.test(text) === false || unless?.test(text) || fitting.length === 0) return [];
    const sentence = random.pick(fitting).replace(
      /\((.*?)\)/g,
      (_, choices) => random.pick(choices.split("/")),
    );
    const thing = random.pick(things), person = random.pick(people);
    const parts: Record<string, string> = {
      "@": person,
      "&": thing?.noun,
      "~": thing?.unit,
      "%": "#",
      "^": when?.exec(text)?.[0] ?? "",
    };
    const words = sentence.replace(/[@&~%^]/g, (mark) => parts[mark]);
    const like = sentence.includes("%")
      ? share
      : amounts.find(({ unit }) => unit && new RegExp(`# ?${unit}`).test(words));
    return [{ at: random.pick(places), words, like }];
  });
}
