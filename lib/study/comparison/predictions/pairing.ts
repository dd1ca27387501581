/** Which problem each record of a file answers: by its text where it has one, and else by an id that is borne out. */
import { quoted } from "../../../data/files/columns.ts";
import { publishedFormOf } from "../../../data/named/svamp.ts";
import type { Problem } from "../../../data/problem.ts";
import { InputError } from "../../../support/errors.ts";
import { textIn } from "./columns.ts";
import { type Numbering, numberingsOf } from "./ids.ts";
import type { Entry, Table } from "./table.ts";
import { fingerprintOf, likeness, TextIndex } from "./texts.ts";

/** What a file offers to pair by, and to check the pairs against. */
export interface Clues {
  readonly ids: readonly string[];
  readonly areIdsNamed: boolean;
  readonly texts: readonly string[];
  /** The column that goes before the text, as SVAMP's `Body` does. */
  readonly body?: string;
  /** Whether a record's gold answer is the problem's. Null if it has none. */
  readonly hasGoldOf: (entry: Entry, problem: Problem) => boolean | null;
  readonly solves: (entry: Entry, problem: Problem) => boolean;
}

export interface Pairs {
  /** Such as `text`, or `"idx", counted from 0`. */
  readonly by: string;
  /** Each entry's problem, in the edition that the entry answers. */
  readonly problems: readonly (Problem | undefined)[];
}

/** Numberings are compared on this many records. */
const SAMPLE = 200;
/** A numbering is right if this share of its pairs agree. A wrong one's agree only by chance. */
const BORNE_OUT = 0.75;
/** Two unrelated problems are less alike than this, and two editions of one are more. */
const RELATED = 0.6;

/** A problem counts once, however many samples it has. */
const countPaired = (problems: readonly (Problem | undefined)[]): number =>
  new Set(problems.filter(Boolean)).size;

function textsOf(entry: Entry, { texts, body }: Clues): string[] {
  const own = texts.map((column) => textIn(entry, column)).filter((text) => text !== "");
  return body === undefined ? own : [...own.map((text) => `${textIn(entry, body)} ${text}`), ...own];
}

/** The share of a numbering's first pairs that pass a test, among those that it can judge. NaN if it can judge none. */
function shareOf(
  { problems }: Numbering,
  entries: readonly Entry[],
  test: (entry: Entry, problem: Problem, i: number) => boolean | null,
): number {
  const sample = [...problems.keys()].filter((i) => problems[i]).slice(0, SAMPLE);
  const marks = sample.map((i) => test(entries[i], problems[i]!, i)).filter((mark) => mark !== null);
  return marks.filter(Boolean).length / marks.length;
}

function best(
  numberings: readonly Numbering[],
  scoreOf: (numbering: Numbering) => number,
): Numbering | undefined {
  const scores = numberings.map(scoreOf);
  return numberings[scores.indexOf(Math.max(...scores))];
}

/**
 * With nothing to check against, ids are taken at their word if they name just the problems. Otherwise the
 * predictions tell: far more of them are right under the true numbering than under any other.
 */
function unchecked(
  numberings: readonly Numbering[],
  entries: readonly Entry[],
  total: number,
  { solves }: Clues,
): Numbering | undefined {
  const plain = best(numberings.filter(({ isPlain }) => isPlain), ({ problems }) => countPaired(problems));
  const paired = countPaired(plain?.problems ?? []);
  if (paired === total && plain!.problems.every(Boolean)) return plain;
  const hitsOf = (numbering: Numbering): number =>
    shareOf(numbering, entries, solves) * Math.min(SAMPLE, numbering.problems.filter(Boolean).length);
  const hits = new Map(numberings.map((numbering) => [numbering, hitsOf(numbering)]));
  const likeliest = best(numberings, (numbering) => hits.get(numbering)!);
  const isOther = ({ problems }: Numbering): boolean =>
    problems.some((problem, i) => problem && problem !== likeliest!.problems[i]);
  const chance = Math.max(0, ...numberings.filter(isOther).map((numbering) => hits.get(numbering)!));
  if (likeliest && hits.get(likeliest)! >= 3 * chance + 2 && (!plain || isOther(plain))) return likeliest;
  // Where most of both sides is left over, the few ids that they share are a coincidence.
  const records = plain?.problems.filter(Boolean).length ?? 0;
  return 2 * paired >= total || 2 * records >= entries.length ? plain : undefined;
}

/** Each entry's problem by its text. Where several problems have that text, its id chooses, or else its turn. */
function withTexts(
  twins: readonly (readonly Problem[])[],
  numbering: Numbering | undefined,
): (Problem | undefined)[] {
  const turns = new Map<Problem, number>();
  return twins.map((found, i) => {
    const numbered = numbering?.problems[i];
    if (found.length < 2) return found[0];
    if (numbered && found.includes(numbered)) return numbered;
    const turn = turns.get(found[0]) ?? 0;
    turns.set(found[0], turn + 1);
    return found[turn % found.length];
  });
}

