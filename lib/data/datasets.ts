/** Datasets by name or from a file. */
import { checkObject, wrongArgument } from "../support/arguments.ts";
import { InputError } from "../support/errors.ts";
import { exists } from "../support/files.ts";
import { didYouMean } from "../support/suggest.ts";
import { bundled } from "./bundled/origin.ts";
import type { Columns, FileOptions } from "./files/columns.ts";
import { type ProblemFile, readProblems } from "./files/read.ts";
import { splitFile } from "./files/split.ts";
import { languagesOf } from "./language.ts";
import { withoutLeaks, withoutTrainingOn } from "./leaks.ts";
import { BENCHMARKS } from "./named/benchmarks.ts";
import { type Member, mixtureOf } from "./mixture.ts";
import { hasFilesOf } from "./named/sources.ts";
import type { Callbacks, Dataset, Problem, ReadingVersion } from "./problem.ts";
import { fingerprintOf, FOLDS, labelsHashOf, type Origin, type Parts, settleValidation } from "./splits.ts";

const ORIGINS: ReadonlyMap<string, Origin> = new Map(Object.entries({ bundled, ...BENCHMARKS }));

/** The datasets that load by name. Anything else is taken for a file's path. */
export const DATASET_NAMES: readonly string[] = [...ORIGINS.keys()];

/** Which problems to load. A `Config` is one. */
export interface DatasetChoice {
  /** A dataset's name or a file's path. */
  readonly dataset: string;
  readonly extraDatasets?: readonly string[];
  /** A file, or a dataset whose split of this name is taken, in place of the datasets' own. */
  readonly validation?: string | null;
  readonly test?: string | null;
  /** The cross-validation fold to test on, from 0. By default, the dataset's usual split. */
  readonly fold?: number | null;
  /** False trains on the validation problems too. */
  readonly holdOutValidation?: boolean;
  /** Whether to leave validation and test problems out of training. By default yes, but for a dataset's own splits. */
  readonly dropOverlap?: boolean | null;
  readonly columns?: Columns;
  /** How a file is read. By default in the present way. The named datasets have only one. */
  readonly readingVersion?: ReadingVersion;
}

/** How many folds a dataset or file has for cross-validation: 5, or 0 if it has only one split. */
export function foldsOf(dataset: string): number {
  return ORIGINS.get(dataset)?.folds ?? FOLDS;
}

async function readFile(path: string, options: FileOptions): Promise<ProblemFile> {
  if (await exists(path).catch(() => true)) return await readProblems(path, options);
  const hint = didYouMean(path.replace(/^.*[\\/]/, ""), DATASET_NAMES);
  throw new InputError(
    `There is no file or dataset "${path}".${hint} The datasets are ${DATASET_NAMES.join(", ")}.`,
  );
}

/** Every record of a named dataset or of a file, with the name of the rules that read them. */
export async function loadRecords(nameOrFile: string, options: FileOptions = {}): Promise<ProblemFile> {
  if (typeof nameOrFile !== "string") {
    throw wrongArgument("loadProblems", "a dataset's name or a file's path", nameOrFile);
  }
  const { onStatus, onWarning } = options;
  const origin = ORIGINS.get(nameOrFile);
  if (!origin) return await readFile(nameOrFile, options);
  return { problems: await origin.all({ onStatus, onWarning }), reading: origin.reading };
}

/** Every record of a named dataset or of a file, rejected ones included, in no split. */
export async function loadProblems(nameOrFile: string, options: FileOptions = {}): Promise<Problem[]> {
  return (await loadRecords(nameOrFile, options)).problems;
}

/** One dataset's splits. None is taken from its training problems where the choice has a file for it. */
async function loadParts(dataset: string, choice: DatasetChoice, callbacks: Callbacks): Promise<Member> {
  const { fold = null, columns, readingVersion: version } = choice;
  const folds = foldsOf(dataset);
  if (fold !== null && !(Number.isInteger(fold) && fold >= 0 && fold < folds)) {
    throw new InputError(
      folds === 0
        ? `${dataset} has one fixed split and no folds. Leave the fold out.`
        : `There is no fold ${fold}. The folds of ${dataset} are 0 to ${folds - 1}.`,
    );
  }
  const settled = (parts: Parts, reading: string): Member => {
    const own = choice.validation ? { ...parts, validation: [] } : parts;
    const { test, extraTests = {} } = parts;
    return {
      name: dataset,
      reading,
      ...settleValidation(own, choice.holdOutValidation ?? true),
      test,
      extraTests,
    };
  };
  const origin = ORIGINS.get(dataset);
  if (origin) return settled(await origin.parts(fold, callbacks), origin.reading);
  const { problems, reading } = await readFile(dataset, { ...callbacks, columns, version });
  return settled(splitFile(problems, fold, dataset, { ...callbacks, needsTest: !choice.test }), reading);
}

