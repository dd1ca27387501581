/** Rows, frames and the report's tables, as HTML. */
import type { Run } from "../../store/record.ts";
import type { Comparison, PairedScores } from "../../study/comparison/compare.ts";
import { describeSource } from "../../study/comparison/predictions/reading.ts";
import { forReader } from "../../support/cell_words.ts";
import { fileName } from "../../support/paths.ts";
import { counted } from "../../support/plural.ts";
import { NETWORK_TITLES } from "../../study/measures/names.ts";
import { comparisonGrids, flatColumns, type Grid, NOTHING } from "../render/common.ts";
import type { Block, Cell, Page } from "../types.ts";
import { bracketed, count, points } from "../words.ts";
import { amber, grid, htmlBundle, joined, QUIET, type Rich, smallPrint, styled } from "./html.ts";
import type { Bundle } from "./output.ts";

/** What a table needs of a danfo frame. */
export interface Frame {
  readonly columns: readonly string[];
  readonly values: readonly unknown[];
}

const MOST_ROWS = 60;
const MOST_UNREAD = 10;

function textOf(value: unknown): string {
  if (value === null || value === undefined || Number.isNaN(value)) return "–";
  if (typeof value === "number") {
    if (Number.isInteger(value)) return count(value);
    return String(Number(Math.abs(value) < 1 ? value.toPrecision(3) : value.toFixed(2)));
  }
  if (Array.isArray(value)) return value.map(textOf).join(", ") || "none";
  return typeof value === "object" ? JSON.stringify(value) : String(value);
}

function frameOf(rows: readonly object[]): Frame {
  const columns = [...new Set(rows.flatMap(Object.keys))];
  return { columns, values: rows.map((row) => columns.map((column) => Reflect.get(row, column))) };
}

export function rowsBundle(rows: readonly object[] | Frame): Bundle {
  const frame = "columns" in rows ? rows : frameOf(rows), all = frame.values as unknown[][];
  if (all.length === 0) return htmlBundle(smallPrint("There are no rows."));
  const shown = all.slice(0, MOST_ROWS);
  const isNumeric = (i: number): boolean => shown.every((row) => /^(–|-?[\d,.e+-]+)$/.test(textOf(row[i])));
  return htmlBundle(
    grid(frame.columns, shown.map((row) => row.map(textOf)), isNumeric),
    ...all.length > MOST_ROWS ? [smallPrint(`The first ${MOST_ROWS} of ${count(all.length)} rows.`)] : [],
  );
}

function cellOf({ text, detail, tone }: Cell): Rich {
  const main = tone ? styled("span", tone === "quiet" ? QUIET : "font-weight:bold", text) : text;
  const below = detail ? [styled("div", `${QUIET};font-size:11px;font-weight:normal`, detail)] : [];
  return joined([main, ...below], " ");
}

function gridOf({ columns, rows }: Grid): Rich {
  return grid(flatColumns(columns).map(cellOf), rows.map((row) => row.map(cellOf)), (column) => column > 0);
}

function blockOf(block: Block): Rich[] {
  return [
    ...block.heading ? [styled("div", "font-weight:bold;margin-top:10px", block.heading)] : [],
    ...block.notes.map(smallPrint),
    ...[block, ...comparisonGrids(block)].map(gridOf),
  ];
}

export function pageBundle({ setups, tables, notes }: Page): Bundle {
  return htmlBundle(
    ...setups.map(smallPrint),
    ...tables.flatMap(({ title, caption, blocks }) => [
      styled("div", "font-size:16px;font-weight:bold;margin-top:14px", title),
      smallPrint(caption),
      ...blocks.length > 0 ? blocks.flatMap(blockOf) : [smallPrint(NOTHING)],
    ]),
    ...notes.map(smallPrint),
  );
}

/** Two systems on all the problems and on each slice, and their kinds of error. */
export function comparisonBundle(found: Comparison, names: readonly string[]): Bundle {
  const row = (text: string, { problems, first, second, difference, interval }: PairedScores): Cell[] => [
    { text, detail: counted(problems, "problem") },
    { text: points(first) },
    { text: points(second) },
    { text: points(difference), detail: bracketed(...interval) },
  ];
  const { sides, seeds, test, slices, errors, overlap: { rest }, onlyFirst, onlySecond, p } = found;
  const rows = [
    row("All", found),
    ...rest ? [row("Not trained on", rest)] : [],
    ...slices.filter(({ tag }) => tag !== "error").map((slice) => row(`${slice.tag} ${slice.value}`, slice)),
  ];
  const sources = sides.map((side, i) =>
    smallPrint(`${names[i]}: ${side.path.split(", ").map(fileName).join(", ")}, ${describeSource(side)}`)
  );
  const unread = sides.flatMap(({ unread = [] }, i) =>
    unread.map((one) => [names[i], one.id, one.prediction])
  );
  return htmlBundle(
    ...sources,
    smallPrint(
      `Answer accuracy in percent on ${counted(seeds, "seed")}, with the 95% interval of the difference ` +
        `(${test}, p = ${p.toPrecision(2)}). Only “${names[0]}” solves ${
          counted(onlyFirst.length, "problem")
        }, ` +
        `and only “${names[1]}” ${count(onlySecond.length)}.`,
    ),
    gridOf({ columns: ["Problems", ...names, "Difference"].map((text) => ({ text })), rows }),
    grid(
      ["Errors", ...names],
      errors.map(({ kind, first, second }) => [kind, count(first), count(second)]),
      (i) => i > 0,
    ),
    ...unread.length === 0 ? [] : [
      smallPrint(
        `Unread predictions count as wrong.${unread.length > MOST_UNREAD ? " These are the first." : ""}`,
      ),
      grid(["Side", "Problem", "Unread prediction"], unread.slice(0, MOST_UNREAD)),
    ],
  );
}

/** A run's name, its scores on each split, and its warnings. */
export function runBundle({ record }: Run): Bundle {
  const score = (value: number | null, interval: [number, number] | null): Cell =>
    value === null || !interval
      ? { text: "–", tone: "quiet" }
      : { text: points(value), detail: bracketed(...interval) };
  const rows = Object.entries(record.scores).flatMap(([split, scores]) =>
    (["source", "subnetwork"] as const).flatMap((network) => {
      const own = scores[network];
      return !own ? [] : [[
        { text: `${split}, ${NETWORK_TITLES[network]}`, detail: counted(scores.problems, "problem") },
        score(own.answerAccuracy, own.answerInterval),
        score(own.equationAccuracy, own.equationInterval),
      ]];
    })
  );
  return htmlBundle(
    smallPrint(
      `Run ${record.name}: ${count(record.parameters)} weights, trained on ${
        counted(record.data.trained, "problem")
      }. ` +
        `Accuracy in percent, with 95% intervals.`,
    ),
    gridOf({ columns: ["Split", "Answers", "Equations"].map((text) => ({ text })), rows }),
    ...record.warnings.map((warning) => styled("div", `${amber(0.2)};padding:4px 8px`, forReader(warning))),
  );
}
