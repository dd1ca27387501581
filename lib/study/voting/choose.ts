/** An ensemble's members, chosen on validation data. No test score is looked at. */
import { readPredictions, readRecord } from "../../store/folder.ts";
import type { Prediction, RunRecord } from "../../store/record.ts";
import { InputError } from "../../support/errors.ts";
import { counted } from "../../support/plural.ts";
import { type Side, sideOf, type SideOptions } from "../comparison/side.ts";
import { isFile } from "../comparison/sides.ts";
import { dataKeyOf } from "../comparison/stored.ts";
import { scoreOf, type VotedAnswer, votedAnswers } from "./tally.ts";

export interface Choice {
  /** In the order in which they were chosen, which breaks ties. */
  paths: string[];
  /** How many runs could have been chosen. */
  candidates: number;
  /** The ensemble's answers to the validation problems. */
  validation: VotedAnswer[];
}

async function recordOf(path: string): Promise<RunRecord> {
  const record = await isFile(path) ? null : await readRecord(path);
  if (record) return record;
  throw new InputError(
    `${path} is no finished run. Members are chosen by runs' stored validation predictions.`,
  );
}

async function validationSide(path: string, record: RunRecord, { network }: SideOptions): Promise<Side> {
  const { validation, test = [] } = await readPredictions(path);
  const written = (predictions: readonly Prediction[]): string =>
    JSON.stringify(predictions.map(({ id, expression }) => [id, expression]));
  if (written(validation) === written(test)) {
    throw new InputError(
      `The validation problems of ${path} are its test problems, so nothing can be chosen on them.`,
    );
  }
  return sideOf(path, record, { predictions: validation, scores: record.scores.validation }, network);
}

/** The largest group of the runs that has the same validation and test problems. */
async function candidatesAmong(paths: readonly string[], options: SideOptions): Promise<Side[]> {
  const records = await Array.fromAsync(paths, async (path) => ({ path, record: await recordOf(path) }));
  const usable = new Map(
    records.filter(({ record }) => record.status === "ok" && record.scores.validation)
      .map((run) => [run.record.name, run]),
  );
  const groups = Map.groupBy(usable.values(), ({ record }) => dataKeyOf(record));
  const [largest = []] = [...groups.values()].sort((a, b) => b.length - a.length);
  if (largest.length < paths.length) {
    options.onWarning?.(
      `Left out of the choice: ${counted(paths.length - largest.length, "run")} with other data than most, ` +
        `with no validation scores, or named twice.`,
    );
  }
  const sides = await Array.fromAsync(largest, ({ path, record }) => validationSide(path, record, options));
  const ids = [...sides[0]?.attempts.keys() ?? []];
  // They have the same problems in the same order, though a file may have been renumbered between them.
  return sides.map((side) => ({
    ...side,
    attempts: new Map([...side.attempts.values()].map((attempt, i) => [ids[i], attempt])),
  }));
}

/**
 * Greedy forward selection: each new member is the run with which the vote is most accurate on the validation
 * problems. Between runs that help alike, the one that is better by itself is taken. A second member can never
 * outvote the first, so it is chosen together with the third.
 */
export async function chooseMembers(
  paths: readonly string[],
  size: number,
  options: SideOptions,
): Promise<Choice> {
  if (!Number.isInteger(size) || size < 2) {
    throw new InputError(`--choose must be a whole number of members, 2 or more, and not ${size}.`);
  }
  const candidates = await candidatesAmong(paths, options);
  if (candidates.length < size) {
    throw new InputError(`${size} members cannot be chosen from ${counted(candidates.length, "run")}.`);
  }
  const ids = [...candidates[0].attempts.keys()];
  const accuracyOf = (sides: readonly Side[]): number => scoreOf(votedAnswers(sides, ids)).accuracy;
  const alone = new Map(candidates.map((side) => [side, accuracyOf([side])]));
  const ranked = candidates.toSorted((a, b) => alone.get(b)! - alone.get(a)!), members = [ranked[0]];
  while (members.length < size) {
    const left = ranked.filter((side) => !members.includes(side));
    const additions = members.length === 1 && size > 2
      ? left.flatMap((second, i) => left.slice(i + 1).map((third) => [second, third]))
      : left.map((side) => [side]);
    const scores = additions.map((added) => accuracyOf([...members, ...added]));
    members.push(...additions[scores.indexOf(scores.reduce((a, b) => Math.max(a, b)))]);
  }
  const [first] = members, ownIds = (await readPredictions(first.path)).validation;
  return {
    paths: members.map(({ path }) => path),
    candidates: candidates.length,
    validation: votedAnswers(members, ids).map((answer, i) => ({ ...answer, id: ownIds[i].id })),
  };
}
