/** Every run, one by one. */
import type { Result } from "../../study/results.ts";
import type { Study } from "../../study/studies.ts";
import { describeVariation } from "../../study/variations.ts";
import { toCsv } from "../../support/csv.ts";
import { fileName } from "../../support/paths.ts";
import { listBlock } from "../block.ts";
import type { Table } from "../types.ts";
import { count, points } from "../words.ts";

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

function rowOf(
  { record: { name, config, status, scores: { test }, seconds, environment } }: Result,
): string[] {
  const score = [test?.source, test?.subnetwork].flatMap((own) => own?.answerAccuracy ?? []).map(points).join(
    " / ",
  );
  return [
    describeVariation(config),
    String(config.seed),
    `${status === "diverged" ? "△ " : ""}${score}`.trim(),
    `${count(seconds)} s`,
    `${environment.backend}, ${environment.device} × ${environment.threads}`,
    name,
  ];
}

export function runsTable(studies: readonly Study[]): Table {
  const columns = ["Variation", "Seed", "Test", "Time", "Backend, threads", "Run"];
  return {
    name: "runs",
    title: "The runs",
    caption: "Each run's test answer accuracy, for the source network and then the sub-network.",
    blocks: studies.map((study) => listBlock(study, columns, inOrder(study).map(rowOf))),
  };
}
