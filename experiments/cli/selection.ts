/** Which problems `eval` scores. */
import {
  DATASET_NAMES,
  hasSplitColumn,
  isMixture,
  loadRecords,
  trainingSourcesOf,
} from "../../lib/data/datasets.ts";
import type { Dataset, Problem } from "../../lib/data/problem.ts";
import { InputError } from "../../lib/support/errors.ts";
import { didYouMean } from "../../lib/support/suggest.ts";
import type { Config } from "../../lib/config/config.ts";
import { loadAsStarted, loadSplits } from "../../lib/config/splits.ts";
import { contentOf } from "../../lib/data/splits.ts";
import { note, REPORT, warn } from "./output.ts";

/** What the user asked for. */
export interface Choice {
  dataset?: string;
  split?: string;
  fold?: number;
  columns: Config["columns"];
}

/** What the model was trained on. An unfinished run has no fingerprint yet. */
export interface TrainingData {
  config: Config;
  fingerprint: string | undefined;
}

export interface Selection {
  dataset: string;
  fold: number | null;
  split: string;
  problems: readonly Problem[];
  /** The rules by which a whole file was read. A model that has others reads it again. */
  reading?: string;
  /** The further test splits that go with `test`. */
  others: Dataset["extraTests"];
}

const QUIET = { onStatus: note };

function splitOf(data: Dataset, split: string): Pick<Selection, "problems" | "others"> {
  const { train, validation, test, extraTests } = data;
  const splits = new Map(
    Object.entries({ test, validation, train, ...extraTests }).filter(([, problems]) => problems.length > 0),
  );
  const problems = splits.get(split);
  if (problems) return { problems, others: split === "test" ? extraTests : {} };
  const names = [...splits.keys(), "all"];
  throw new InputError(
    `${data.name} has no split "${split}".${didYouMean(split, names)} Its splits are ${names.join(", ")}.`,
  );
}

/** Whether the file is the one that the run trained on, perhaps under another name. */
async function isTrainingFile(
  file: string,
  columns: Choice["columns"],
  trained: TrainingData,
): Promise<boolean> {
  const { config, fingerprint } = trained;
  if (DATASET_NAMES.includes(config.dataset)) return false;
  const [path, own] = await Promise.all(
    [file, config.dataset].map((name) => Deno.realPath(name).catch(() => name)),
  );
  if (path === own) return true;
  const data = await loadAsStarted(
    { ...config, dataset: file, columns },
    QUIET,
    (found) => found === fingerprint,
  )
    .catch(() => null);
  return data !== null && contentOf(data.fingerprint) === contentOf(fingerprint ?? "");
}

/** Whether the file is one of a mixture's, with rows that were not the run's test problems. */
async function isPartlyHeldOut(file: string, config: Config): Promise<boolean> {
  const path = await Deno.realPath(file).catch(() => null);
  const isAmong = async (names: readonly (string | null)[]): Promise<boolean> =>
    path !== null &&
    (await Promise.all(names.map((name) => name && Deno.realPath(name).catch(() => "")))).includes(path);
  const isMember = await isAmong(trainingSourcesOf(config));
  if (!isMember && !await isAmong([config.test])) return false;
  return isMember && !config.test ||
    hasSplitColumn((await loadRecords(file, { columns: config.columns })).problems);
}

export async function select(choice: Choice, trained: TrainingData): Promise<Selection> {
  const { config } = trained;
  const dataset = choice.dataset ?? config.dataset;
  const isFile = !DATASET_NAMES.includes(dataset);
  const ownColumns = { ...config.columns, ...choice.columns };
  // One member of a mixture is not the run's own data, whose splits are pooled.
  const isOwn = isMixture(config)
    ? choice.dataset === undefined
    : isFile
    ? await isTrainingFile(dataset, ownColumns, trained)
    : dataset === config.dataset;
  const isStored = (found: string): boolean => isOwn && found === trained.fingerprint;
  const isPart = isFile && !isOwn && await isPartlyHeldOut(dataset, config);
  const columns = isOwn || isPart ? ownColumns : choice.columns;
  const fold = choice.fold ?? (isOwn || isPart ? config.fold : null);
  const split = choice.split ?? (isFile && !isOwn && !isPart && fold === null ? "all" : "test");

  if (isOwn && (split === "all" || split === "train" || fold !== config.fold)) {
    warn("The run trained on problems that are scored here, so the scores are higher than on new problems.");
  } else if ((isOwn || isPart) && isFile && choice.dataset && !choice.split) {
    note(`The run trained on this file, so only its test split is scored. --split all scores every record.`);
  }
  if (split === "all") {
    if (isOwn && isMixture(config)) {
      throw new InputError("The run has several datasets. Name the one to score whole with --dataset.");
    }
    const { problems, reading } = await loadRecords(dataset, { ...REPORT, columns });
    return { dataset, fold: null, split, problems, reading, others: {} };
  }

  let data: Dataset;
  if (choice.dataset === undefined) {
    data = await loadSplits({ ...config, fold, columns }, REPORT, isStored);
    if (config.evalLimit !== null) {
      note("Scoring the run's own sample. Name the --dataset to score a whole split.");
    }
  } else {
    // Ape210k's test problems can be had without its 200,000 training problems.
    const source = dataset === "ape210k" && !isOwn && ["test", "filtered"].includes(split)
      ? "ape210k-valid"
      : dataset;
    const own = isOwn && { holdOutValidation: config.holdOutValidation, dropOverlap: config.dropOverlap };
    data = await loadAsStarted(
      { dataset: source, fold, columns, dropOverlap: false, ...own },
      REPORT,
      isStored,
    );
  }
  if (
    isOwn && fold === config.fold && trained.fingerprint &&
    contentOf(data.fingerprint) !== contentOf(trained.fingerprint)
  ) {
    warn(`${dataset} has changed since the run, so this split may hold problems that the run trained on.`);
  }
  return { dataset, fold, split, ...splitOf(data, split) };
}
