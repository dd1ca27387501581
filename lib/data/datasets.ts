/** Datasets by name or from a file. */
import { InputError } from "../support/errors.ts";
import { exists } from "../support/files.ts";
import { didYouMean } from "../support/suggest.ts";
import { bundled } from "./bundled/origin.ts";
import type { Columns, FileOptions } from "./files/columns.ts";
import { type ProblemFile, readProblems } from "./files/read.ts";
import { splitFile } from "./files/split.ts";
import { languagesOf } from "./language.ts";
import { BENCHMARKS } from "./named/benchmarks.ts";
import type { Callbacks, Dataset, Problem, ReadingVersion } from "./problem.ts";
import { fingerprintOf, FOLDS, type Origin, type Parts, settleValidation } from "./splits.ts";

const ORIGINS: ReadonlyMap<string, Origin> = new Map(Object.entries({ bundled, ...BENCHMARKS }));

/** The datasets that load by name. Anything else is taken for a file's path. */
export const DATASET_NAMES: readonly string[] = [...ORIGINS.keys()];

/** Which problems to load. A `Config` is one. */
export interface DatasetChoice {
  /** A dataset's name or a file's path. */
  readonly dataset: string;
  /** The cross-validation fold to test on, from 0. By default, the dataset's usual split. */
  readonly fold?: number | null;
  /** False trains on the validation problems too. */
  readonly holdOutValidation?: boolean;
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

/** Every record of a named dataset or of a file, rejected ones included, in no split. */
export async function loadProblems(nameOrFile: string, options: FileOptions = {}): Promise<Problem[]> {
  const { onStatus, onWarning } = options;
  return await ORIGINS.get(nameOrFile)?.all({ onStatus, onWarning }) ??
    (await readFile(nameOrFile, options)).problems;
}

async function loadParts(
  choice: DatasetChoice,
  callbacks: Callbacks,
): Promise<[parts: Parts, reading: string]> {
  const { dataset, fold = null, columns, readingVersion: version } = choice;
  const folds = foldsOf(dataset);
  if (fold !== null && !(Number.isInteger(fold) && fold >= 0 && fold < folds)) {
    throw new InputError(
      folds === 0
        ? `${dataset} has one fixed split and no folds. Leave the fold out.`
        : `There is no fold ${fold}. The folds of ${dataset} are 0 to ${folds - 1}.`,
    );
  }
  const origin = ORIGINS.get(dataset);
  if (origin) return [await origin.parts(fold, callbacks), origin.reading];
  const { problems, reading } = await readFile(dataset, { ...callbacks, columns, version });
  return [splitFile(problems, fold, dataset, callbacks), reading];
}

/**
 * A dataset's splits, which are the same for every run.
 *
 * ```ts
 * const { train, validation, test } = await loadDataset({ dataset: "bundled" });
 * ```
 */
export async function loadDataset(choice: DatasetChoice, callbacks: Callbacks = {}): Promise<Dataset> {
  const { onStatus, onWarning } = callbacks;
  const [parts, reading] = await loadParts(choice, { onStatus, onWarning });
  const { train, validation } = settleValidation(parts, choice.holdOutValidation ?? true);
  const { test, extraTests = {} } = parts;
  return {
    name: choice.dataset,
    languages: languagesOf(train.length > 0 ? train : test),
    reading,
    fingerprint: fingerprintOf({ train, validation, test, ...extraTests }),
    train,
    validation,
    test,
    extraTests,
  };
}
