/** Runs of the first release kept fewer hashes than later ones. This says which were made from the same things. */
import { createHash } from "node:crypto";
import { contentOf } from "../data/splits.ts";
import type { Result } from "./results.ts";

/** A hash of the ids that the run's test predictions are under, or null if it diverged before it made any. */
function idsOf({ predictions: { test } }: Result): string | null {
  if (!test) return null;
  return createHash("sha256").update(JSON.stringify([...new Set(test.map(({ id }) => id))])).digest("hex")
    .slice(0, 8);
}

/** The results, with the same fingerprint just where they have the same problems under the same ids. */
function withLikeData(results: readonly Result[]): Result[] {
  const alike = Map.groupBy(
    results,
    ({ record: { data, config } }) => `${contentOf(data.fingerprint)} ${config.evalLimit}`,
  );
  const fingerprints = new Map<Result, string>();
  for (const group of alike.values()) {
    const byIds = Map.groupBy(group, idsOf);
    const isOne = byIds.size - Number(byIds.has(null)) <= 1;
    for (const [ids, own] of byIds) {
      for (const result of own) {
        const { fingerprint } = result.record.data;
        fingerprints.set(result, isOne || !ids ? contentOf(fingerprint) : `${contentOf(fingerprint)}-${ids}`);
      }
    }
  }
  return results.map((result) => {
    const data = { ...result.record.data, fingerprint: fingerprints.get(result)! };
    return { ...result, record: { ...result.record, data } };
  });
}

/** The earliest records name no commit. They stay with the encoder's other runs that have no hash, if those agree on one. */
function sharedRevision(encoder: string, results: readonly Result[]): string | null {
  const revisions = new Set(
    results.filter(({ record: { config } }) => config.encoder === encoder && config.encoderWeights === null)
      .flatMap(({ record }) => record.encoderRevision ?? []),
  );
  return revisions.size === 1 ? [...revisions][0] : null;
}

/** The results as a report groups them, so that seeds which were added to an earlier run count along with it. */
export function comparable(results: readonly Result[]): Result[] {
  const versions = new Set(results.map(({ record }) => record.config.encoderWeights));
  return withLikeData(results).map((result) => {
    const { config, encoderRevision = sharedRevision(config.encoder, results) } = result.record;
    const encoderWeights = config.encoderWeights ?? (versions.has(encoderRevision) ? encoderRevision : null);
    return { ...result, record: { ...result.record, config: { ...config, encoderWeights } } };
  });
}
