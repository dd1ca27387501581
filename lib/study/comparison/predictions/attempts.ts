/** Another system's predictions, paired with their problems and marked. docs/predictions.md is the guide. */
import { quoted } from "../../../data/files/columns.ts";
import { type Callbacks, isRightAnswer, type Problem } from "../../../data/problem.ts";
import { evidenceInArithmetic, withDecimalPoints } from "../../../data/reading/commas.ts";
import { printExpression } from "../../../expression/print.ts";
import type { NetworkName } from "../../../method/networks.ts";
import type { Prediction } from "../../../store/record.ts";
import { InputError } from "../../../support/errors.ts";
import { type Answer, answerOf } from "./answer.ts";
import {
  candidatesIn,
  chosenAmong,
  columnsOfKind,
  type NamedColumns,
  requireColumn,
  textIn,
} from "./columns.ts";
import { type Clues, pairsOf } from "./pairing.ts";
import { type Entry, findColumn, type Table } from "./table.ts";

export type Attempt = Pick<Prediction, "expression" | "answer" | "correct">;

/** How a file of predictions was read. */
export interface FileReading {
  /** The column that holds the predictions. */
  column: string;
  /** `text`, or the column of ids and how they count. */
  pairedBy: string;
  /** The predictions in which no one answer was found, each with its end. They count as wrong. */
  unread: { id: string; prediction: string }[];
  /** How many problems have no prediction. They count as wrong too. */
  missing: number;
}

export interface AttemptOptions extends Callbacks {
  split?: string;
  network?: NetworkName;
  named?: NamedColumns;
}

type Reader = (entry: Entry, column: string, problem: Problem) => Answer | null;

const NO_ATTEMPT: Attempt = { expression: "", answer: null, correct: false };
/** Two editions of a dataset differ in fewer of their answers than this share. */
const MOST_OTHER_GOLD = 0.1;

/** The kit's own files hold several splits and both networks. */
function narrowed(table: Table, name: string, wanted: string): Table {
  const column = findColumn(table, name);
  const entries = table.entries.filter((entry) =>
    column && textIn(entry, column).toLowerCase() === wanted.toLowerCase()
  );
  return entries.length > 0 ? { ...table, entries } : table;
}

/** Reads cells by the file's conventions. A list is an expression's tokens, or samples that all say the same. */
function readerOf({ file, entries }: Table, columns: readonly string[]): Reader {
  const short = entries.flatMap((entry) => columns.map((column) => textIn(entry, column))).filter((text) =>
    text.length < 40
  );
  const { commas, points } = evidenceInArithmetic(short);
  return (entry, column, problem) => {
    const cell = entry.cells.get(column);
    if (!Array.isArray(cell)) {
      const text = textIn(entry, column);
      return answerOf(commas > points && typeof cell === "string" ? withDecimalPoints(text) : text, problem);
    }
    if (cell.some((token) => /^[-+*/^]$/.test(token))) return answerOf(cell.join(" "), problem);
    const samples = cell.map((sample) => answerOf(String(sample).trim(), problem));
    if (new Set(samples.map((sample) => sample?.values[0])).size === 1) return samples[0];
    if (!columns.includes(column)) return null;
    throw new InputError(
      `${file}, ${entry.place}: "${column}" holds several different predictions. Keep one for each problem.`,
    );
  };
}

/** Whether two values are one, though either may have been rounded for printing. */
function areClose(a: number, b: number): boolean {
  return Math.abs(a - b) <= Math.max(0.005, 1e-6 * Math.abs(a)) || Number(a.toFixed(1)) === b;
}

function cluesIn(table: Table, candidates: readonly string[], read: Reader, { id }: NamedColumns): Clues {
  const golds = columnsOfKind(table, "gold", "answer", "equation").filter((column) =>
    // A `label` of 0 or 1 marks the prediction.
    !candidates.includes(column) &&
    table.entries.some((entry) => !/^(?:[01](?:\.0)?|true|false|)$/i.test(textIn(entry, column)))
  );
  return {
    ids: id === undefined ? columnsOfKind(table, "id") : [requireColumn(table, id)],
    areIdsNamed: id !== undefined,
    // An instruction that every record repeats is no problem's text.
    texts: columnsOfKind(table, "text").filter((column) =>
      table.entries.length === 1 || new Set(table.entries.map((entry) => textIn(entry, column))).size > 1
    ),
    body: columnsOfKind(table, "body")[0],
    hasGoldOf(entry, problem): boolean | null {
      const values = golds.flatMap((column) => read(entry, column, problem)?.values ?? []);
      if (values.length === 0 || problem.answer === null) return null;
      return values.some((value) => isRightAnswer(value, problem) || areClose(problem.answer!, value));
    },
    solves: (entry, problem) =>
      candidates.some((column) => attemptOf(read(entry, column, problem), problem).correct),
  };
}

function attemptOf(read: Answer | null, problem: Problem): Attempt {
  if (!read) return NO_ATTEMPT;
  const right = read.values.find((value) => isRightAnswer(value, problem));
  const expression = read.expression === null ? "" : printExpression(read.expression);
  return { expression, answer: right ?? read.values[0] ?? null, correct: right !== undefined };
}

