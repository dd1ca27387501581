/** Every run, one by one. */
import { inOrder } from "../../study/measures/runs.ts";
import type { Result } from "../../study/results.ts";
import type { Study } from "../../study/studies.ts";
import { describeVariation } from "../../study/variations.ts";
import { listBlock } from "../block.ts";
import type { Table } from "../types.ts";
import { count, points } from "../words.ts";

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
