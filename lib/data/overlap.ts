/** Which problems two sets share. It works on fingerprints, so that a run can keep them without keeping any text. */
import { createHash } from "node:crypto";
import type { Problem, Statement } from "./problem.ts";
import { englishNumerals } from "./reading/english.ts";
import { listNumberLength } from "./reading/list_number.ts";

/** Past this share of overlap, a score should come with a warning and with the score on the rest. */
export const MAX_OVERLAP = 0.05;

/** A number, a sign that changes what numbers mean, or letters. A hyphen before a word is punctuation. */
const TOKEN = /(\d+(?:,\d{3}(?!\d))*(?:\.\d+)?)|[%+*×÷^]|[-/](?= ?[\d(])|\p{L}+/gu;

function withDigits(text: string): string {
  const numerals = englishNumerals(text).filter(({ need }) => need === "sure");
  return numerals.reduceRight(
    (rest, { start, end, value }) => `${rest.slice(0, start)} ${value} ${rest.slice(end)}`,
    text,
  );
}

/**
 * A hash of a problem's words and numbers. Case, spacing, punctuation, segmentation and a list number make no
 * difference, and `seven`, `7` and `7.0` are the same. Runs store these, so the result must never change.
 */
export function problemFingerprint({ text }: Pick<Statement, "text">): string {
  // Between ASCII digits, Math23k's full-width stop and comma end a clause.
  const plain = text.slice(listNumberLength(text)).replace(/(?<![０-９])[，．]/g, " ").normalize("NFKC");
  let words = "";
  for (const [token, digits] of withDigits(plain.toLowerCase().replace(/\s+/g, " ")).matchAll(TOKEN)) {
    words += digits ? `<${Number(digits.replaceAll(",", ""))}>` : token;
  }
  return createHash("sha256").update(words).digest("hex").slice(0, 12);
}

/** The problems' fingerprints, each once, in sorted order. */
export function fingerprintsOf(problems: readonly Pick<Statement, "text">[]): string[] {
  return [...new Set(problems.map(problemFingerprint))].sort();
}

/** The problems whose fingerprint is among `known`, and the rest. Both keep their order. */
export function splitByOverlap<Item extends Pick<Statement, "text">>(
  problems: readonly Item[],
  known: Iterable<string>,
): { seen: Item[]; unseen: Item[] } {
  const fingerprints = new Set(known);
  const { seen = [], unseen = [] } = Object.groupBy(
    problems,
    (problem) => fingerprints.has(problemFingerprint(problem)) ? "seen" : "unseen",
  );
  return { seen, unseen };
}

/** How many of one split's problems are in the training split too. */
export interface SplitOverlap {
  readonly split: string;
  readonly problems: number;
  /** Of the split's problems. */
  readonly share: number;
  readonly ids: string[];
}

export function overlapWithTraining(splits: Readonly<Record<string, readonly Problem[]>>): SplitOverlap[] {
  const { train = [], ...others } = splits;
  const known = train.map(problemFingerprint);
  return Object.entries(others).filter(([, problems]) => problems.length > 0).map(([split, problems]) => {
    const ids = splitByOverlap(problems, known).seen.map(({ id }) => id);
    return { split, problems: ids.length, share: ids.length / problems.length, ids };
  });
}
