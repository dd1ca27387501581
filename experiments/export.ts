import type { Command } from "commander";
import { InputError, KitError } from "../lib/support/errors.ts";
import { asPath, defineCommand, jsonFlag } from "./cli/command.ts";
import { note, printResult, REPORT, warn } from "./cli/output.ts";
import { shortPath } from "./cli/paths.ts";

interface Flags {
  from?: string;
  out?: string;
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
  ["", "--from my-run --probe", "--from results --out to-share --with-runs"],
)
  .option("--from <dir>", "a folder of runs, or one run (default: results)", asPath)
  .option("--out <dir>", "where the files go (default: the same folder)", asPath)
  .option(
    "--probe",
    "first probe the runs that have not been, such as train's; it needs their models and data",
  )
  .option("--with-runs", "copy the runs' records into --out too, without their checkpoints")
  .option("--plots", "draw each plot as a PNG too; it needs Chromium or Chrome")
  .option("--tensorboard", "write each run's curves as event files too, in tensorboard/")
  .addOption(jsonFlag())
  .action(async (flags: Flags) => {
    const { copyRecords, DEFAULT_OUT, readResults } = await import("../lib/study/results.ts");
    const { readSweeps, writeSweep } = await import("../lib/study/sweeps.ts");
    const { exportReport } = await import("../lib/report/mod.ts");
    const { from = DEFAULT_OUT, out, plots, tensorboard } = flags;
    if (flags.withRuns && !out) {
      throw new InputError("--with-runs copies the runs, so name a folder for them with --out.");
    }
    if (flags.probe) await probeAll(from);
    if (flags.withRuns && out) {
      await copyRecords(await readResults(from, REPORT), out);
      for (const sweep of await readSweeps(from)) await writeSweep(out, sweep);
    }
    // With the runs copied, the tables are those of all the runs in --out, as a later export would give them.
    const files = await exportReport(flags.withRuns ? out : from, { out, plots, tensorboard, ...REPORT });
    printResult(flags, { files }, () => files.map(shortPath));
  });
