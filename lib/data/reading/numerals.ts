import { matchesOf } from "../../expression/matches.ts";
import type { Quantity } from "../problem.ts";

/** What the named groups of a pattern matched. */
export type Groups = Readonly<Record<string, string | undefined>>;

/** A number written in words, and how sure it is that its problem computes with it. */
export interface Numeral extends Quantity {
  /**
   * `sure`, such as `twelve` or `三十`, is always read. `likely`, such as `五` in `五个`, is read where the problem
   * has under two quantities otherwise, and is warned of elsewhere. `possible`, such as `两` in `两个班`, is read
   * where the problem still has under two. `unread`, such as `half` or `八折`, is only warned of, and has no value.
   */
  readonly need: "sure" | "likely" | "possible" | "unread";
}

export function numeralAt(
  text: string,
  start: number,
  length: number,
  value: number,
  need: Numeral["need"],
): Numeral {
  return { text: text.slice(start, start + length), value, start, end: start + length, need };
}

/** Each match of a global `pattern`, as words that stand for a number but are not read as one. */
export function unreadWords(text: string, pattern: RegExp): Numeral[] {
  return matchesOf(text, pattern).map(
    (match) => numeralAt(text, match.index, match[0].length, NaN, "unread"),
  );
}

export function overlaps(a: Quantity, b: Quantity): boolean {
  return a.start < b.end && b.start < a.end;
}

/** Adds to the quantities in digits those numerals that the problem needs, and warns of others that it may need. */
export function addNumerals(
  digits: readonly Quantity[],
  numerals: readonly Numeral[],
): { quantities: Quantity[]; warnings: string[] } {
  const quantities = [...digits];
  const warnings = new Set<string>();
  for (const need of ["sure", "likely", "possible", "unread"] as const) {
    const reads = need === "sure" || (need !== "unread" && quantities.length < 2);
    for (const { need: own, ...numeral } of numerals) {
      if (own !== need) continue;
      const host = quantities.find((quantity) => overlaps(quantity, numeral));
      if (reads && !host) quantities.push(numeral);
      const isRead = reads || (host && host.start <= numeral.start && numeral.end <= host.end);
      if (isRead || need === "possible") continue;
      warnings.add(
        `"${numeral.text}" was not read as a quantity. If the solution needs it, write it in digits.`,
      );
    }
  }
  return { quantities: quantities.sort((a, b) => a.start - b.start), warnings: [...warnings] };
}
