/**
 * Sentences about another member of a family that the question asks about: pears, where it asks about apples.
 * They read like the problem's own, and only the question tells that they do not count.
 */
import type { Random } from "../../support/random.ts";
import type { Family } from "./families.ts";
import {
  type Addition,
  blanked,
  HAS_SUBJECT,
  membersIn,
  openPassages,
  type Passage,
  type Story,
  strangersOf,
} from "./story.ts";

/** With these words a new member would change the answer, since it shares a whole with the others. */
const SHARES: Readonly<Record<Family["kind"], RegExp>> = {
  person:
    /其余|其他|平均|[三四]人|他们|\b(?:they|their|them|together|average|each person|equally|class|team)\b/i,
  thing:
    /其余|其[他它]|余下|剩下的|总数|[三四]种|找回|\b(?:the rest|remaining|change|fruits?|animals|items)\b/i,
  part: /共|总|全|剩|余|完|平均|其[他中]|\b(?:total|all|altogether|left|rest|remaining|now|still|average)\b/i,
};
const PAYS = /买|卖|花了|付|\b(?:bought|buys?|spen[dt]s?|paid|pays?|sold|sells?|traded?)\b/i;
const MONEY = /元|钱|\$|\b(?:dollars?|cents?|money)\b/i;
const COMPARES = /比|是.*的|占|相当于|\b(?:than|as many|as much)\b/i;

/** Model-written. `A` is a member of the story, `B` a stranger, and `&` a unit. */
const COMPARISONS = {
  zh: {
    person: ["B比A多#&", "B比A少#&", "B的是A的#倍", "B有#&"],
    thing: ["B比A多#&", "B比A少#&", "B的数量是A的#倍", "另外还有#&B", "B有#&"],
    part: ["B比A多#&", "B比A少#&", "B是A的#倍"],
  },
  en: {
    person: ["B has # more & than A", "B has # fewer & than A", "B has # times as many & as A", "B has # &"],
    thing: ["There are # more B than A", "There are also # B", "There were # fewer B than A"],
    part: [],
  },
} as const;

/** The families in which a stranger is beside the point, because the question names the member that it means. */
function askedAbout(story: Story): Family[] {
  return story.families.filter((family) =>
    membersIn(story.question, family).length > 0 && !SHARES[family.kind].test(story.text) &&
    strangersOf(story, family).length > 1
  );
}

/** After a stranger, the story must name its own member again before it says "he" or leaves the subject out. */
function placesFor(story: Story, family: Family): number[] {
  const isNamed = ({ text }: Passage): boolean =>
    membersIn(family.kind === "person" ? text.split(/他|她|\b(?:he|she|his|her|him)\b/i)[0] : text, family)
      .length > 0;
  return openPassages(story).filter(isNamed).map(({ start }) => start);
}

/** One of the story's own statements, made about a stranger. */
export function twins(story: Story, random: Random): Addition[] {
  return askedAbout(story).flatMap((family) => {
    const places = placesFor(story, family);
    return story.passages.slice(0, -1).flatMap((passage) => {
      const { text, amounts } = passage;
      const isPurchase = family.kind !== "person" && PAYS.test(text) && MONEY.test(story.text);
      if (amounts.length !== 1 || places.length === 0 || isPurchase || text.includes("#")) return [];
      const [like] = amounts;
      const own = blanked(passage);
      // A comparison gets a new subject, and keeps what it is compared with.
      const cut = own.search(COMPARES) < 0 ? own.length : own.search(COMPARES);
      const strangers = random.shuffled(strangersOf(story, family));
      const members = [...new Set(membersIn(own.slice(0, cut), family))];
      if (members.length === 0 || members.length > strangers.length) return [];
      const subject = own.slice(0, cut).replace(family.pattern, (word) => strangers[members.indexOf(word)]);
      return [{ at: random.pick(places), words: subject + own.slice(cut), like }];
    });
  });
}

/** A stranger, compared with one of the story's own in the story's unit. */
export function comparisons(story: Story, random: Random): Addition[] {
  return askedAbout(story).flatMap((family) => {
    const places = placesFor(story, family), frames = COMPARISONS[story.language][family.kind];
    const amounts = story.passages.filter(({ text }) => membersIn(text, family).length > 0)
      .flatMap(({ amounts }) => amounts)
      .filter(({ unit }) => story.language === "zh" ? unit !== "" : /..s$/.test(unit) && unit !== "times");
    if (places.length === 0 || frames.length === 0 || amounts.length === 0) return [];
    const amount = random.pick(amounts), frame = random.pick<string>(frames);
    const parts: Record<string, string> = {
      A: random.pick(membersIn(story.text, family)),
      B: random.pick(strangersOf(story, family)),
      "&": amount.unit,
    };
    const words = frame.replace(/[AB&]/g, (mark) => parts[mark]);
    return [{
      at: places.at(-random.integer(1, Math.min(2, places.length)))!,
      words,
      like: /倍|times/.test(frame) ? undefined : amount,
    }];
  });
}

const FAR_AWAY = {
  zh: ["别处的", "隔壁的", "邻县的", "外地的", "照片上的"],
  en: ["In another town, ", "In a different story, ", "Somewhere else, "],
};

/** One of the story's own statements, made about another place. It suits stories that have no family. */
export function elsewhere(story: Story, random: Random): Addition[] {
  const places = openPassages(story).map(({ start }) => start);
  return story.passages.slice(0, -1)
    .filter(({ text, amounts }) => amounts.length === 1 && HAS_SUBJECT.test(text) && !/#|^一个数/.test(text))
    .map((passage) => {
      const own = blanked(passage).replace(/^某/, "一");
      const words = random.pick(FAR_AWAY[story.language]) + own[0].toLowerCase() + own.slice(1);
      return { at: random.pick(places), words, like: passage.amounts[0] };
    });
}

/** A stranger in the same breath: "5 apples and 3 pears". */
export function companions(story: Story, random: Random): Addition[] {
  const isChinese = story.language === "zh";
  const counted = story.passages.slice(0, -1).filter(({ text }) =>
    !COMPARES.test(text) && !(PAYS.test(text) && MONEY.test(story.text))
  ).flatMap(({ amounts }) => amounts);
  return askedAbout(story).filter(({ kind }) => kind === "thing").flatMap((family) =>
    counted.flatMap((like) => {
      const lead = isChinese ? like.unit : " ";
      const [noun] = membersIn(story.text.slice(like.end), family);
      // Each later number must say what it counts, or it could be of either.
      const isClear = story.passages.every(({ start, text, amounts }) =>
        start < like.end || amounts.length === 0 || membersIn(text, family).length > 0
      );
      const end = like.end + lead.length + noun?.length;
      if (
        !isClear || !story.text.startsWith(lead + noun, like.end) || /[\p{sc=Han}-]/u.test(story.text[end])
      ) return [];
      const stranger = random.pick(strangersOf(story, family));
      return [
        { at: end, words: isChinese ? `和#${lead}${stranger}` : ` and # ${stranger}`, like, isInline: true },
        {
          at: like.start,
          words: isChinese ? `#${lead}${stranger}和` : `# ${stranger} and `,
          like,
          isInline: true,
        },
      ].filter(() => story.text[like.start - 1] !== "$");
    })
  );
}
