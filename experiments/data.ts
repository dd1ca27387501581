import type { Command } from "commander";
import type { Audit, Spread } from "../lib/data/audit.ts";
import type { SplitOverlap } from "../lib/data/overlap.ts";
import { writeAtomically } from "../lib/support/files.ts";
import { asPath, defineCommand, jsonFlag } from "./cli/command.ts";
import { aligned, counted, note, printResult, REPORT, warn } from "./cli/output.ts";
import { checkOutput } from "./cli/paths.ts";
import { type ColumnFlags, columnsFrom, withColumnFlags } from "./cli/settings.ts";

const REJECTIONS_SHOWN = 20;

interface Report extends Audit {
  dataset: string;
  /** How many problems each split has. */
  splits: Record<string, number>;
  overlap: SplitOverlap[];
}

const percent = (share: number): string => `${(100 * share).toFixed(1)}%`;

function describe(report: Report): string[] {
  const spread = ({ mean, p99, max }: Spread): string =>
    `mean ${mean.toFixed(1)}, 99th percentile ${p99}, most ${max}`;
  const { rejected } = report;
  const splits = Object.entries(report.splits).map(([name, size]) => `${name} ${size}`);
  const overlap = report.overlap.map(({ split, problems, share }) =>
    `${split} ${problems} (${percent(share)})`
  );
  const reasons = Map.groupBy(report.unsupported, ({ reason }) => reason);
  const unshown = rejected.length - REJECTIONS_SHOWN;
  return [
    `${report.dataset}: ${counted(report.problems, "problem")}`,
    ...aligned([
      ["languages", report.languages.join(", ") || "neither Chinese nor English"],
      ["splits", splits.join(", ") || "none"],
      ["also in train", overlap.join(", ") || "none"],
      ["characters", spread(report.characters)],
      ["quantities", spread(report.quantities)],
      ["expression nodes", spread(report.nodes)],
      [
        "commonest shapes",
        report.shapes.slice(0, 5).map(({ shape, problems }) => `${shape} (${problems})`).join(", "),
      ],
      ["constants", report.constants.join(", ") || "none"],
      ["need another constant", String(report.inexpressible.length)],
      ["use a repeated number", String(report.repeatedNumbers)],
      ["repeat an earlier text", String(report.duplicates)],
      ["have no equation", String(report.withoutEquation)],
      ["reading warnings", String(report.warnings.length)],
      ["unsupported", String(report.unsupported.length)],
      ["rejected", String(rejected.length)],
    ]),
    ...rejected.slice(0, REJECTIONS_SHOWN).map(({ id, reason }) => `  ${id}: ${reason}`),
    ...unshown > 0 ? [`  and ${unshown} more, which --json lists`] : [],
    ...[...reasons].map(([reason, { length }]) => `  ${length} unsupported: ${reason}`),
  ];
}

export const data: Command = withColumnFlags(
  defineCommand("data", "Fetch or read a dataset, and audit it.", [
    "math23k",
    "problems.csv --export read.jsonl",
  ]),
)
  .argument("<name|file>", "bundled, math23k, ape210k, ape210k-valid, svamp, mawps, asdiv-a, or a file")
  .option("--export <file.jsonl>", "write each problem as it was read, one JSON object a line", asPath)
  .addOption(jsonFlag())
  .action(async (dataset: string, flags: ColumnFlags & { export?: string; json?: boolean }) => {
    const { surveyDataset } = await import("../lib/data/survey.ts");
    const { MAX_OVERLAP, overlapWithTraining } = await import("../lib/data/overlap.ts");
    const { audit, toJsonLines } = await import("../lib/data/audit.ts");
    if (flags.export) await checkOutput(flags.export, dataset);
    const { problems, splits } = await surveyDataset(dataset, { ...REPORT, columns: columnsFrom(flags) });
    if (flags.export) {
      await writeAtomically(flags.export, toJsonLines(problems));
      note(`Wrote ${flags.export}`);
    }
    const overlap = overlapWithTraining(splits);
    for (const { split, share } of overlap.filter(({ share }) => share > MAX_OVERLAP)) {
      warn(
        `${
          percent(share)
        } of the ${split} problems are in the training split too, which raises scores on them.`,
      );
    }
    const sizes = Object.fromEntries(Object.entries(splits).map(([name, { length }]) => [name, length]));
    printResult(flags, { dataset, ...audit(problems), splits: sizes, overlap }, describe);
  });
