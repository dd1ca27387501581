/** The two sides of a comparison, brought onto the same problems. */
import { loadSplits } from "../../config/splits.ts";
import { DATASET_NAMES, loadDataset, loadProblems } from "../../data/datasets.ts";
import type { Columns } from "../../data/files/columns.ts";
import { problemFingerprint, splitByOverlap } from "../../data/overlap.ts";
import type { Callbacks, Dataset, Problem } from "../../data/problem.ts";
import type { NetworkName } from "../../method/networks.ts";
import type { Evaluation } from "../../solving/evaluation.ts";
import { splitsAtHand } from "../../solving/overlap.ts";
import { loadSolver } from "../../solving/solver.ts";
import { readPredictions, readRun } from "../../store/folder.ts";
import type { RunRecord } from "../../store/record.ts";
import { InputError } from "../../support/errors.ts";
import { statOrNull } from "../../support/files.ts";
import { didYouMean } from "../../support/suggest.ts";
import { type Attempt, attemptsIn, type FileReading } from "./predictions/attempts.ts";
import type { NamedColumns } from "./predictions/columns.ts";
import { findColumn, readTable, type Table } from "./predictions/table.ts";

export interface CompareOptions extends Callbacks {
  /** By default `test`. */
  split?: string;
  /** By default each run's sub-network, if it has one. */
  network?: NetworkName;
  /** Scores both sides anew on this file, or on this dataset's split. */
  dataset?: string;
  /** The columns of the `dataset`'s file, where their names are not the common ones. */
  columns?: Columns;
  /** The column with a file's predictions, where that is in doubt. Two names are the first file's and the second's. */
  predictionColumn?: string | readonly string[];
  /** Likewise for the column with its ids. */
  idColumn?: string | readonly string[];
}

export interface Side {
  path: string;
  /** Null for a file. */
  network: NetworkName | null;
  attempts: ReadonlyMap<string, Attempt>;
  /** The ids of the problems that it trained on, or null if that is unknown. */
  trainedOn: ReadonlySet<string> | null;
  /** How a file was read. */
  reading?: FileReading;
}

/** Both sides under the same ids, and the problems if they are at hand. */
export interface Pairing {
  sides: [Side, Side];
  problems: readonly Problem[] | null;
}

function splitOf<T>(
  splits: Readonly<Record<string, readonly T[]>>,
  name: string,
  owner: string,
): readonly T[] {
  const names = Object.keys(splits).filter((split) => splits[split].length > 0);
  if (names.includes(name)) return splits[name];
  throw new InputError(
    `${owner} has no split "${name}".${didYouMean(name, names)} It has ${names.join(", ") || "none"}.`,
  );
}

const problemsIn = ({ name, validation, test, extraTests }: Dataset, split: string): readonly Problem[] =>
  splitOf({ validation, test, ...extraTests }, split, name);

function sideOf(path: string, { predictions, scores }: Evaluation, wanted?: NetworkName): Side {
  const network = wanted ?? predictions.at(-1)!.network;
  const own = predictions.filter((prediction) => prediction.network === network);
  if (own.length === 0) {
    throw new InputError(`${path} has no network "${network}". Compare the source networks.`);
  }
  const ids = scores.overlap?.ids;
  return {
    path,
    network,
    attempts: new Map(own.map((one) => [one.id, one])),
    trainedOn: ids ? new Set(ids) : null,
  };
}

/** One name serves each of the files that has such a column. If none has, each is asked for it, and so refused. */
function namedColumns(tables: readonly Table[], i: number, options: CompareOptions): NamedColumns {
  function own(given?: string | readonly string[]): string | undefined {
    const names = [given ?? []].flat().map(String);
    if (names.length > Math.max(1, tables.length)) {
      throw new InputError(
        `More columns are named than there are files of predictions: ${names.join(", ")}.`,
      );
    }
    if (names.length !== 1) return names[i];
    const has = (table: Table): boolean => findColumn(table, names[0]) !== undefined;
    return has(tables[i]) || !tables.some(has) ? names[0] : undefined;
  }
  return { prediction: own(options.predictionColumn), id: own(options.idColumn) };
}

async function fileSides(
  paths: readonly string[],
  problems: readonly Problem[],
  options: CompareOptions,
): Promise<Side[]> {
  const tables = await Array.fromAsync(paths, (path) => readTable(path, options));
  return tables.map((table, i) => ({
    path: table.file,
    network: null,
    trainedOn: null,
    ...attemptsIn(table, problems, { ...options, named: namedColumns(tables, i, options) }),
  }));
}

