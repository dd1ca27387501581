/** Another system's predictions, paired with their problems and marked. docs/predictions.md is the guide. */
import { quoted } from "../../../data/files/columns.ts";
import { type Callbacks, isRightAnswer, type Problem } from "../../../data/problem.ts";
import { evidenceInArithmetic, withDecimalPoints } from "../../../data/reading/commas.ts";
import { arithmeticText } from "../../../data/records/cells.ts";
import { printExpression } from "../../../expression/print.ts";
import type { NetworkName } from "../../../method/networks.ts";
import { majorityOf } from "../../../solving/majority.ts";
import type { Prediction } from "../../../store/record.ts";
import { forReader } from "../../../support/cell_words.ts";
import { InputError } from "../../../support/errors.ts";
import { counted } from "../../../support/plural.ts";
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
import type { FileReading } from "./reading.ts";
import { type Entry, findColumn, type Table } from "./table.ts";

export interface Attempt extends Pick<Prediction, "expression" | "answer" | "correct"> {
  /** How many of a file's samples gave this answer. */
  votes?: number;
}

export interface AttemptOptions extends Callbacks {
  split?: string;
  network?: NetworkName;
  named?: NamedColumns;
  /** Whether a problem may have several different predictions, which then vote. */
  hasSamples?: boolean;
}

/** What each of a cell's samples says. Most cells hold one. */
type Sampler = (entry: Entry, column: string, problem: Problem) => (Answer | null)[];
type Reader = (entry: Entry, column: string, problem: Problem) => Answer | null;

/** The records of one problem, with all their samples. */
interface Found {
  entries: Entry[];
  written: string;
  samples: (Answer | null)[];
}

const NO_ATTEMPT: Attempt = { expression: "", answer: null, correct: false };
/** Two editions of a dataset differ in fewer of their answers than this share. */
const MOST_OTHER_GOLD = 0.1;
/** Records that differ in such a column are of different systems or experiments, and no samples of one. */
const NAMES_A_SYSTEM = /^(?:(?:model|system|method|engine)(?:[ _]?(?:name|id))?|filter)$/i;
const ONLY_ONE = "Keep one for each problem, or let them vote with `eval --system`.";

const valueOf = (sample: Answer | null): number | null => sample?.values[0] ?? null;

/** The kit's own files hold several splits and both networks. */
function narrowed(table: Table, name: string, wanted: string): Table {
  const column = findColumn(table, name);
  const entries = table.entries.filter((entry) =>
    column && textIn(entry, column).toLowerCase() === wanted.toLowerCase()
  );
  return entries.length > 0 ? { ...table, entries } : table;
}

/** Reads cells by the file's conventions. A list is an expression's tokens, or samples. */
function samplerOf({ entries }: Table, columns: readonly string[]): Sampler {
  const short = entries.flatMap((entry) => columns.map((column) => entry.cells.get(column))).flat()
    .filter((cell) => typeof cell === "string").map(arithmeticText).filter((text) => text.length < 40);
  const { commas, points } = evidenceInArithmetic(short);
  return (entry, column, problem) => {
    const cell = entry.cells.get(column), items = Array.isArray(cell) ? cell : [cell];
    if (items.length > 1 && items.some((token) => /^[-+*/^]$/.test(token))) {
      return [answerOf(items.join(" "), problem)];
    }
    return items.map((item) => {
      const text = arithmeticText(item);
      return answerOf(commas > points && typeof item === "string" ? withDecimalPoints(text) : text, problem);
    });
  };
}

/** The commonest answer. If no sample has a value, it is the first that could be read. */
function votedOf(samples: readonly (Answer | null)[]): { answer: Answer | null; votes: number } {
  const { winner, votes } = majorityOf(samples, valueOf);
  return { answer: winner ?? samples.find(Boolean) ?? null, votes };
}

const areAlike = (samples: readonly (Answer | null)[]): boolean => new Set(samples.map(valueOf)).size === 1;

