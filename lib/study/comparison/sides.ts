/** Any number of runs and files of predictions, brought onto the same problems. */
import { DATASET_NAMES, loadDataset, loadProblems } from "../../data/datasets.ts";
import { MAX_OVERLAP } from "../../data/overlap.ts";
import type { Callbacks, Problem } from "../../data/problem.ts";
import { loadSolver } from "../../solving/solver.ts";
import { InputError } from "../../support/errors.ts";
import { statOrNull } from "../../support/files.ts";
import { fileName } from "../../support/paths.ts";
import { counted } from "../../support/plural.ts";
import { attemptsIn } from "./predictions/attempts.ts";
import type { NamedColumns } from "./predictions/columns.ts";
import { findColumn, readTable, type Table } from "./predictions/table.ts";
import { problemsIn, type Side, sideOf, type SideOptions } from "./side.ts";
import { renamed, storedSides } from "./stored.ts";

export interface LineUpOptions extends SideOptions {
  /** Whether a file may hold several samples for a problem, which then vote. */
  hasSamples?: boolean;
}

/** Every side under the same ids, and the problems if they are at hand. */
export interface LineUp {
  sides: Side[];
  problems: readonly Problem[] | null;
  /** A dataset's name, or a file's without its folder. */
  dataset: string;
  fold: number | null;
}

/** One name serves each of the files that has such a column. If none has, each is asked for it, and so refused. */
function namedColumns(tables: readonly Table[], i: number, options: SideOptions): NamedColumns {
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
  options: LineUpOptions,
): Promise<Side[]> {
  const tables = await Array.fromAsync(paths, (path) => readTable(path, options));
  return tables.map((table, i) => ({
    path: table.file,
    name: fileName(table.file),
    network: null,
    seed: null,
    trainedOn: null,
    ...attemptsIn(table, problems, { ...options, named: namedColumns(tables, i, options) }),
  }));
}

export async function isFile(path: string): Promise<boolean> {
  const found = await statOrNull(path);
  if (!found) throw new InputError(`There is no ${path}. Name a run's folder, or a file of predictions.`);
  return found.isFile && !path.endsWith(".safetensors");
}

/** A named dataset's test split, or all of a file, unless the options say otherwise. */
async function problemsOf(dataset: string, options: SideOptions): Promise<readonly Problem[]> {
  const { fold, columns, onStatus, onWarning } = options;
  const { split = DATASET_NAMES.includes(dataset) || fold !== undefined ? "test" : "all" } = options;
  if (split === "all") return await loadProblems(dataset, { columns, onStatus, onWarning });
  return problemsIn(await loadDataset({ dataset, fold, columns }, options), split);
}

/** The runs' models on the problems of `dataset`. */
async function scoredAnew(runs: readonly string[], dataset: string, options: SideOptions): Promise<LineUp> {
  const problems = await problemsOf(dataset, options);
  const sides = await Array.fromAsync(runs, async (path) => {
    using solver = await loadSolver(path, { onStatus: options.onStatus });
    return sideOf(path, solver, await solver.evaluate(problems), options.network);
  });
  return { sides, problems, dataset: fileName(dataset), fold: options.fold ?? null };
}

/** The runs' stored predictions, on the first run's problems. Files of predictions need those to be at hand. */
async function asStored(runs: readonly string[], hasFiles: boolean, options: SideOptions): Promise<LineUp> {
  if (Object.keys(options.columns ?? {}).length > 0 || options.fold !== undefined) {
    throw new InputError(
      "A fold, and the columns of a text, an equation and an answer, are those of a --dataset. Name one.",
    );
  }
  if (runs.length === 0) {
    throw new InputError(
      "Files of predictions have no answers to be scored against. Name the problems with --dataset.",
    );
  }
  const [first, ...others] = await storedSides(runs, hasFiles, options);
  const { problems, record: { config, data } } = first;
  if (hasFiles && !problems) {
    throw new InputError(
      `${config.dataset} has changed since ${runs[0]} was trained. Restore it, or name a --dataset.`,
    );
  }
  const sides = [first.side, ...others.map((other) => renamed(other, first))];
  const own = options.split === "validation" ? config.validation : config.test;
  return { sides, problems, dataset: fileName(own ?? data.name), fold: own ? null : config.fold };
}

export async function lineUp(paths: readonly string[], options: LineUpOptions): Promise<LineUp> {
  const areFiles = await Promise.all(paths.map(isFile));
  const [files, runs] = [paths.filter((_, i) => areFiles[i]), paths.filter((_, i) => !areFiles[i])];
  if (files.length === 0 && (options.predictionColumn ?? options.idColumn) !== undefined) {
    throw new InputError("None of these is a file of predictions, so there is no column to name.");
  }
  const { sides: ofRuns, ...where } = options.dataset === undefined
    ? await asStored(runs, files.length > 0, options)
    : await scoredAnew(runs, options.dataset, options);
  const ofFiles = await fileSides(files, where.problems ?? [], options);
  return { ...where, sides: areFiles.map((isOne) => (isOne ? ofFiles : ofRuns).shift()!) };
}

/** The ids of the problems on which every side was marked. */
export function sharedIds({ sides, problems }: LineUp, { onWarning }: Callbacks): string[] {
  const shared = [...sides[0].attempts.keys()].filter((id) =>
    sides.every(({ attempts }) => attempts.has(id))
  );
  if (shared.length === 0) {
    throw new InputError(
      "The runs were scored on different problems. Score them on the same ones with --dataset.",
    );
  }
  const ids = shared.filter((id) => sides.every(({ attempts }) => attempts.get(id)!.correct !== null));
  if (ids.length === 0 || problems?.every(({ answer }) => answer === null)) {
    throw new InputError("The problems have no answers to score against.");
  }
  if (sides.some(({ attempts }) => attempts.size > ids.length)) {
    onWarning?.(`The sides share only ${counted(ids.length, "problem")}, and the others are left out.`);
  }
  const kept = new Set(ids);
  const unanswered = problems?.filter(({ id, answer }) => answer === null && kept.has(id)).length;
  if (unanswered) {
    onWarning?.(
      `Counted as wrong, for want of an answer to score against: ${counted(unanswered, "problem")}.`,
    );
  }
  return ids;
}

/** Those of `ids` that no side is known to have trained on. It warns if many are lost, or if a run does not know. */
export function unseenIds(
  sides: readonly Side[],
  ids: readonly string[],
  { onWarning }: Callbacks,
): string[] {
  for (const { path } of sides.filter(({ network, trainedOn }) => network && !trainedOn)) {
    onWarning?.(
      `The overlap of ${path} with its training problems is unknown: it keeps no fingerprints of them.`,
    );
  }
  const unseen = ids.filter((id) => !sides.some(({ trainedOn }) => trainedOn?.has(id)));
  const seen = ids.length - unseen.length;
  if (seen > MAX_OVERLAP * ids.length) {
    onWarning?.(
      `Overlap: one run or more trained on ${seen} of the ${ids.length} problems, which raises the scores.`,
    );
  }
  return unseen;
}
