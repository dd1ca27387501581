/** Lays scores out as cells and blocks. */
import type { ComparisonRow } from "../study/measures/comparison.ts";
import { CHOSEN, type Measure } from "../study/measures/measure.ts";
import { scoreOf, type ScoreRow } from "../study/measures/score.ts";
import type { Study } from "../study/studies.ts";
import type { Block, Cell } from "./types.ts";
import { bracketed, capitalised, count, points, studyTitle } from "./words.ts";

export function plainBlock(columns: Cell[], rows: Cell[][]): Block {
  return { origin: "measured", heading: "", notes: [], columns, rows, scores: [], comparisons: [] };
}

export interface Layout {
  /** The heading of the rows' names, then of each column. */
  columns: readonly string[];
  /** A cell is null where it makes no sense. */
  rows: readonly { name: string | Cell; cells: readonly (Measure | null)[] }[];
  comparisons?: ComparisonRow[];
  notes?: string[];
  /** Keep the rows and columns that have no run, to show what is missing. */
  showsMissing?: boolean;
}

/** The block, or none if nothing is left of it. */
export function measuredBlock(study: Study, layout: Layout): Block[] {
  const { columns: [corner, ...headings], comparisons = [], notes = [], showsMissing = false } = layout;
  const all = layout.rows.map(({ name, cells }) => ({
    name,
    scores: cells.map((cell) => cell && scoreOf(cell)),
  }));
  const isShown = (score: ReturnType<typeof scoreOf>): boolean =>
    score !== null && (showsMissing || score.status !== "not run" || score.note !== null);
  const rows = all.filter(({ scores }) => scores.some(isShown));
  const columns = headings.flatMap((text, i) => {
    const counts = new Set(rows.flatMap(({ scores }) => scores[i]?.problems ?? []));
    const detail = counts.size === 1 ? `n = ${count([...counts][0])}` : undefined;
    return rows.some(({ scores }) => isShown(scores[i])) ? [{ i, heading: { text, detail } }] : [];
  });
  if (rows.length === 0) return [];

  const cells = rows.map(({ name, scores }) => [
    typeof name === "string" ? { text: name } : name,
    ...columns.map(({ i, heading }) => cellOf(scores[i], !heading.detail)),
  ]);
  return [{
    ...plainBlock([{ text: corner }, ...columns.map(({ heading }) => heading)], cells),
    heading: capitalised(studyTitle(study)),
    notes,
    scores: rows.flatMap(({ scores }) => columns.flatMap(({ i }) => scores[i] ?? [])),
    comparisons,
  }];
}

/** A block that lists facts and holds no score. */
export function listBlock(
  study: Study,
  columns: readonly string[],
  rows: readonly string[][],
  notes: string[] = [],
): Block {
  const cells = (texts: readonly string[]): Cell[] => texts.map((text) => ({ text }));
  return { ...plainBlock(cells(columns), rows.map(cells)), heading: capitalised(studyTitle(study)), notes };
}

/** A score as a table shows it. `withCount` adds its number of problems. */
export function cellOf(score: ScoreRow | null, withCount = false): Cell {
  if (!score) return { text: "–", tone: "quiet" };
  const { status, value, ci_low, ci_high, seed_sd, seeds, problems, note } = score;
  if (status === "not run") return { text: "not run", detail: note ?? undefined, tone: "quiet" };
  if (value === null) return { text: "△", detail: note ?? "diverged" };
  const details = [
    ci_low !== null && ci_high !== null && bracketed(ci_low, ci_high),
    seed_sd !== null && `sd ${points(seed_sd)}, ${seeds} seeds`,
    withCount && problems !== null && `n = ${count(problems)}`,
  ];
  return { text: points(value), detail: details.filter(Boolean).join(" ") || undefined };
}

/** A score as the front page shows it, such as `72.0 ± 2.5 (3)` for three seeds. */
export function shortCellOf(score: ScoreRow | null): Cell {
  if (!score || score.value === null) return cellOf(score);
  const { value, ci_low, ci_high, seeds, note, split } = score,
    isChosen = note === CHOSEN && split === "validation";
  const details = [
    ci_low !== null && `± ${points((ci_high! - ci_low) / 2)}`,
    (seeds ?? 1) > 1 && `(${seeds})`,
    isChosen && "chosen",
  ];
  return {
    text: points(value),
    detail: details.filter(Boolean).join(" ") || undefined,
    tone: isChosen ? "strong" : undefined,
  };
}
