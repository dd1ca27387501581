/** From results to a report, and from a folder of runs to its files. */
import { pathOf, type RunPath } from "../store/run_path.ts";
import { comparable } from "../study/comparable.ts";
import { DEFAULT_OUT, type Notices, readResults, type Result } from "../study/results.ts";
import { studiesOf } from "../study/studies.ts";
import { sweepCsv } from "../study/sweep_csv.ts";
import { csvOf, readSweeps, type Sweep } from "../study/sweeps.ts";
import { describeVariation } from "../study/variations.ts";
import { CALLBACK_OPTIONS, checkList, checkNoOptions, checkOptions } from "../support/arguments.ts";
import { toCsv } from "../support/csv.ts";
import { InputError } from "../support/errors.ts";
import { writeOwnFiles } from "../support/own_files.ts";
import { earlierExportIn } from "./earlier_export.ts";
import { reportHtml } from "./render/html.ts";
import { reportLatex } from "./render/latex.ts";
import { reportMarkdown } from "./render/markdown.ts";
import { pictureOf } from "./render/picture.ts";
import type { Block, Figure, Report, Table } from "./types.ts";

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

const CASE_COLUMNS = [
  "run",
  "id",
  "gold",
  "source",
  "source_match",
  "subnetwork",
  "subnetwork_match",
] as const;

/** The tables with a CSV of their own. The probes share one. */
const OWN_CSV = ["table2", "table3", "table4", "table5", "embeddings"];

/**
 * Every table and plot that the results allow. Runs that differ in any setting that a table does not vary
 * go into blocks of their own. Each of `sweeps` gets a block and a plot, the newest first.
 * The same results give the same report, in whatever order they come.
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
  return (await import("./assemble.ts")).assemble(comparable(results), sweeps);
}

function linesOf<Row>(
  tables: readonly Table[],
  rowsOf: (block: Block) => Row[],
): ({ table: string } & Row)[] {
  return tables.flatMap(({ name, blocks }) => blocks.flatMap(rowsOf).map((row) => ({ table: name, ...row })));
}

export interface ExportOptions extends Notices {
  /** Where the files go. By default, the folder that the runs come from. */
  out?: string;
  /** Also draws each figure as `plots/NAME.png`. It needs Chromium or Chrome. */
  plots?: boolean;
  /** Also writes each run's curves into `tensorboard/`. */
  tensorboard?: boolean;
}

async function pngOf(figure: Figure): Promise<Uint8Array> {
  const picture = await pictureOf(figure);
  if (picture !== null) return Uint8Array.fromBase64(picture);
  throw new InputError(
    `No browser could draw the plot ${figure.name}. Install Chromium or Chrome, or name one in SCR_BROWSER. ` +
      "The tables are written, and report.html shows the plots.",
  );
}

/**
 * Writes the CSVs, `tables.md`, `tables.tex` and `report.html` for the runs in `from`, and returns their paths.
 * It replaces only files that it wrote itself.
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
  const results = await readResults(from, { onWarning: options.onWarning });
  const sweeps = await readSweeps(from, { onWarning: options.onWarning });
  const report = await buildReport(results, sweeps);
  const scores = (isWanted: (name: string) => boolean): string =>
    toCsv(
      linesOf(report.tables.filter(({ name }) => isWanted(name)), (block) => block.scores),
      SCORE_COLUMNS,
    );
  const runs = (await import("./tables/runs.ts")).runRows(results);
  const { casesOf } = await import("./tables/cases.ts");
  const files = {
    ...Object.fromEntries(OWN_CSV.map((own) => [`${own}.csv`, scores((name) => name === own)])),
    "table6.csv": toCsv(studiesOf(comparable(results)).flatMap(casesOf), CASE_COLUMNS),
    ...Object.fromEntries(sweeps.map((sweep) => [csvOf(sweep), sweepCsv(results, sweep)])),
    "probes.csv": scores((name) => ![...OWN_CSV, "sweep"].includes(name)),
    "comparisons.csv": toCsv(linesOf(report.tables, (block) => block.comparisons), COMPARISON_COLUMNS),
    "runs.csv": toCsv(runs, Object.keys(runs[0])),
    "tables.md": reportMarkdown(report),
    "tables.tex": reportLatex(report),
    "report.html": await reportHtml(report),
  };
  const isEarlier = await earlierExportIn(out);
  const paths = await writeOwnFiles(out, files, isEarlier);
  const write = async (name: string, content: Uint8Array): Promise<void> => {
    paths.push(...await writeOwnFiles(out, { [name]: content }, isEarlier));
  };
  for (const run of options.tensorboard ? results : []) {
    const { eventFile } = await import("./render/tensorboard.ts");
    const { name, config } = run.record;
    const label = `${describeVariation(config)} seed ${config.seed}`.replace(/[^\w.-]+/g, "_");
    await write(`tensorboard/${name}_${label}/events.out.tfevents.0.scr`, await eventFile(run));
  }
  for (const figure of options.plots ? report.figures : []) {
    await write(`plots/${figure.name}.png`, await pngOf(figure));
  }
  return paths;
}
