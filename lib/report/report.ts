/** From results to a report, and from a folder of runs to its files. */
import { pathOf, type RunPath } from "../store/run_path.ts";
import { comparable } from "../study/comparable.ts";
import { runsCsv } from "../study/measures/runs.ts";
import { DEFAULT_OUT, type Notices, type Result } from "../study/results.ts";
import { readFolder, type ResultsFolder } from "../study/results_folder.ts";
import { studiesOf } from "../study/studies.ts";
import { sweepCsv } from "../study/sweep_csv.ts";
import { csvOf, type Sweep } from "../study/sweeps.ts";
import { describeVariation } from "../study/variations.ts";
import {
  CALLBACK_OPTIONS,
  checkList,
  checkNoOptions,
  checkObject,
  checkOptions,
} from "../support/arguments.ts";
import { toCsv } from "../support/csv.ts";
import { InputError } from "../support/errors.ts";
import { type Files, writeOwnFiles } from "../support/own_files.ts";
import { earlierExportIn } from "./earlier_export.ts";
import { appendixOf, excerptOf, withoutTests } from "./pages.ts";
import { TITLE } from "./render/common.ts";
import { reportHtml } from "./render/html.ts";
import { documentLatex, pageLatex } from "./render/latex.ts";
import { pageMarkdown } from "./render/markdown.ts";
import { picturesOf } from "./render/picture.ts";
import type { Figure, Report } from "./types.ts";

// deno-fmt-ignore
const SCORE_COLUMNS = [
  "table", "model", "dataset", "split", "metric", "subset", "preset", "settings", "origin", "value", "ci_low",
  "ci_high", "seed_sd", "seeds", "problems", "status", "note", "runs",
] as const;

// deno-fmt-ignore
const COMPARISON_COLUMNS = [
  "table", "comparison", "dataset", "preset", "settings", "first", "second", "difference", "ci_low", "ci_high",
  "p", "test", "seeds", "verdict",
] as const;

// deno-fmt-ignore
const CASE_COLUMNS = ["run", "id", "gold", "source", "source_match", "subnetwork", "subnetwork_match"] as const;

/** The tables with a CSV of their own. The probes share one. */
const OWN_CSV = ["table2", "table3", "table4", "table5", "embeddings"];

const assemble = async (folder: ResultsFolder): Promise<Report> =>
  (await import("./assemble.ts")).assemble(folder);

/**
 * Every table and plot that the results allow, with the paper's tables as `front`. Each of `sweeps` gets a block
 * and a plot, the newest first. The same results give the same report, in whatever order they come.
 *
 * ```ts ignore
 * const { tables, figures } = await buildReport(await readResults("results"));
 * ```
 */
export async function buildReport(
  results: readonly Result[],
  sweeps: readonly Sweep[] = [],
  ...extra: never[]
): Promise<Report> {
  checkNoOptions("buildReport", extra);
  checkList("buildReport", results, "results, such as what readResults gives", "record", "predictions");
  checkList("buildReport", sweeps, "sweeps after the results, such as what readSweeps gives", "points");
  return await assemble({ results, sweeps, plans: [], systems: [], named: [] });
}

/** The report of a folder, with its sweeps, its ensembles and other systems, and the set-ups that it names. */
export async function readReport(folder: RunPath = DEFAULT_OUT, notices: Notices = {}): Promise<Report> {
  checkOptions("readReport", notices, CALLBACK_OPTIONS);
  return await assemble(await readFolder(pathOf(folder), notices));
}

/** Every score of the tables whose names are wanted, and then the published ones. */
function scoresCsv({ front, tables }: Report, isWanted: (name: string) => boolean): string {
  const lines = [...new Set([...tables, ...front.tables])].filter(({ name }) => isWanted(name)).flatMap((
    table,
  ) =>
    table.blocks.flatMap(({ scores }) => scores)
      .filter(({ origin }) => tables.includes(table) || origin === "published")
      .map((score) => ({ table: table.name, ...score }))
  );
  return toCsv(lines, SCORE_COLUMNS);
}

export const TABLE_FORMATS = ["md", "tex", "csv"] as const;

/**
 * One table of a report as text: the paper's by its number, or any other by its name. The LaTeX is a float to paste
 * into a paper. The CSV has the table's scores in every set-up.
 *
 * ```ts ignore
 * console.log(formatTable(await readReport("results/reference"), 2, { format: "tex" }));
 * ```
 */
