import type { Command } from "commander";
import { asPath, defineCommand, jsonFlag } from "./cli/command.ts";
import { note, printResult } from "./cli/output.ts";
import { shortPath } from "./cli/paths.ts";
import { describeScores, reportOfRun } from "./cli/scores.ts";
import { type SettingFlags, settingsFrom, withSettingFlags } from "./cli/settings.ts";
import { checkSlurmFlags, type SlurmFlags, withSlurmFlags } from "./study/slurm_flags.ts";

async function noteDepartures(name: string): Promise<void> {
  const { baselineNamed } = await import("../lib/config/baselines/choose.ts");
  const { title, citation, departures } = baselineNamed(name);
  note(`This ${title} departs from ${citation} (docs/baselines.md has what all the baselines share):`);
  for (const departure of departures) note(`- ${departure}`);
}

export const train: Command = withSettingFlags(
  defineCommand("train", "Train one run and score it. The same command resumes a stopped run.", [
    "--dataset math23k",
    "--preset tiny --dataset problems.csv --arm plain --set dropout=0.3 --out my-run",
    "--init-from results/reference/model --dataset problems.csv --set selection=validation",
  ]),
)
  .option("--out <dir>", "the run's folder (default: one in results/runs, named by its settings)", asPath)
  .addOption(jsonFlag())
  .action(async (flags: SettingFlags & SlurmFlags & { out?: string; json?: boolean }) => {
    checkSlurmFlags(flags);
    const settings = await settingsFrom(flags);
    if (flags.slurm && await (await import("./study/slurm_train.ts")).submitRun(settings, flags)) return;
    const { trainInView } = await import("./cli/training.ts");
    const run = await trainInView(settings, flags.out);
    if (flags.baseline) await noteDepartures(flags.baseline);
    const { status, selectedEpoch = run.history.length, config } = run.record;
    const report = { ...reportOfRun(run), status, selectedEpoch, folder: run.folder };
    const kept = config.selection === "validation"
      ? [`Kept epoch ${selectedEpoch}, the best on validation data`]
      : [];
    printResult(
      flags,
      report,
      () => [...describeScores(report), ...kept, `The run is in ${shortPath(run.folder)}`],
    );
  });
withSlurmFlags(train, "submit the run as a job, and return");
