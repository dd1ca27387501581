import { type Command, Option } from "commander";
import { InputError, KitError } from "../lib/support/errors.ts";
import { asPath, defineCommand, jsonFlag } from "./cli/command.ts";
import { note, printResult, REPORT, warn } from "./cli/output.ts";
import { shortPath } from "./cli/paths.ts";

interface Flags {
  from?: string;
  out?: string;
  table?: string;
  format?: "md" | "tex" | "csv";
  compress?: boolean;
  probe?: boolean;
  withRuns?: boolean;
  plots?: boolean;
  tensorboard?: boolean;
  json?: boolean;
}

async function probeAll(from: string): Promise<void> {
  const { probeRun, readResults } = await import("../lib/study/mod.ts");
  for (const { folder } of (await readResults(from)).filter(({ probes }) => !probes)) {
    note(`Probing ${shortPath(folder)}`);
    try {
      await probeRun(folder, REPORT);
    } catch (error) {
      if (!(error instanceof KitError)) throw error;
      warn(`${shortPath(folder)} is not probed. ${error.message}`);
    }
  }
}

export const exportResults: Command = defineCommand(
  "export",
  "Write the tables as CSV, Markdown, LaTeX and report.html, from run records alone.",
  [
    "",
    "--from results/reference --table 2 --format tex",
    "--from my-run --probe",
    "--from results --out to-share --with-runs",
  ],
)
  .option("--from <dir>", "a folder of runs, or one run (default: results)", asPath)
  .option("--out <dir>", "where the files go (default: the same folder)", asPath)
  .addOption(
    new Option("--table <n>", "print one table, by its number or its name, and write no file")
      .conflicts(["out", "withRuns", "plots", "tensorboard"]),
  )
  .addOption(
    new Option("--format <name>", "the format of --table (default: md)").choices(["md", "tex", "csv"]),
  )
  .option(
    "--probe",
    "first probe the runs that have not been, such as train's; it needs their models and data",
  )
  .option("--with-runs", "copy the runs' records into --out too, without their checkpoints")
  .option("--compress", "with --with-runs: gzip the large files of the copies")
  .option("--plots", "draw each plot as a PNG too; it needs Chromium or Chrome")
  .option("--tensorboard", "write each run's curves as event files too, in tensorboard/")
  .addOption(jsonFlag())
  .action(async (flags: Flags) => {
    const { DEFAULT_OUT } = await import("../lib/study/results.ts");
    const { copyFolder, readFolder } = await import("../lib/study/results_folder.ts");
    const { exportReport, formatTable, readReport } = await import("../lib/report/mod.ts");
    const { from = DEFAULT_OUT, out, table, format, plots, tensorboard } = flags;
    if (flags.withRuns && !out) {
      throw new InputError("--with-runs copies the runs, so name a folder for them with --out.");
    }
    if (flags.compress && !flags.withRuns) {
      throw new InputError("--compress is for the copies of --with-runs.");
    }
    if (format && table === undefined) {
      throw new InputError("--format is for one table. Name it, as in --table 2.");
    }
    if (flags.probe) await probeAll(from);
    if (table !== undefined) {
      const text = formatTable(await readReport(from, REPORT), table, { format });
      return printResult(flags, { table, format: format ?? "md", text }, () => [text.trimEnd()]);
    }
    if (flags.withRuns && out) await copyFolder(await readFolder(from, REPORT), out, flags.compress);
    // With the runs copied, the tables are those of all the runs in --out, as a later export would give them.
    const files = await exportReport(flags.withRuns ? out : from, { out, plots, tensorboard, ...REPORT });
    printResult(flags, { files }, () => files.map(shortPath));
  });