function unpaired(
  table: Table,
  problems: readonly Problem[],
  { ids, texts }: Clues,
  wasChecked: boolean,
): InputError {
  const { file, columns, entries: [first] } = table;
  const remedy =
    "Check --dataset and --split, add a column with each problem's text, or name the ids with --id-column.";
  if (ids.length === 0) {
    const lack = texts.length > 0 ? "and none of its texts is a problem's" : "nor of the problems' texts";
    return new InputError(
      `${file} has no column of ids, ${lack}. The columns are ${quoted(columns)}. ${remedy}`,
    );
  }
  const [theirs, ours] = [textIn(first, ids[0]), problems[0].id];
  const examples = `It has ids such as "${theirs}", and the problems such as "${ours}".`;
  return new InputError(
    wasChecked
      ? `The texts or gold answers in ${file} are not those of the problems with its ids. ${examples} ${remedy} ` +
        `If those answers are the predictions, name their column with --prediction-column.`
      : `No id in ${file} can be trusted to name one of the problems. ${examples} ${remedy}`,
  );
}

/** The problems with the first of a record's texts that is one's, or else that holds one's. */
function twinsOf(texts: readonly string[], index: TextIndex): readonly Problem[] {
  const first = (search: (text: string) => readonly Problem[]): readonly Problem[] | undefined =>
    texts.values().map(search).find((found) => found.length > 0);
  return first((text) => index.same(text)) ?? first((text) => index.within(text)) ?? [];
}

/** The problem as SVAMP.json corrects it, for a record that has that file's text or id. */
function inEdition(problem: Problem, texts: readonly string[], hasPublishedId: boolean): Problem {
  const { revised } = publishedFormOf(problem) ?? {};
  if (!revised || revised.answer === problem.answer) return problem;
  const isRevised = hasPublishedId || texts.some((text) => fingerprintOf(text) === revised.fingerprint);
  return isRevised ? { ...problem, answer: revised.answer } : problem;
}

/** Throws unless some records can be paired with confidence. */
export function pairsOf(table: Table, problems: readonly Problem[], clues: Clues): Pairs {
  const { entries } = table;
  const index = new TextIndex(clues.texts.length > 0 ? problems : []);
  const texts = entries.map((entry) => textsOf(entry, clues));
  const twins = texts.map((own) => twinsOf(own, index));
  const hasTwins = twins.some((found) => found.length > 0);
  const isAlike = (i: number, problem: Problem): boolean | null =>
    texts[i].length === 0 ? null : texts[i].some((text) => likeness(text, problem.text) >= RELATED);
  // A text that is not alike may be a translation, so the gold answer speaks first, and the user's word too.
  function fits(entry: Entry, problem: Problem, i: number): boolean | null {
    if (twins[i].length > 0) return twins[i].includes(problem);
    const gold = clues.hasGoldOf(entry, inEdition(problem, texts[i], false));
    return gold ?? (clues.areIdsNamed ? null : isAlike(i, problem));
  }

  const [byId, byOrder] = [clues.ids, [null]].map((columns) =>
    columns.flatMap((column) => numberingsOf(entries, column, problems)).filter(({ problems }) =>
      problems.some(Boolean)
    )
  );
  const shares = new Map(
    [...byId, ...byOrder].map((numbering) => [numbering, shareOf(numbering, entries, fits)]),
  );
  const canCheck = [...shares.values()].some((share) => !Number.isNaN(share));
  const borneOut = [...shares.keys()].filter((numbering) => shares.get(numbering)! >= BORNE_OUT);
  const numbering = canCheck
    ? best(borneOut, (numbering) => shares.get(numbering)! * countPaired(numbering.problems))
    : unchecked(byId, entries, problems.length, clues);

  const byText = withTexts(twins, numbering);
  const taken = new Set(byText);
  const paired = byText.map((found, i) => {
    if (found) return found;
    const numbered = numbering?.problems[i];
    const rivals =
      numbered && (!hasTwins || isAlike(i, numbered) !== false || clues.hasGoldOf(entries[i], numbered))
        ? [numbered]
        : texts[i].flatMap((text) => index.near(text));
    const free = new Set(rivals).difference(taken);
    return free.size === 1 ? [...free][0] : undefined;
  });
  if (!paired.some(Boolean)) throw unpaired(table, problems, clues, canCheck && byId.length > 0);
  return {
    by: hasTwins || !numbering ? "text" : numbering.name,
    problems: paired.map((problem, i) =>
      problem && inEdition(problem, texts[i], twins[i].length === 0 && numbering?.isPublished === true)
    ),
  };
}
