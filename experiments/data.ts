import type { Command } from "commander";
import type { Audit, Spread } from "../lib/data/audit.ts";
import { writeAtomically } from "../lib/support/files.ts";
import { asPath, defineCommand, jsonFlag } from "./cli/command.ts";
import { aligned, counted, note, printResult, REPORT } from "./cli/output.ts";
import { checkOutput } from "./cli/paths.ts";
import { type ColumnFlags, columnsFrom, withColumnFlags } from "./cli/settings.ts";

const REJECTIONS_SHOWN = 20;

function describe(report: Audit & { dataset: string }): string[] {
  const spread = ({ mean, p99, max }: Spread): string =>
    `mean ${mean.toFixed(1)}, 99th percentile ${p99}, most ${max}`;
  const { rejected } = report;
  const unshown = rejected.length - REJECTIONS_SHOWN;
  return [
    `${report.dataset}: ${counted(report.problems, "problem")}`,
    ...aligned([
      ["languages", report.languages.join(", ") || "neither Chinese nor English"],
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
      ["rejected", String(rejected.length)],
    ]),
    ...rejected.slice(0, REJECTIONS_SHOWN).map(({ id, reason }) => `  ${id}: ${reason}`),
    ...unshown > 0 ? [`  and ${unshown} more, which --json lists`] : [],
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
    const { loadProblems } = await import("../lib/data/datasets.ts");
    const { audit, toJsonLines } = await import("../lib/data/audit.ts");
    if (flags.export) await checkOutput(flags.export, dataset);
    const problems = await loadProblems(dataset, { ...REPORT, columns: columnsFrom(flags) });
    if (flags.export) {
      await writeAtomically(flags.export, toJsonLines(problems));
      note(`Wrote ${flags.export}`);
    }
    printResult(flags, { dataset, ...audit(problems) }, describe);
  });
