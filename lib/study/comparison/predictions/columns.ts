/** Which column holds a file's predictions. It is chosen once for the file, and never guessed among several. */
import { quoted } from "../../../data/files/columns.ts";
import { arithmeticText } from "../../../data/records/cells.ts";
import { InputError } from "../../../support/errors.ts";
import { didYouMean } from "../../../support/suggest.ts";
import { type Kind, kindOf, namesAnEquation } from "./names.ts";
import { type Entry, findColumn, type Table } from "./table.ts";

/** The columns that the user names. */
export interface NamedColumns {
  readonly prediction?: string;
  readonly id?: string;
}

/** Whether two cells of a record give one value. Null if either gives none. */
export type Agreement = (entry: Entry, first: string, second: string) => boolean | null;

/** A worked solution, and no bare answer. */
const WORKED = /\p{L}{2} \p{L}{2}|\p{sc=Han}{4}|[\n#]|\\boxed/u;

export function requireColumn(table: Table, name: string): string {
  const found = findColumn(table, name);
  if (found !== undefined) return found;
  throw new InputError(
    `${table.file}: there is no column "${name}". The columns are ${quoted(table.columns)}.${
      didYouMean(name, table.columns)
    }`,
  );
}

export function columnsOfKind({ columns }: Table, ...kinds: Kind[]): string[] {
  return kinds.flatMap((kind) => columns.filter((name) => kindOf(name) === kind));
}

/** A cell as text. It is empty where the record lacks it. */
export function textIn({ cells }: Entry, column: string): string {
  return arithmeticText(cells.get(column));
}

/** The columns that could hold the predictions, by their names and by what they hold. */
export function candidatesIn(table: Table, named: NamedColumns): string[] {
  if (named.prediction !== undefined) return [requireColumn(table, named.prediction)];
  const filledIn = (column: string): string[] =>
    table.entries.map((entry) => textIn(entry, column)).filter(Boolean);
  const mostly = (pattern: RegExp) => (column: string): boolean => {
    const filled = filledIn(column);
    return filled.filter((text) => pattern.test(text)).length > filled.length / 2;
  };
  const idColumn = named.id && findColumn(table, named.id);
  const ofKind = (...kinds: Kind[]): string[] =>
    columnsOfKind(table, ...kinds).filter((column) =>
      column !== idColumn && !mostly(/^(?:true|false)$/i)(column)
    );
  // One name on every record, such as `gpt-4`, is no answer, and nor are nested lists.
  const isName = (column: string): boolean =>
    table.entries.length > 1 && new Set(filledIn(column)).size === 1 && mostly(/^\p{L}\S*$/u)(column);
  const holdsAnswers = (column: string): boolean => mostly(/^(?!\[[[{])\D*\d/)(column) && !isName(column);

  const written = ofKind("prediction", "output");
  if (written.length === 0) {
    // An empty column may be that of a system which gave nothing.
    const isEmpty = (column: string): boolean => filledIn(column).length === 0;
    const others = ofKind("unknown").filter((column) =>
      holdsAnswers(column) || isEmpty(column) && !/^Unnamed/.test(column)
    );
    return [...ofKind("answer", "equation").filter((column) => !isEmpty(column)), ...others];
  }
  const possible = written.some(holdsAnswers) ? written.filter(holdsAnswers) : written;
  // A harness keeps what the model wrote beside the answer that it took from it.
  const bare = possible.filter((column) => !mostly(WORKED)(column));
  return bare.some((column) => kindOf(column) === "prediction") ? bare : possible;
}

/**
 * The candidate that gives the predictions. Several are as good as one where they always agree, as an expression and
 * its value do, or where no record has more than one. A record's prediction is then in the first that it has.
 */
export function chosenAmong(candidates: readonly string[], table: Table, agree: Agreement): string[] {
  const { file, columns, entries } = table;
  if (candidates.length === 0) {
    throw new InputError(
      `${file}: no column is called prediction or answer or expression. The columns are ${
        quoted(columns)
      }. ` +
        `Name the one that holds the predictions with --prediction-column.`,
    );
  }
  const ordered = candidates.toSorted((a, b) => Number(namesAnEquation(b)) - Number(namesAnEquation(a)));
  const [first, ...others] = ordered;
  const filledIn = (entry: Entry): string[] => ordered.filter((column) => textIn(entry, column) !== "");
  const isPair = others.length === 1 && namesAnEquation(first) && !namesAnEquation(others[0]) &&
    !ordered.some((column) => kindOf(column) === "unknown");
  if (isPair && entries.every((entry) => filledIn(entry).length < 2)) return ordered;
  const isSame = (entry: Entry, other: string): boolean =>
    textIn(entry, first) === textIn(entry, other) ||
    (agree(entry, first, other) ?? textIn(entry, first) !== "");
  const areAlike = (other: string): boolean =>
    entries.every((entry) => isSame(entry, other)) && entries.some((entry) => agree(entry, first, other));
  if (others.every(areAlike)) return [first];
  // A system's stated answer is its prediction, though its expression may give another.
  if (isPair && ordered.every((column) => kindOf(column) === "prediction")) return others;
  throw new InputError(
    `${file}: the columns ${quoted(candidates)} could each hold the predictions, and they differ. ` +
      `Choose one with --prediction-column.`,
  );
}
