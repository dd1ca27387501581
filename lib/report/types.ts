/** A report is plain data. The files of `render/` turn it into text. */
import type { Data, Layout } from "plotly.js-dist-min";

export type Origin = "measured" | "published";

/** One score, as a line of a table's CSV. Scores are percentages. */
export interface ScoreRow {
  model: string;
  dataset: string;
  split: string;
  metric: string;
  /** The problems that count, where they are not all of the split. */
  subset: string | null;
  preset: string | null;
  /** How the runs depart from the preset. */
  settings: string | null;
  origin: Origin;
  value: number | null;
  ci_low: number | null;
  ci_high: number | null;
  /** The standard deviation over seeds, if there are several. */
  seed_sd: number | null;
  seeds: number | null;
  /** The problems that count, as a mean over seeds. */
  problems: number | null;
  status: "ok" | "diverged" | "not run";
  note: string | null;
  /** The names of the runs behind it. */
  runs: string | null;
}

/** One test of a difference, in points, as a line of `comparisons.csv`. */
export interface ComparisonRow {
  comparison: string;
  dataset: string;
  preset: string;
  settings: string | null;
  /** The two scores on the seeds that both have. Null where the difference is one of differences. */
  first: number | null;
  second: number | null;
  difference: number;
  ci_low: number;
  ci_high: number;
  p: number;
  test: string;
  seeds: number;
  verdict: string;
}

export interface Cell {
  text: string;
  /** Small print, such as an interval. */
  detail?: string;
  tone?: "strong" | "quiet";
}

/** Rows under one header, all measured in one study or all published. The first column holds their names. */
export interface Block {
  origin: Origin;
  heading: string;
  notes: string[];
  columns: Cell[];
  rows: Cell[][];
  scores: ScoreRow[];
  comparisons: ComparisonRow[];
}

export interface Table {
  /** Such as `table2` or `shortcut`. */
  name: string;
  title: string;
  caption: string;
  blocks: Block[];
}

/** A plot as Plotly takes it. */
export interface Plot {
  data: Data[];
  layout: Partial<Layout>;
}

export interface Figure extends Plot {
  name: string;
  title: string;
  /** The name of the table that it belongs with, or null for learning curves. */
  table: string | null;
}

export interface Report {
  tables: Table[];
  figures: Figure[];
}
