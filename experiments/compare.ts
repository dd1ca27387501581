import { type Command, Option } from "commander";
import type { Comparison, PairedScores } from "../lib/study/comparison/compare.ts";
import type { CompareOptions } from "../lib/study/comparison/sides.ts";
import { MAX_OVERLAP } from "../lib/data/overlap.ts";
import { asPath, defineCommand, jsonFlag, threadsFlag } from "./cli/command.ts";
import { aligned, counted, printResult, REPORT } from "./cli/output.ts";
import { type ColumnFlags, columnsFrom } from "./cli/settings.ts";

const IDS_SHOWN = 20;

function rowOf(name: string, { problems, first, second, difference, interval, p }: PairedScores): string[] {
  const signed = (value: number): string => `${value > 0 ? "+" : ""}${value.toFixed(1)}`;
  const change = `${signed(difference).padStart(6)} (${interval.map(signed).join(" to ")})`;
  return [
    name,
    String(problems),
    `${first.toFixed(1)}%`,
    `${second.toFixed(1)}%`,
    change,
    p < 0.001 ? "< 0.001" : p.toFixed(3),
  ];
}

function sourceOf({ network, column, pairedBy, unread = [] }: Comparison["sides"][number]): string {
  return network ?? `column "${column}", paired by ${pairedBy}, ${unread.length} unread`;
}

function describe(comparison: Comparison): string[] {
  const { sides, slices, errors, overlap, onlyFirst, onlySecond } = comparison;
  const rest = (overlap.problems ?? 0) > MAX_OVERLAP * comparison.problems && overlap.rest;
  const only = (side: string, ids: readonly string[]): string =>
    `Only the ${side} solves ${counted(ids.length, "problem")}${ids.length > 0 ? ": " : ""}${
      ids.slice(0, IDS_SHOWN).join(", ")
    }${ids.length > IDS_SHOWN ? ", and more that --json lists" : ""}`;
  return [
    ...aligned(sides.map((side, i) => [i ? "second" : "first", side.path, sourceOf(side)])),
    "",
    ...aligned([
      ["", "problems", "first", "second", "difference (95% interval)", "p"],
      rowOf("all", comparison),
      ...rest ? [rowOf("not trained on", rest)] : [],
      ...slices.filter(({ tag }) => tag !== "error").map((slice) =>
        rowOf(`${slice.tag} ${slice.value}`, slice)
      ),
    ]),
    "",
    ...aligned([
      ["errors", "first", "second"],
      ...errors.map(({ kind, first, second }) => [kind, `${first}`, `${second}`]),
    ]),
    "",
    only("first", onlyFirst),
    only("second", onlySecond),
    "The test covers the choice of problems, and not of seeds. No p-value is adjusted for the number of slices.",
  ];
}

const COLUMN_FLAGS = "Columns, where their names are not the common ones:";

function fileColumnFlag(name: string): Option {
  return new Option(`--${name}-column <name>`, `the column with each ${name}; give it twice for two files`)
    .argParser((column, earlier: string[] = []) => [...earlier, column]).helpGroup(COLUMN_FLAGS);
}

function datasetColumnFlag(name: string): Option {
  return new Option(`--${name}-column <name>`, `the --dataset's column with each problem's ${name}`)
    .helpGroup(COLUMN_FLAGS);
}

type Flags = Omit<ColumnFlags, "idColumn"> & CompareOptions & { json?: boolean };

export const compare: Command = defineCommand(
  "compare",
  "Compare two runs, or a run and any system's predictions, problem by problem.",
  ["with-idea without", "my-run their-predictions.csv --split validation"],
)
  .argument("<first>", "a run's folder, or a file of any system's predictions", asPath)
  .argument("<second>", "the same", asPath)
  .option("--split <name>", "test, validation, or a dataset's own, such as balanced (default: test)")
  .addOption(
    new Option("--network <name>", "default: each run's sub-network, if it has one").choices([
      "source",
      "subnetwork",
    ]),
  )
  .option(
    "--dataset <name|file>",
    "score both anew on these problems (default: the runs' stored predictions)",
    asPath,
  )
  .addOption(threadsFlag())
  .addOption(fileColumnFlag("prediction"))
  .addOption(fileColumnFlag("id"))
  .addOption(datasetColumnFlag("text"))
  .addOption(datasetColumnFlag("equation"))
  .addOption(datasetColumnFlag("answer"))
  .addOption(jsonFlag())
  .action(async (first: string, second: string, flags: Flags) => {
    const { compareRuns } = await import("../lib/study/comparison/compare.ts");
    const { split, network, dataset, predictionColumn, idColumn } = flags;
    const columns = columnsFrom({ ...flags, idColumn: undefined });
    const options = { split, network, dataset, columns, predictionColumn, idColumn, ...REPORT };
    printResult(flags, await compareRuns(first, second, options), describe);
  });