/** A cell's one answer. Only the predictions' own columns may hold samples that differ. */
function readerOf({ file }: Table, columns: readonly string[], sample: Sampler, hasSamples: boolean): Reader {
  return (entry, column, problem) => {
    const samples = sample(entry, column, problem);
    if (areAlike(samples)) return samples[0];
    if (!columns.includes(column)) return null;
    if (hasSamples) return votedOf(samples).answer;
    throw new InputError(
      `${file}, ${entry.place}: "${column}" holds several different predictions. ${ONLY_ONE}`,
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

/** Throws unless the records of one problem say the same, or may be taken for samples of one system. */
function checkRepeats(
  { file, columns }: Table,
  id: string,
  { entries, samples }: Found,
  hasSamples: boolean,
): void {
  if (entries.length === 1 || areAlike(samples)) return;
  const differing = columns.filter((column) =>
    new Set(entries.map((entry) => textIn(entry, column))).size > 1
  );
  const systems = differing.filter((column) => NAMES_A_SYSTEM.test(column));
  if (hasSamples && systems.length === 0) return;
  throw new InputError(
    `${file}, ${entries.at(-1)!.place}: the problem "${id}" has two different predictions, ` +
      `among its records from ${entries[0].place} to here. They differ in ${quoted(differing)}. ` +
      (systems.length > 0
        ? `Give each value of "${systems[0]}" a file of its own.`
        : `${ONLY_ONE} If the predictions are in another column, name it with --prediction-column.`),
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
      `Left out, as of none of the problems: ${counted(strangers.length, "record")} in ${file}. ` +
        `The first is ${strangers[0].place}.`,
    );
  }
  if (missing > 0) {
    onWarning?.(`${file} has no "${column}" for ${missing} of the ${total} problems, which count as wrong.`);
  }
  if (unread.length === 0) return;
  const shown = unread.slice(0, 5).map(({ id, prediction }) => `\n  ${id}: ${JSON.stringify(prediction)}`);
  onWarning?.(forReader(
    `${
      counted(unread.length, "prediction")
    } in ${file} could not be read, which counts as wrong. --json lists them all.${shown.join("")}`,
  ));
}

/** An attempt for every one of `problems`. One that the file lacks, or that cannot be read, is wrong. */
export function attemptsIn(
  whole: Table,
  problems: readonly Problem[],
  options: AttemptOptions = {},
): { attempts: Map<string, Attempt>; reading: FileReading } {
  const { split = "test", network = "subnetwork", named = {}, hasSamples = false } = options;
  const table = narrowed(narrowed(whole, "split", split), "network", network);
  const { file, entries } = table;
  const candidates = candidatesIn(table, named);
  const sample = samplerOf(table, candidates), read = readerOf(table, candidates, sample, hasSamples);
  const clues = cluesIn(table, candidates, read, named);
  const { by, problems: paired } = pairsOf(table, problems, clues);
  const problemOf = new Map(entries.flatMap((entry, i) => paired[i] ? [[entry, paired[i]] as const] : []));
  const columns = chosenAmong(candidates, { ...table, entries: [...problemOf.keys()] }, (entry, ...pair) => {
    const [a, b] = pair.map((column) => read(entry, column, problemOf.get(entry)!)?.values[0]);
    return a === undefined || b === undefined ? null : areClose(a, b);
  });
  checkGold([...problemOf], by, file, clues, options);

  const found = new Map<string, Found & { problem: Problem }>();
  for (const [entry, problem] of problemOf) {
    const column = columns.find((column) => textIn(entry, column) !== "");
    if (column === undefined) continue;
    const own = found.get(problem.id) ??
      { problem, entries: [], written: textIn(entry, column), samples: [] };
    own.entries.push(entry);
    own.samples.push(...hasSamples ? sample(entry, column, problem) : [read(entry, column, problem)]);
    found.set(problem.id, own);
  }
  for (const [id, own] of found) checkRepeats(table, id, own, hasSamples);
  const unread = [...found].filter(([, { samples }]) => !samples.some(Boolean))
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
    samples: hasSamples ? found.values().reduce((most, { samples }) => Math.max(most, samples.length), 1) : 1,
  };
  warnOf(reading, entries.filter((_, i) => !paired[i]), file, problems.length, options);
  const revised = new Set(problemOf.values()).difference(new Set(problems)).size;
  if (revised > 0) {
    options.onStatus?.(
      `${file} answers SVAMP.json, which corrects ${revised} of these problems. It is marked by the corrected answers.`,
    );
  }
  const attempts = new Map<string, Attempt>(problems.map(({ id }) => [id, NO_ATTEMPT]));
  for (const [id, { problem, samples }] of found) {
    const { answer, votes } = votedOf(samples);
    attempts.set(id, { ...attemptOf(answer, problem), votes });
  }
  return { attempts, reading };
}
