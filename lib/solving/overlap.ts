/** How much of a score rests on problems that the run trained on. */
import type { Config } from "../config/config.ts";
import { runName } from "../config/identity.ts";
import { loadSplits } from "../config/splits.ts";
import { isAtHand } from "../data/datasets.ts";
import { fingerprintsOf, MAX_OVERLAP, problemFingerprint } from "../data/overlap.ts";
import type { Dataset, Problem } from "../data/problem.ts";
import type { TrainedModel } from "../store/checkpoint.ts";
import type { Overlap, Scores } from "../store/record.ts";
import { InputError } from "../support/errors.ts";
import { type Evaluation, scoresOf } from "./evaluation.ts";

const UNKNOWN: Overlap = { problems: null, share: null, ids: null, rest: null };

/** The splits of the run with this name, or null unless they are here and unchanged. It downloads nothing. */
export async function splitsAtHand(
  { name, config }: { name: string; config: Config },
): Promise<Dataset | null> {
  if (!await isAtHand(config)) return null;
  const isOwn = (fingerprint: string): boolean => runName(config, fingerprint) === name;
  try {
    const dataset = await loadSplits(config, {}, isOwn);
    return isOwn(dataset.fingerprint) ? dataset : null;
  } catch (error) {
    if (error instanceof InputError) return null;
    throw error;
  }
}

/** The fingerprints of all that the model trained on, or null if they cannot be known. */
export async function trainedOn(trained: TrainedModel): Promise<readonly string[] | null> {
  if (trained.fingerprints || trained.parent) return trained.fingerprints;
  const dataset = await splitsAtHand(trained);
  return dataset && fingerprintsOf(dataset.train);
}

/** The evaluation of `problems`, with their overlap in its scores. */
export function withOverlap(
  { scores, predictions }: Evaluation,
  problems: readonly Problem[],
  fingerprints: readonly string[] | null,
): Evaluation {
  if (!fingerprints) return { scores: { ...scores, overlap: UNKNOWN }, predictions };
  const known = new Set(fingerprints);
  const isSeen = problems.map((problem) => known.has(problemFingerprint(problem)));
  const ids = problems.filter((_, i) => isSeen[i]).map(({ id }) => id);
  const others = predictions.filter((_, i) => !isSeen[i % problems.length]);
  const rest = ids.length > 0 && others.length > 0 ? scoresOf(others) : null;
  const overlap = { problems: ids.length, share: ids.length / problems.length, ids, rest };
  return { scores: { ...scores, overlap }, predictions };
}

function isLarge(overlap: Overlap | undefined): boolean {
  return (overlap?.share ?? 0) > MAX_OVERLAP;
}

/** What a reader of these scores must be told, if anything. `what` names the problems, as in `test problems`. */
export function overlapWarnings({ problems, overlap }: Scores, what: string): string[] {
  if (overlap?.problems === null) {
    return [
      `The overlap with the training problems is unknown: the run keeps no fingerprints of them, and its dataset ` +
      `is not on this machine as it was. The score may include problems that it trained on.`,
    ];
  }
  if (!overlap || !isLarge(overlap)) return [];
  const { rest } = overlap;
  const score = (rest?.subnetwork ?? rest?.source)?.answerAccuracy ?? null;
  const onRest = score === null ? "" : ` On the other ${rest!.problems} it answers ${score.toFixed(1)}%.`;
  return [
    `Overlap: the run trained on ${overlap.problems} of the ${problems} ${what} (${
      (100 * overlap.share!).toFixed(1)
    }%), ` +
    `so the score may be higher than on new problems.${onRest}`,
  ];
}
