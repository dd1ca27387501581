/** A finished run's stored predictions as one side, with its problems if they are at hand. */
import { loadSplits } from "../../config/splits.ts";
import { problemFingerprint, splitByOverlap } from "../../data/overlap.ts";
import type { Dataset, Problem } from "../../data/problem.ts";
import { splitsAtHand } from "../../solving/overlap.ts";
import { hasSameIds, readPredictions, readRun } from "../../store/folder.ts";
import type { RunRecord } from "../../store/record.ts";
import { InputError } from "../../support/errors.ts";
import { problemsIn, type Side, sideOf, type SideOptions, splitOf } from "./side.ts";

export interface StoredSide {
  record: RunRecord;
  side: Side;
  problems: readonly Problem[] | null;
}

/** Runs with the same key were scored on the same problems, in the same order. */
export function dataKeyOf({ data, config }: RunRecord): string {
  return `${data.fingerprint} ${config.evalLimit}`;
}

/** Each run's predictions. The first run's problems are downloaded if they are `needed`, and no others. */
export async function storedSides(
  paths: readonly string[],
  needed: boolean,
  { split = "test", network, onStatus, onWarning }: SideOptions,
): Promise<StoredSide[]> {
  const loaded = new Map<string, Dataset | null>();
  return await Array.fromAsync(paths, async (path, i) => {
    const { record } = await readRun(path) ?? {};
    if (!record) throw new InputError(`${path} holds no finished run. To score its model, name a --dataset.`);
    if (record.status === "diverged") onWarning?.(`The run in ${path} diverged.`);
    const predictions = [...splitOf(await readPredictions(path), split, path)];
    const side = sideOf(path, record, { predictions, scores: record.scores[split] }, network);

    if (needed && i === 0) {
      await loadSplits(record.config, { onStatus }, (found) => found === record.data.fingerprint);
    }
    const key = `${dataKeyOf(record)} ${record.config.limit} ${record.config.dataset}`;
    const data = loaded.get(key) ?? await splitsAtHand(record);
    loaded.set(key, data);
    // The first release's fingerprints do not cover the ids, so a file may have been renumbered unnoticed.
    if (!data || !await hasSameIds(path, data)) return { record, side, problems: null };
    const problems = problemsIn(data, split);
    if (!record.scores[split].overlap) {
      const { seen } = splitByOverlap(problems, data.train.map(problemFingerprint));
      side.trainedOn = new Set(seen.map(({ id }) => id));
    }
    return { record, side, problems };
  });
}

/** For each problem that both runs have, its id in the first and in the second. */
function idPairs(first: StoredSide, second: StoredSide): (readonly [string, string])[] {
  const [ours, theirs] = [first, second].map(({ side }) => [...side.attempts.keys()]);
  if (dataKeyOf(first.record) === dataKeyOf(second.record) && ours.length === theirs.length) {
    return ours.map((id, i) => [id, theirs[i]]);
  }
  const isSameData = first.record.data.fingerprint === second.record.data.fingerprint;
  if (isSameData && Boolean(first.problems) === Boolean(second.problems)) return theirs.map((id) => [id, id]);
  if (!first.problems || !second.problems) {
    throw new InputError(
      `${first.side.path} and ${second.side.path} were made from different data, which is not all on this machine ` +
        `as it was, so their problems cannot be paired. Score them on the same problems with --dataset.`,
    );
  }
  const twins = Map.groupBy(second.problems, problemFingerprint);
  return first.problems.flatMap((problem) => {
    const twin = twins.get(problemFingerprint(problem))?.shift();
    return twin ? [[problem.id, twin.id] as const] : [];
  });
}

/** `second` under the ids that `first` has for the same problems. Ids alone do not tell: two files may share them. */
export function renamed(second: StoredSide, first: StoredSide): Side {
  const pairs = idPairs(first, second), { attempts, trainedOn } = second.side;
  return {
    ...second.side,
    attempts: new Map(pairs.map(([id, own]) => [id, attempts.get(own)!])),
    trainedOn: trainedOn && new Set(pairs.filter(([, own]) => trainedOn.has(own)).map(([id]) => id)),
  };
}
