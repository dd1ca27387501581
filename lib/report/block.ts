/** Lays measures out as a block, and tests differences between them. */
import { compare, type Difference } from "../study/statistics/compare.ts";
import type { Study } from "../study/studies.ts";
import { divergedSeeds, type Measure } from "./measure.ts";
import { cellOf, rounded, scoreOf } from "./score.ts";
import type { Block, Cell, ComparisonRow } from "./types.ts";
import { capitalised, count, studyTitle } from "./words.ts";

export function verdictOf({ value, p, seeds }: Pick<Difference, "value" | "p" | "seeds">): string {
  if (p >= 0.05) return "Within noise";
  return `${value > 0 ? "Higher" : "Lower"}, ${seeds > 1 ? "beyond noise" : "on this one seed"}`;
}

/** The test of each pair's first less its second, summed. There is none if a side is not run or diverged. */
export function comparison(
  name: string,
  ...pairs: readonly (readonly [Measure, Measure])[]
): ComparisonRow[] {
  if (pairs.flat().some((measure) => divergedSeeds(measure) > 0)) return [];
  const found = compare(...pairs.map(([first, second]) => [first.sample, second.sample] as const));
  if (!found) return [];
  const { dataset, base, changes } = pairs[0][0].subject.study;
  const [difference, ci_low, ci_high] = [found.value, ...found.interval].map(rounded);
  const [first, second] = found.scores?.map(rounded) ?? [null, null];
  return [{
    comparison: name,
    dataset,
    preset: base.preset,
    settings: changes.join(", ") || null,
    first,
    second,
    difference,
    ci_low,
    ci_high,
    p: Number(found.p.toPrecision(4)),
    test: found.test,
    seeds: found.seeds,
    verdict: verdictOf(found),
  }];
}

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
