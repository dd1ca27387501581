/** Tables and plots from finished runs. danfo and Plotly load on first use. docs/experiments.md is the guide. */
export { buildReport, type ExportOptions, exportReport, formatTable, readReport } from "./report.ts";
export type { Block, Cell, ComparisonRow, Figure, Page, Report, ScoreRow, Table } from "./types.ts";
