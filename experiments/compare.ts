import type { Command } from "commander";
import { MAX_OVERLAP } from "../lib/data/overlap.ts";
import type { Comparison, PairedScores } from "../lib/study/comparison/compare.ts";
import { describeSource } from "../lib/study/comparison/predictions/reading.ts";
import { asPath, defineCommand } from "./cli/command.ts";
import { aligned, counted, printResult } from "./cli/output.ts";
import { type SideFlags, sideOptionsFrom, withSideFlags } from "./cli/sides.ts";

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

function describe(comparison: Comparison): string[] {
  const { sides, slices, errors, overlap, onlyFirst, onlySecond } = comparison;
  const rest = (overlap.problems ?? 0) > MAX_OVERLAP * comparison.problems && overlap.rest;
  const only = (side: string, ids: readonly string[]): string =>
    `Only the ${side} solves ${counted(ids.length, "problem")}${ids.length > 0 ? ": " : ""}${
      ids.slice(0, IDS_SHOWN).join(", ")
    }${ids.length > IDS_SHOWN ? ", and more that --json lists" : ""}`;
  return [
    ...aligned(sides.map((side, i) => [i ? "second" : "first", side.path, describeSource(side)])),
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

export const compare: Command = withSideFlags(
  defineCommand("compare", "Compare two runs, or a run and any system's predictions, problem by problem.", [
    "with-idea without",
    "my-run their-predictions.csv --split validation",
  ]),
)
  .argument("<first>", "a run's folder, or a file of any system's predictions", asPath)
  .argument("<second>", "the same", asPath)
  .action(async (first: string, second: string, flags: SideFlags) => {
    const { compareRuns } = await import("../lib/study/comparison/compare.ts");
    printResult(flags, await compareRuns(first, second, sideOptionsFrom(flags)), describe);
  });
