/** Tables and plots from finished runs. danfo and Plotly load on first use. docs/experiments.md is the guide. */
export { buildReport, type ExportOptions, exportReport, formatTable, readReport } from "./report.ts";
export type { Block, Cell, Figure, Page, Report, Table } from "./types.ts";
