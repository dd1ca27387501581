/** What the formats have in common. */
import type { Block, Cell, ComparisonRow } from "../types.ts";
import { bracketed, capitalised, points } from "../words.ts";

export const TITLE = "Self-consistent reasoning: results";

/** Stands in a table that has no block. */
export const NOTHING = "There is no run to show here, or none has been probed yet (export --probe).";

export type Grid = Pick<Block, "columns" | "rows">;

export const blockTitle = ({ origin, heading }: Block): string => `${capitalised(origin)}. ${heading}`;

function rowOf(row: ComparisonRow): Cell[] {
  const { comparison, first, second, difference, ci_low, ci_high, p, seeds, verdict } = row;
  const scores = first === null || second === null ? "" : `${points(first)} − ${points(second)}, on `;
  return [
    { text: comparison, detail: `${scores}${seeds} seed${seeds === 1 ? "" : "s"}` },
    { text: `${difference >= 0.05 ? "+" : ""}${points(difference)}`, detail: bracketed(ci_low, ci_high) },
    { text: p < 0.001 ? "< 0.001" : p.toFixed(3) },
    { text: verdict, tone: p >= 0.05 ? "quiet" : seeds > 1 ? "strong" : undefined },
  ];
}

/** The block's comparisons as a grid, if it has any. */
export function comparisonGrids({ comparisons }: Block): Grid[] {
  const columns = ["Comparison", "Points", "p", "Verdict"].map((text) => ({ text }));
  return comparisons.length > 0 ? [{ columns, rows: comparisons.map(rowOf) }] : [];
}