async function isFile(path: string): Promise<boolean> {
  const found = await statOrNull(path);
  if (!found) throw new InputError(`There is no ${path}. Name a run's folder, or a file of predictions.`);
  return found.isFile && !path.endsWith(".safetensors");
}

async function scoredAnew(
  paths: readonly string[],
  areFiles: readonly boolean[],
  dataset: string,
  options: CompareOptions,
): Promise<Pairing> {
  const problems = DATASET_NAMES.includes(dataset) || options.split
    ? problemsIn(await loadDataset({ dataset, columns: options.columns }, options), options.split ?? "test")
    : await loadProblems(dataset, options);
  const files = await fileSides(paths.filter((_, i) => areFiles[i]), problems, options);
  const [first, second] = await Array.fromAsync(paths, async (path, i) => {
    if (areFiles[i]) return files.shift()!;
    using solver = await loadSolver(path, { onStatus: options.onStatus });
    return sideOf(path, await solver.evaluate(problems), options.network);
  });
  return { sides: [first, second], problems };
}

interface StoredSide {
  record: RunRecord;
  side: Side;
  problems: readonly Problem[] | null;
}

/** A run's stored predictions. Its problems are downloaded only if they are `needed`. */
async function storedSide(path: string, needed: boolean, options: CompareOptions): Promise<StoredSide> {
  const { split = "test", network, onStatus, onWarning } = options;
  const { record } = await readRun(path) ?? {};
  if (!record) throw new InputError(`${path} holds no finished run. To score its model, name a --dataset.`);
  if (record.status === "diverged") onWarning?.(`The run in ${path} diverged.`);
  const predictions = [...splitOf(await readPredictions(path), split, path)];
  const side = sideOf(path, { predictions, scores: record.scores[split] }, network);

  if (needed) await loadSplits(record.config, { onStatus }, (found) => found === record.data.fingerprint);
  const data = await splitsAtHand(record);
  if (!data) return { record, side, problems: null };
  const problems = problemsIn(data, split);
  if (!record.scores[split].overlap) {
    side.trainedOn = new Set(
      splitByOverlap(problems, data.train.map(problemFingerprint)).seen.map(({ id }) => id),
    );
  }
  return { record, side, problems };
}

/** `second` under the ids that `first` has for the same texts. Ids alone do not tell: two files may share them. */
function renamed(second: StoredSide, first: StoredSide): Side {
  if (second.record.data.fingerprint === first.record.data.fingerprint) return second.side;
  if (!first.problems || !second.problems) {
    throw new InputError(
      "The two runs were made from different data, which is not all on this machine as it was, so their " +
        "problems cannot be paired. Score both on the same problems with --dataset.",
    );
  }
  const twins = Map.groupBy(second.problems, problemFingerprint);
  const pairs = first.problems.flatMap((problem) => {
    const twin = twins.get(problemFingerprint(problem))?.shift();
    return twin ? [[problem.id, twin.id] as const] : [];
  });
  const { attempts, trainedOn } = second.side;
  return {
    ...second.side,
    attempts: new Map(pairs.map(([id, own]) => [id, attempts.get(own)!])),
    trainedOn: trainedOn && new Set(pairs.filter(([, own]) => trainedOn.has(own)).map(([id]) => id)),
  };
}

export async function pairUp(paths: readonly [string, string], options: CompareOptions): Promise<Pairing> {
  const areFiles = await Promise.all(paths.map(isFile));
  if (!areFiles.includes(true) && (options.predictionColumn ?? options.idColumn) !== undefined) {
    throw new InputError("Neither side is a file of predictions, so there is no column to name.");
  }
  if (options.dataset !== undefined) return await scoredAnew(paths, areFiles, options.dataset, options);
  if (Object.keys(options.columns ?? {}).length > 0) {
    throw new InputError(
      "The columns of a text, an equation and an answer are those of a --dataset. Name one.",
    );
  }
  if (areFiles.every(Boolean)) {
    throw new InputError(
      "Two files of predictions have no answers to be scored against. Name the problems with --dataset.",
    );
  }
  if (!areFiles.includes(true)) {
    const [first, second] = await Array.fromAsync(paths, (path) => storedSide(path, false, options));
    return { sides: [first.side, renamed(second, first)], problems: first.problems };
  }
  const [run, file] = areFiles[1] ? paths : paths.toReversed();
  const { side, problems, record } = await storedSide(run, true, options);
  if (!problems) {
    throw new InputError(
      `${record.config.dataset} has changed since ${run} was trained. Restore it, or name a --dataset.`,
    );
  }
  const [other] = await fileSides([file], problems, options);
  return { sides: areFiles[1] ? [side, other] : [other, side], problems };
}
