import { decisiveSettings } from "../../config/identity.ts";
import type { Run } from "../../store/record.ts";
import { checkList } from "../../support/arguments.ts";
import { InputError } from "../../support/errors.ts";

/** The sub-network's, if the run has one. Null if it diverged, or has no validation problems. */
function validationScore({ record: { status, scores: { validation } } }: Run): number | null {
  return status === "ok" && validation ? (validation.subnetwork ?? validation.source).answerAccuracy : null;
}

/**
 * Every seed of the settings that are best on validation data, by the rule of a sweep's table: the highest mean
 * over the seeds that all the settings have. The first wins a tie, and settings that diverged take no part.
 *
 * ```ts ignore
 * const found = await compareRuns(bestOnValidation(withIdea), bestOnValidation(without));
 * ```
 */
export function bestOnValidation<One extends Run>(runs: readonly One[]): One[] {
  checkList("bestOnValidation", runs, "finished runs, such as what readResults gives", "record");
  const settingsOf = ({ record }: Run): string =>
    JSON.stringify(decisiveSettings({ ...record.config, seed: 0 }));
  const groups = [...Map.groupBy(runs, settingsOf).values()]
    .filter((group) => group.every((run) => validationScore(run) !== null));
  const isShared = ({ record: { config } }: Run): boolean =>
    groups.every((group) => group.some(({ record }) => record.config.seed === config.seed));
  if (!groups.flat().some(isShared)) {
    throw new InputError(
      "There is nothing to choose from: the runs need validation scores, and a seed in common.",
    );
  }
  // Rounding keeps the order of a sum's terms from breaking a tie.
  const totals = groups.map((group) =>
    Math.round(1e6 * group.filter(isShared).reduce((total, run) => total + validationScore(run)!, 0))
  );
  return groups[totals.indexOf(Math.max(...totals))];
}
