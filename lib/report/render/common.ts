/** What the formats have in common. */
import type { ComparisonRow } from "../../study/measures/comparison.ts";
import { counted } from "../../support/plural.ts";
import type { Block, Cell } from "../types.ts";
import { bracketed, points } from "../words.ts";

export const TITLE = "Self-consistent reasoning: results";

/** Stands in a table that has no block. */
export const NOTHING = "There is no run to show here, or none has been probed yet (export --probe).";

export type Grid = Pick<Block, "columns" | "rows">;

/** The headings above the columns' own, each with the number of columns under it. Most grids have none. */
export function groupsOf(columns: readonly Cell[]): { text: string; span: number }[] {
  const starts = [...columns.keys()].filter((i) => i === 0 || columns[i].group !== columns[i - 1].group);
  const groups = starts.map((at, i) => ({
    text: columns[at].group ?? "",
    span: (starts[i + 1] ?? columns.length) - at,
  }));
  return groups.length > 1 ? groups : [];
}

/** The headings for a format with one row of them. A group's name starts its first column's, and a set-up's title comes once. */
export function flatColumns(columns: readonly Cell[]): Cell[] {
  return columns.map(({ text, detail, group }, i) => ({
    text: group && group !== columns[i - 1]?.group ? `${group}: ${text}` : text,
    detail: group && columns.findIndex((other) => other.text === text) < i ? undefined : detail,
  }));
}

export function differenceCell({ difference, ci_low, ci_high }: ComparisonRow): Cell {
  return {
    text: `${difference >= 0.05 ? "+" : ""}${points(difference)}`,
    detail: bracketed(ci_low, ci_high),
  };
}

function rowOf(row: ComparisonRow): Cell[] {
  const { comparison, first, second, p, seeds, verdict } = row;
  const scores = first === null || second === null ? "" : `${points(first)} − ${points(second)}, on `;
  return [
    { text: comparison, detail: `${scores}${counted(seeds, "seed")}` },
    differenceCell(row),
    { text: p < 0.001 ? "< 0.001" : p.toFixed(3) },
    { text: verdict, tone: p >= 0.05 ? "quiet" : seeds > 1 ? "strong" : undefined },
  ];
}

/** The block's comparisons as a grid, if it has any. */
export function comparisonGrids({ comparisons }: Block): Grid[] {
  const columns = ["Comparison", "Points", "p", "Verdict"].map((text) => ({ text }));
  return comparisons.length > 0 ? [{ columns, rows: comparisons.map(rowOf) }] : [];
}
