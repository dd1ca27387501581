/** A report is plain data. The files of `render/` turn it into text. */
import type { Data, Layout } from "plotly.js-dist-min";
import type { ComparisonRow } from "../study/measures/comparison.ts";
import type { Origin, ScoreRow } from "../study/measures/score.ts";

export interface Cell {
  text: string;
  /** Small print, such as an interval. */
  detail?: string;
  /** `quoted` heads a column of published figures. */
  tone?: "strong" | "quiet" | "quoted";
  /** For a column's heading: the heading above it, which neighbours may share. */
  group?: string;
}

/** Rows under one header. The first column holds their names, and a row of one cell heads those below it. */
export interface Block {
  origin: Origin;
  /** It may be empty. */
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
  /** What was measured, and in which set-up. */
  subtitle: string;
  /** The name of the table that it belongs with, or null for learning curves. */
  table: string | null;
}

export interface Page {
  /** A line for each set-up that has a column. */
  setups: string[];
  tables: Table[];
  figures: Figure[];
  notes: string[];
}

export interface Report {
  /** The paper's Tables 2 to 5, with the published figures beside ours. */
  front: Page;
  /** Every measured score, in a block for each set-up. */
  tables: Table[];
  figures: Figure[];
}
