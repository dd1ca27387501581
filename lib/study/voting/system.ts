/** Another system's predictions, scored by the kit's rule. docs/predictions.md is the guide. */
import { parse } from "node:path";
import { checkOptions, wrongArgument } from "../../support/arguments.ts";
import { InputError } from "../../support/errors.ts";
import type { FileReading } from "../comparison/predictions/reading.ts";
import { SIDE_OPTIONS, type SideOptions } from "../comparison/side.ts";
import { isFile, lineUp, sharedIds } from "../comparison/sides.ts";
import { DEFAULT_OUT } from "../results.ts";
import { writeSystem } from "../systems.ts";
import { type Score, scoreOf, type VotedAnswer } from "./tally.ts";

export interface ScoreSystemOptions extends SideOptions {
  /** The problems: a dataset's name, for its test split, or a file, for all of it. */
  dataset: string;
  /** Stores the answers under this name, for a row in the tables. */
  name?: string;
  /** The results folder to store them in. By default `results`. */
  results?: string;
}

export interface SystemScore extends Score, FileReading {
  name: string;
  dataset: string;
  fold: number | null;
  /** The file that holds the answers for the tables, if they were stored. */
  stored: string | null;
  predictions: VotedAnswer[];
}

/**
 * Scores a file of any system's predictions, such as a language model's outputs. Several samples of one problem
 * are voted on.
 *
 * ```ts ignore
 * const { accuracy, unread } = await scoreSystem("outputs.jsonl", { dataset: "svamp", name: "My model" });
 * ```
 */
export async function scoreSystem(file: string, options: ScoreSystemOptions): Promise<SystemScore> {
  if (typeof file !== "string") throw wrongArgument("scoreSystem", "the path of a file of predictions", file);
  checkOptions("scoreSystem", options, { ...SIDE_OPTIONS, name: "text", results: "text" });
  if (!options?.dataset) throw new InputError(`Name the problems that ${file} answers with --dataset.`);
  if (!await isFile(file)) throw new InputError(`${file} is no file of predictions. Score a run with --run.`);
  const found = await lineUp([file], { ...options, hasSamples: true });
  const { sides: [{ attempts, reading }], dataset, fold } = found;
  const predictions = sharedIds(found, options).map((id) => {
    const { answer, correct, votes = 0 } = attempts.get(id)!;
    return { id, answer, correct: correct === true, votes };
  });

  const name = options.name ?? parse(file).name;
  const stored = (options.name ?? options.results ?? null) === null ? null : await writeSystem(
    options.results ?? DEFAULT_OUT,
    {
      name,
      kind: "external",
      dataset,
      fold,
      members: [],
      chosenFrom: null,
      splits: { [options.split ?? "test"]: predictions },
    },
  );
  return { name, dataset, fold, ...scoreOf(predictions), ...reading!, stored, predictions };
}
