/** Every run's scores, one by one. */
import { toCsv } from "../../support/csv.ts";
import { fileName } from "../../support/paths.ts";
import type { Result } from "../results.ts";
import type { Study } from "../studies.ts";
import { describeVariation } from "../variations.ts";

/** The study's results by variation, then by seed. */
export function inOrder({ results }: Study): Result[] {
  const key = ({ record }: Result): string => describeVariation(record.config);
  return results.toSorted((a, b) =>
    key(a) === key(b) ? a.record.config.seed - b.record.config.seed : key(a) < key(b) ? -1 : 1
  );
}

export function runsCsv(results: readonly Result[]): string {
  const rows = results.map((
    { record: { name, config, data, status, scores, seconds, environment, methodRevision } },
  ) => ({
    run: name,
    preset: config.preset,
    dataset: fileName(data.name),
    variation: describeVariation(config),
    seed: config.seed,
    status,
    ...Object.fromEntries(
      ["validation", "test"].flatMap((split) =>
        (["source", "subnetwork"] as const).map((
          network,
        ) => [`${split}_${network}`, scores[split]?.[network]?.answerAccuracy ?? null])
      ),
    ),
    seconds: Math.round(seconds),
    backend: environment.backend,
    device: environment.device,
    threads: environment.threads,
    method_revision: methodRevision,
    code_version: environment.codeVersion,
  })).sort((a, b) => a.run < b.run ? -1 : 1);
  return toCsv<Record<string, unknown>>(rows, Object.keys(rows[0] ?? { run: null }));
}
