/** The ways in which a file's ids may point at problems. */
import { publishedFormOf } from "../../../data/named/svamp.ts";
import type { Problem } from "../../../data/problem.ts";
import { cellText } from "../../../data/records/cells.ts";
import type { Entry } from "./table.ts";

export interface Numbering {
  /** For the user, such as `"idx", counted from 0`. */
  readonly name: string;
  /** Each entry's problem. */
  readonly problems: readonly (Problem | undefined)[];
  /** Whether the ids alone show that it is meant. Any other needs the file's texts or answers to bear it out. */
  readonly isPlain: boolean;
  /** Whether it counts the problems as SVAMP.json does. */
  readonly isPublished: boolean;
}

/** pandas writes a column of whole numbers as 1.0 once it has a gap, and a spreadsheet drops the zeros of 007. */
function loosely(id: unknown): string {
  return cellText(id).toLowerCase().replace(/^0*(\d+)(?:\.0+)?$/, "$1");
}

/** Each way to read the ids in `column`, likeliest first. With no column, the entries' own order is their id. */
export function numberingsOf(
  entries: readonly Entry[],
  column: string | null,
  problems: readonly Problem[],
): Numbering[] {
  const ids = entries.map(({ cells }, i) => column === null ? `${i + 1}` : cellText(cells.get(column)));
  function by(
    name: string,
    idOf: (problem: Problem, i: number) => unknown,
    isPlain: boolean,
    isPublished = false,
  ): Numbering {
    const own = problems.map((problem, i) => [cellText(idOf(problem, i)), problem] as const).filter(([id]) =>
      id !== ""
    );
    const [exact, loose] = [new Map(own), new Map(own.map(([id, problem]) => [loosely(id), problem]))];
    const found = ids.map((id) => exact.get(id) ?? loose.get(loosely(id)));
    return { name, problems: found, isPlain, isPublished };
  }
  const positions = (name: string, first: number): Numbering[] => [
    by(name, (_, i) => i + first, false),
    by(
      `${name} in SVAMP.json`,
      (problem) => (publishedFormOf(problem)?.position ?? NaN) - 1 + first,
      false,
      true,
    ),
  ];
  if (column === null) return positions("order", 1);

  const name = `"${column}"`;
  const [fileHasZero, problemsHaveZero] = [ids, problems.map(({ id }) => id)].map((all) =>
    all.map(loosely).includes("0")
  );
  // A dataset with no ids numbers its records from 1.
  const areRecordNumbers = problems.every(({ id }, i) => loosely(id) === `${i + 1}`);
  const isFromZero = fileHasZero && areRecordNumbers;
  return [
    by(name, ({ tags }) => tags?.[column], true),
    by(name, ({ id }) => id, !fileHasZero || problemsHaveZero),
    by(name, (problem) => publishedFormOf(problem)?.id, true, true),
    by(`${name}, counted from 0`, ({ id }) => Number(id) - 1, isFromZero),
    by(
      `${name}, counted from 1`,
      ({ id }) => Number(id) + 1,
      problemsHaveZero && !fileHasZero && new Set(ids).size === problems.length,
    ),
    ...positions(`${name}, as a position from 0`, 0),
    ...positions(`${name}, as a position from 1`, 1),
  ];
}