export function formatTable(
  report: Report,
  table: number | string,
  options: { format?: typeof TABLE_FORMATS[number] } = {},
): string {
  checkObject("formatTable", report, "what readReport gives, and then a table's number", "front", "tables");
  checkOptions("formatTable", options, { format: "text" });
  const { format = "md" } = options, name = String(table).replace(/^\d+$/, "table$&");
  const page = withoutTests(excerptOf(report, [name]));
  if (format === "md") return `${pageMarkdown(page)}\n`;
  if (format === "tex") return `${pageLatex(page)}\n`;
  if (format !== "csv") {
    throw new InputError(`Unknown format "${format}". The choices are ${TABLE_FORMATS.join(", ")}.`);
  }
  const [{ blocks }] = page.tables;
  if (blocks.some(({ scores }) => scores.length > 0)) {
    return scoresCsv(report, (one) => one === name.replace("appendix-", ""));
  }
  // A table with no scores of its own, such as the case study, is given as it reads.
  const lines = blocks.flatMap(({ heading, columns, rows }) =>
    rows.map((row) => ({
      ...heading && { setup: heading },
      ...Object.fromEntries(
        columns.map((
          { group, text },
          i,
        ) => [group ? `${group}: ${text}` : text, [row[i].text, row[i].detail ?? []].flat().join(" ")]),
      ),
    }))
  ) as Record<string, string>[];
  return toCsv(lines, [...new Set(lines.flatMap(Object.keys))]);
}

export interface ExportOptions extends Notices {
  /** Where the files go. By default, the folder that the runs come from. */
  out?: string;
  /** Also draws each figure as `plots/NAME.png`. It needs Chromium or Chrome. */
  plots?: boolean;
  /** Also writes each run's curves into `tensorboard/`. */
  tensorboard?: boolean;
}

async function plotFiles(figures: readonly Figure[]): Promise<Files> {
  const pictures = figures.length > 0 ? await picturesOf(figures) : [];
  if (pictures) {
    return Object.fromEntries(
      figures.map(({ name }, i) => [`plots/${name}.png`, Uint8Array.fromBase64(pictures[i])]),
    );
  }
  throw new InputError(
    "No browser could draw the plots. Install Chromium or Chrome, or name one in SCR_BROWSER. " +
      "The tables are written, and report.html shows the plots.",
  );
}

/**
 * Writes the CSVs, `tables.md`, `appendix.md`, `tables.tex` and `report.html` for a folder of results, and
 * returns their paths. It replaces only files that it wrote itself.
 */
export async function exportReport(
  folder: RunPath = DEFAULT_OUT,
  options: ExportOptions = {},
): Promise<string[]> {
  checkOptions("exportReport", options, {
    out: "text",
    plots: "true or false",
    tensorboard: "true or false",
    ...CALLBACK_OPTIONS,
  });
  const from = pathOf(folder), out = options.out ?? from;
  const stored = await readFolder(from, { onWarning: options.onWarning }), { results, sweeps } = stored;
  const report = await assemble(stored), front = withoutTests(report.front), appendix = appendixOf(report);
  const { casesOf } = await import("../study/measures/cases.ts");
  const comparisons = report.tables.flatMap(({ name, blocks }) =>
    blocks.flatMap(({ comparisons }) => comparisons).map((row) => ({ table: name, ...row }))
  );
  const files = {
    ...Object.fromEntries(OWN_CSV.map((own) => [`${own}.csv`, scoresCsv(report, (name) => name === own)])),
    "table6.csv": toCsv(studiesOf(comparable(results)).flatMap(casesOf), CASE_COLUMNS),
    ...Object.fromEntries(sweeps.map((sweep) => [csvOf(sweep), sweepCsv(results, sweep)])),
    "probes.csv": scoresCsv(report, (name) => ![...OWN_CSV, "sweep"].includes(name)),
    "comparisons.csv": toCsv(comparisons, COMPARISON_COLUMNS),
    "runs.csv": runsCsv(results),
    "tables.md":
      `# ${TITLE}\n\nEach of our columns is one set-up. [The appendix](appendix.md) has all else.\n\n${
        pageMarkdown(front)
      }\n`,
    "appendix.md": `# Appendix to [the tables](tables.md)\n\n${pageMarkdown(appendix)}\n`,
    "tables.tex": documentLatex(front),
    "report.html": await reportHtml(front, appendix),
  };
  const isEarlier = await earlierExportIn(out);
  const paths = await writeOwnFiles(out, files, isEarlier);
  const write = async (more: Files): Promise<number> =>
    paths.push(...await writeOwnFiles(out, more, isEarlier));
  for (const run of options.tensorboard ? results : []) {
    const { eventFile } = await import("../store/tensorboard.ts");
    const { name, config } = run.record;
    const label = `${describeVariation(config)} seed ${config.seed}`.replace(/[^\w.-]+/g, "_");
    await write({ [`tensorboard/${name}_${label}/events.out.tfevents.0.scr`]: await eventFile(run) });
  }
  if (options.plots) await write(await plotFiles(report.figures));
  return paths;
}