/** Throws if many records have another gold answer than their problem, and warns of a few. */
function checkGold(
  pairs: readonly (readonly [Entry, Problem])[],
  by: string,
  file: string,
  clues: Clues,
  { onWarning, named }: AttemptOptions,
): void {
  const others = pairs.filter(([entry, problem]) => clues.hasGoldOf(entry, problem) === false);
  if (others.length === 0) return;
  const [{ place }, { id, answer }] = others[0];
  const found =
    `In ${others.length} of the ${pairs.length} records of ${file}, the gold answer is not the problem's. ` +
    `The first is ${place}, paired by ${by} with "${id}", whose answer is ${answer}.`;
  const isSettled = by === "text" && named?.prediction !== undefined;
  if (isSettled || others.length <= Math.max(1, MOST_OTHER_GOLD * pairs.length)) {
    return onWarning?.(`${found} The problems' answers are used.`);
  }
  throw new InputError(
    `${found} Check the ids, and name the column that holds the predictions with --prediction-column.`,
  );
}

function twoPredictions({ file, columns }: Table, id: string, first: Entry, second: Entry): InputError {
  const differing = columns.filter((column) => textIn(first, column) !== textIn(second, column));
  return new InputError(
    `${file}, ${second.place}: the problem "${id}" has two different predictions, here and in ${first.place}. ` +
      `The records differ in ${
        quoted(differing)
      }. Keep one, or name another column with --prediction-column.`,
  );
}

function warnOf(
  { column, unread, missing }: FileReading,
  strangers: readonly Entry[],
  file: string,
  total: number,
  { onWarning }: Callbacks,
): void {
  if (strangers.length > 0) {
    onWarning?.(
      `${strangers.length} records in ${file} are of none of the problems, and are left out. The first is ${
        strangers[0].place
      }.`,
    );
  }
  if (missing > 0) {
    onWarning?.(`${file} has no "${column}" for ${missing} of the ${total} problems, which count as wrong.`);
  }
  if (unread.length === 0) return;
  const shown = unread.slice(0, 5).map(({ id, prediction }) => `\n  ${id}: ${JSON.stringify(prediction)}`);
  onWarning?.(
    `${unread.length} predictions in ${file} could not be read, and count as wrong. --json lists them all.${
      shown.join("")
    }`,
  );
}

/** An attempt for every one of `problems`. One that the file lacks, or that cannot be read, is wrong. */
export function attemptsIn(
  whole: Table,
  problems: readonly Problem[],
  options: AttemptOptions = {},
): { attempts: Map<string, Attempt>; reading: FileReading } {
  const { split = "test", network = "subnetwork", named = {} } = options;
  const table = narrowed(narrowed(whole, "split", split), "network", network);
  const { file, entries } = table;
  const candidates = candidatesIn(table, named);
  const read = readerOf(table, candidates);
  const clues = cluesIn(table, candidates, read, named);
  const { by, problems: paired } = pairsOf(table, problems, clues);
  const problemOf = new Map(entries.flatMap((entry, i) => paired[i] ? [[entry, paired[i]] as const] : []));
  const columns = chosenAmong(candidates, { ...table, entries: [...problemOf.keys()] }, (entry, ...pair) => {
    const [a, b] = pair.map((column) => read(entry, column, problemOf.get(entry)!)?.values[0]);
    return a === undefined || b === undefined ? null : areClose(a, b);
  });
  checkGold([...problemOf], by, file, clues, options);

  const found = new Map<string, { entry: Entry; written: string; answer: Answer | null; attempt: Attempt }>();
  for (const [entry, problem] of problemOf) {
    const column = columns.find((column) => textIn(entry, column) !== "");
    if (column === undefined) continue;
    const answer = read(entry, column, problem);
    const [attempt, earlier] = [attemptOf(answer, problem), found.get(problem.id)];
    if (earlier && earlier.attempt.answer !== attempt.answer) {
      throw twoPredictions(table, problem.id, earlier.entry, entry);
    }
    found.set(problem.id, { entry, written: textIn(entry, column), answer, attempt });
  }
  const unread = [...found].filter(([, { answer }]) => answer === null)
    .map(([id, { written }]) => ({
      id,
      prediction: written.length > 100 ? `…${written.slice(-100)}` : written,
    }));
  if (unread.length === found.size) {
    throw new InputError(
      `There is no prediction to read in the column ${quoted(columns)} of ${file}${
        unread[0] ? `, which has ${JSON.stringify(unread[0].prediction)}` : ""
      }. ` +
        `Name another with --prediction-column.`,
    );
  }
  const reading = {
    column: columns.join(" or "),
    pairedBy: by,
    unread,
    missing: problems.length - found.size,
  };
  warnOf(reading, entries.filter((_, i) => !paired[i]), file, problems.length, options);
  const revised = new Set(problemOf.values()).difference(new Set(problems)).size;
  if (revised > 0) {
    options.onStatus?.(
      `${file} answers SVAMP.json, which corrects ${revised} of these problems. It is marked by the corrected answers.`,
    );
  }
  return { attempts: new Map(problems.map(({ id }) => [id, found.get(id)?.attempt ?? NO_ATTEMPT])), reading };
}
