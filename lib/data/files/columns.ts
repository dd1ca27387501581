/** Which of a file's columns holds what. */
import { InputError } from "../../support/errors.ts";
import { didYouMean } from "../../support/suggest.ts";

/** The names of a file's columns, where they are not among the common ones. */
export interface Columns {
  readonly id?: string;
  readonly text?: string;
  readonly equation?: string;
  readonly answer?: string;
}

/** The names of each role's column. A later list counts only where the file has none from an earlier one. */
const NAMES = {
  id: [["id"], ["problemid", "questionid", "qid", "uid", "iindex", "编号", "序号"]],
  text: [
    ["text", "question", "problem", "originaltext"],
    ["squestion", "problemtext", "questiontext", "wordproblem", "题目", "问题"],
  ],
  equation: [["equation", "expression"], ["formula", "expr", "lequations", "算式", "方程", "表达式"]],
  answer: [["answer", "ans"], ["lsolutions", "result", "答案"]],
  split: [["split"]],
  body: [["body"]],
  // These three mark the layouts of Math23k, of the English benchmarks and of our own export.
  segmented: [["segmentedtext"]],
  numbers: [["numbers"]],
  quantities: [["quantities"]],
  rejection: [["rejection"]],
  tags: [["tags"]],
} as const;

export type Role = keyof typeof NAMES;

/** One record's cells by role, and where the record is in its file. */
export interface Row extends Readonly<Partial<Record<Role, unknown>>> {
  /** Such as `line 12` or `record 3`. */
  readonly place: string;
}

function fold(name: string): string {
  return name.slice(0, 200).normalize("NFKC").toLowerCase().replace(/[\s_\-"'*:#\p{Cf}]/gu, "");
}

/** The places in `header` that could hold `role`. */
function candidates(header: readonly string[], role: Role, columns: Columns): number[] {
  const placesOf = (matches: (name: string) => boolean): number[] =>
    header.flatMap((name, i) => matches(name) ? [i] : []);
  const given = columns[role as keyof Columns];
  if (given !== undefined) {
    const exact = placesOf((name) => name === given);
    return exact.length > 0 ? exact : placesOf((name) => fold(name) === fold(given));
  }
  const taken = Object.values(columns).flatMap((name) => name === undefined ? [] : [fold(name)]);
  const lists: readonly (readonly string[])[] = NAMES[role];
  return lists
    .map((names) => placesOf((name) => names.includes(fold(name)) && !taken.includes(fold(name))))
    .find((places) => places.length > 0) ?? [];
}

/** How many of the text, equation, answer and id columns `header` names. */
export function headerScore(header: readonly string[], columns: Columns): number {
  return (["text", "equation", "answer", "id"] as const).filter((role) =>
    candidates(header, role, columns).length > 0
  ).length;
}

export function hasTextColumn(header: readonly string[], columns: Columns): boolean {
  return candidates(header, "text", columns).length > 0;
}

function quoted(names: readonly string[]): string {
  const shown = names.slice(0, 12).map((name) => JSON.stringify(name.slice(0, 40)));
  return shown.join(", ") + (names.length > shown.length ? ", …" : "") || "none";
}

/** The error for a header that lacks the column of `role`. */
export function missingColumn(
  header: readonly string[],
  role: keyof Columns,
  columns: Columns,
  where: string,
): InputError {
  const given = columns[role];
  return new InputError(
    given === undefined
      ? `${where}: no column is called ${NAMES[role][0].slice(0, 3).join(" or ")}. The columns are ${
        quoted(header)
      }. ` +
        `Add a header, or name the column with --${role}-column.`
      : `${where}: there is no column "${given}". The columns are ${quoted(header)}.${
        didYouMean(given, header)
      }`,
  );
}

/** Throws if the text's column, or one that the user named, is not in `header`. */
export function requireColumns(header: readonly string[], columns: Columns, where: string): void {
  for (const role of ["text", "equation", "answer", "id"] as const) {
    const needed = role === "text" || columns[role] !== undefined;
    if (needed && candidates(header, role, columns).length === 0) {
      throw missingColumn(header, role, columns, where);
    }
  }
}

/** A function that makes a row of the cells under `header`. Throws if two columns claim one role. */
export function rowMaker(
  header: readonly string[],
  columns: Columns,
  where: string,
): (cells: readonly unknown[], place: string) => Row {
  const places = (Object.keys(NAMES) as Role[]).flatMap((role) => {
    const found = candidates(header, role, columns);
    if (found.length > 1) {
      const flag = ["text", "equation", "answer", "id"].includes(role)
        ? `, or choose one with --${role}-column`
        : "";
      throw new InputError(
        `${where}: the columns ${
          quoted(found.map((i) => header[i]))
        } could each be the ${role}. Rename all but one${flag}.`,
      );
    }
    return found.map((i) => [role, i] as const);
  });
  return (cells, place) => {
    const row: { place: string } & Partial<Record<Role, unknown>> = { place };
    for (const [role, i] of places) row[role] = cells[i];
    return row;
  };
}
