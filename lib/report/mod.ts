/** Tables and plots from finished runs. danfo and Plotly load on first use. docs/experiments.md is the guide. */
export { tableHtml } from "./render/html.ts";
export { tableMarkdown } from "./render/markdown.ts";
export { buildReport, type ExportOptions, exportReport } from "./report.ts";
export type { Block, Cell, ComparisonRow, Figure, Report, ScoreRow, Table } from "./types.ts";
