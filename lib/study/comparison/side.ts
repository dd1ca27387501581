/** One system's attempts at a split's problems, whether it is a run or a file of predictions. */
import type { Config } from "../../config/config.ts";
import type { Columns } from "../../data/files/columns.ts";
import type { Callbacks, Dataset, Problem } from "../../data/problem.ts";
import type { NetworkName } from "../../method/networks.ts";
import type { Evaluation } from "../../solving/evaluation.ts";
import { CALLBACK_OPTIONS, type OptionKinds } from "../../support/arguments.ts";
import { InputError } from "../../support/errors.ts";
import { didYouMean } from "../../support/suggest.ts";
import type { Attempt } from "./predictions/attempts.ts";
import type { FileReading } from "./predictions/reading.ts";

export interface SideOptions extends Callbacks {
  /** By default `test`. */
  split?: string;
  /** By default each run's sub-network, if it has one. */
  network?: NetworkName;
  /** Scores every side anew on this file, or on this dataset's split. */
  dataset?: string;
  /** The `dataset`'s cross-validation fold. */
  fold?: number;
  /** The columns of the `dataset`'s file, where their names are not the common ones. */
  columns?: Columns;
  /** The column with a file's predictions, where that is in doubt. Several names are one for each file, in order. */
  predictionColumn?: string | readonly string[];
  /** Likewise for the column with its ids. */
  idColumn?: string | readonly string[];
}

export const SIDE_OPTIONS: OptionKinds<SideOptions> = {
  split: "text",
  network: "text",
  dataset: "text",
  fold: "a number",
  columns: "an object",
  predictionColumn: "anything",
  idColumn: "anything",
  ...CALLBACK_OPTIONS,
};

export interface Side {
  path: string;
  /** A run's name, or a file's without its folder. */
  name: string;
  /** Both are null for a file. */
  network: NetworkName | null;
  seed: number | null;
  attempts: ReadonlyMap<string, Attempt>;
  /** The ids of the problems that it trained on, or null if that is unknown. */
  trainedOn: ReadonlySet<string> | null;
  /** How a file was read. */
  reading?: FileReading;
}

export function splitOf<T>(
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

export function problemsIn(
  { name, validation, test, extraTests }: Dataset,
  split: string,
): readonly Problem[] {
  return splitOf({ validation, test, ...extraTests }, split, name);
}

/** One network of the run at `path`. */
export function sideOf(
  path: string,
  { name, config: { seed } }: { name: string; config: Config },
  { predictions, scores }: Evaluation,
  wanted?: NetworkName,
): Side {
  const network = wanted ?? predictions.at(-1)!.network;
  const own = predictions.filter((prediction) => prediction.network === network);
  if (own.length === 0) throw new InputError(`${path} has no network "${network}". Use the source networks.`);
  const ids = scores.overlap?.ids;
  const attempts = new Map(own.map((one) => [one.id, one]));
  return { path, name, network, seed, attempts, trainedOn: ids ? new Set(ids) : null };
}