/** Whether the file says which split each problem is in. */
export function hasSplitColumn(problems: readonly Problem[]): boolean {
  return problems.some(({ tags }) => tags?.split !== undefined);
}

/** The rows of a file that was named for `split`. Its training rows are never among them. */
function rowsFor(
  split: "validation" | "test",
  problems: readonly Problem[],
  file: string,
): readonly Problem[] {
  if (!hasSplitColumn(problems)) return problems;
  const parts = splitFile(problems, null, file, { needsTest: false });
  const held = [parts.validation ?? [], parts.test, ...Object.values(parts.extraTests ?? {})];
  // A file that is all of one held-out split, such as dev.csv, may serve as any.
  const rows = parts[split]?.length ? parts[split] : held.find(({ length }) => length === problems.length);
  if (rows) return rows;
  throw new InputError(
    `${file} has a split column, and no row of it says ${split}. Mark the ${split} rows, or remove the column.`,
  );
}

/** The first release split by other rules, which the runs that it started keep along with their reading. */
const hasFirstRules = ({ readingVersion = 3 }: DatasetChoice): boolean => readingVersion < 3;

/** The problems that the choice's `validation` or `test` names, if it does. */
async function loadOwnSplit(
  split: "validation" | "test",
  choice: DatasetChoice,
  callbacks: Callbacks,
): Promise<readonly Problem[] | undefined> {
  const { [split]: dataset, columns, readingVersion: version } = choice;
  if (!dataset) return undefined;
  if (ORIGINS.has(dataset)) return (await loadParts(dataset, { dataset }, callbacks))[split];
  const { problems } = await readFile(dataset, { ...callbacks, columns, version });
  return hasFirstRules(choice) ? problems : rowsFor(split, problems, dataset);
}

/** By default, one dataset whose splits are its own keeps them, so that its scores compare with others'. */
function keptApart(data: Member, choice: DatasetChoice, callbacks: Callbacks): Member {
  if (hasFirstRules(choice)) {
    return choice.dropOverlap ? withoutTrainingOn(data, [...data.validation, ...data.test], callbacks) : data;
  }
  const hasOwnSplits = isPublished(choice) ||
    !isMixture(choice) && (choice.fold ?? null) === null && hasSplitColumn(data.test);
  return choice.dropOverlap ?? !hasOwnSplits
    ? withoutLeaks(data, Boolean(choice.validation), callbacks)
    : data;
}

/** The names and files that the choice trains on. */
export function trainingSourcesOf({ dataset, extraDatasets = [] }: DatasetChoice): string[] {
  return [dataset, ...extraDatasets];
}

/** Those, and any that it only validates or tests on. */
export function sourcesOf(choice: DatasetChoice): string[] {
  return [...trainingSourcesOf(choice), choice.validation, choice.test].flatMap((name) => name || []);
}

/** Whether the choice is more than one dataset with its own splits. */
export function isMixture({ extraDatasets = [], validation, test }: DatasetChoice): boolean {
  return extraDatasets.length > 0 || Boolean(validation || test);
}

/** Whether the choice is one named dataset by itself. Its files are pinned, so it never changes. */
export function isPublished(choice: DatasetChoice): boolean {
  return ORIGINS.has(choice.dataset) && !isMixture(choice);
}

/** Whether all that the choice names can be read with no download. */
export async function isAtHand(choice: DatasetChoice): Promise<boolean> {
  const found = sourcesOf(choice).map((name) => ORIGINS.has(name) ? hasFilesOf(name) : exists(name));
  return (await Promise.all(found)).every(Boolean);
}

/**
 * A dataset's splits, which are the same for every run.
 *
 * ```ts
 * const { train, validation, test } = await loadDataset({ dataset: "bundled" });
 * ```
 */
export async function loadDataset(choice: DatasetChoice, callbacks: Callbacks = {}): Promise<Dataset> {
  checkObject(
    "loadDataset",
    choice,
    'settings that name a dataset, such as { dataset: "bundled" }',
    "dataset",
  );
  const { onStatus, onWarning } = callbacks;
  const quiet = { onStatus, onWarning };
  const members: Member[] = [];
  for (const name of trainingSourcesOf(choice)) {
    members.push(await loadParts(name, choice, quiet));
  }
  const own = {
    validation: await loadOwnSplit("validation", choice, quiet),
    test: await loadOwnSplit("test", choice, quiet),
  };
  const whole = isMixture(choice) ? mixtureOf(members, own, choice) : members[0];
  const { name, reading, train, validation, test, extraTests } = keptApart(whole, choice, quiet);
  const splits = { train, validation, test, ...extraTests };
  const labels = isPublished(choice) || hasFirstRules(choice) ? "" : `-${labelsHashOf(splits)}`;
  return {
    name,
    languages: languagesOf(train.length > 0 ? train : test),
    reading,
    fingerprint: fingerprintOf(splits) + labels,
    train,
    validation,
    test,
    extraTests,
  };
}
