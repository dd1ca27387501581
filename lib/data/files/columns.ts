/** Which of a file's columns holds what. */
import { InputError } from "../../support/errors.ts";
import { didYouMean } from "../../support/suggest.ts";
import type { Callbacks, ReadingVersion } from "../problem.ts";
import { cellText, contains } from "../records/cells.ts";
import { hasMasks, hasPlaceholders } from "../records/listed.ts";
import { agreedCell } from "./agreement.ts";
import { fold, namesOf, type Role, ROLES, UNTAGGED } from "./names.ts";

/** The names of a file's columns, where they are not among the common ones. */
export interface Columns {
  readonly id?: string;
  readonly text?: string;
  readonly equation?: string;
  readonly answer?: string;
}

export interface FileOptions extends Callbacks {
  readonly columns?: Columns;
  /** By default the present one. */
  readonly version?: ReadingVersion;
}

/** One record's cells by role, and where the record is in its file. */
export interface Row extends Readonly<Partial<Record<Role, unknown>>> {
  /** Such as `line 12` or `record 3`. */
  readonly place: string;
  /** The cells that have no role, with their columns' names. */
  readonly others?: readonly (readonly [name: string, cell: unknown])[];
}

const NAMEABLE = ["text", "equation", "answer", "id"] as const;

/** The places in `header` that could hold `role`, in groups of equal rank, best first. */
function candidates(
  header: readonly string[],
  role: Role,
  { columns = {}, version }: FileOptions,
): number[][] {
  const folded = header.map(fold);
  const placesOf = (matches: (i: number) => boolean): number[] => [...header.keys()].filter(matches);
  const given = columns[role as keyof Columns];
  if (given !== undefined) {
    const ranks = [placesOf((i) => header[i] === given), placesOf((i) => folded[i] === fold(given))];
    return ranks.filter((places) => places.length > 0).slice(0, 1);
  }
  const taken = Object.values(columns).flatMap((name) => name === undefined ? [] : [fold(name)]);
  return namesOf(role, version)
    .map((names) => placesOf((i) => names.includes(folded[i]) && !taken.includes(folded[i])))
    .filter((places) => places.length > 0);
}

/** How many of the text, equation, answer and id columns `header` names. */
export function headerScore(header: readonly string[], options: FileOptions): number {
  // Prose can hold a column's name between two commas. A header has no sentence for a name.
  if (header.some((name) => name.length > 60)) return 0;
  return NAMEABLE.filter((role) => candidates(header, role, options).length > 0).length;
}

export function hasTextColumn(header: readonly string[], options: FileOptions): boolean {
  return candidates(header, "text", options).length > 0;
}

/** The first few names, for a message. */
export function quoted(names: readonly string[]): string {
  const shown = names.slice(0, 12).map((name) => JSON.stringify(name.slice(0, 40)));
  return shown.join(", ") + (names.length > shown.length ? ", …" : "") || "none";
}

/** Throws if the text's column, or one that the user named, is not in `header`. */
export function requireColumns(header: readonly string[], options: FileOptions, where: string): void {
  for (const role of NAMEABLE) {
    const given = options.columns?.[role];
    if ((role !== "text" && given === undefined) || candidates(header, role, options).length > 0) continue;
    throw new InputError(
      given === undefined
        ? `${where}: no column is called text or question or problem. The columns are ${quoted(header)}. ` +
          `Add a header, or name the column with --text-column.`
        : `${where}: there is no column "${given}". The columns are ${quoted(header)}.${
          didYouMean(given, header)
        }`,
    );
  }
}

function rivalsError(names: readonly string[], role: Role, where: string): InputError {
  const flag = NAMEABLE.some((nameable) => nameable === role) ? `, or choose one with --${role}-column` : "";
  return new InputError(
    `${where}: the columns ${
      quoted(names)
    } could each be the ${role}, and they differ. Rename all but one${flag}.`,
  );
}

/**
 * The places of the best-ranked texts in a row that has several. Text with masks for its numbers comes last,
 * and one that another holds is passed over.
 */
function bestTexts(ranks: readonly number[][], cells: readonly unknown[], listsNumbers: boolean): number[] {
  const textAt = (i: number): string => cellText(cells[i]);
  const isFilled = (i: number): boolean => textAt(i) !== "";
  const isReal = (i: number): boolean =>
    isFilled(i) && (!hasMasks(textAt(i)) || (listsNumbers && hasPlaceholders(textAt(i))));
  const best = [isReal, isFilled].flatMap((fits) => ranks.map((rank) => rank.filter(fits))).find((rank) =>
    rank.length > 0
  );
  if (best === undefined) return ranks[0].slice(0, 1);
  const [longest, ...others] = best.sort((a, b) => textAt(b).length - textAt(a).length);
  const rivals = others.filter((i) => !contains(textAt(longest), textAt(i)));
  return [longest, ...rivals].sort((a, b) => a - b);
}

/** A function that makes a row of the cells under `header`. It throws if two columns claim one role and disagree. */
export function rowMaker(
  header: readonly string[],
  options: FileOptions,
  file: string,
): (cells: readonly unknown[], place: string) => Row {
  const textRanks = candidates(header, "text", options);
  const choosesText = options.version !== 1 && textRanks.flat().length > 1;
  const places = new Map(ROLES.flatMap((role) => {
    const [found] = candidates(header, role, options);
    return found ? [[role, found] as const] : [];
  }));
  const used = new Set(
    [...places].flatMap(([role, found]) => UNTAGGED.has(role) ? found : []).concat(...textRanks),
  );
  if (choosesText) places.delete("text");
  const others = [...header.keys()].filter((i) => !used.has(i) && header[i] !== "");
  const [instruction, input] = ["instruction", "input"].map((name) => header.map(fold).indexOf(name));
  return (cells, place) => {
    const row: { -readonly [Key in keyof Row]: Row[Key] } = { place };
    for (const [role, found] of places) {
      const agreed = found.length === 1
        ? { cell: cells[found[0]] }
        : agreedCell(found.map((i) => cells[i]), role);
      if (!agreed) throw rivalsError(found.map((i) => header[i]), role, `${file}, ${place}`);
      row[role] = agreed.cell;
    }
    if (choosesText) {
      const best = bestTexts(textRanks, cells, places.has("numbers"));
      if (best.length > 1) throw rivalsError(best.map((i) => header[i]), "text", `${file}, ${place}`);
      row.text = cells[best[0]];
      if (best[0] === input && instruction >= 0) row.body = cells[instruction];
    }
    if (others.length > 0) row.others = others.map((i) => [header[i], cells[i]]);
    return row;
  };
}
