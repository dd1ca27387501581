/** `train --slurm`: one run, as an array of one task. */
import { join } from "node:path";
import type { Settings } from "../../lib/config/settings.ts";
import { checkFolder, readRun } from "../../lib/store/folder.ts";
import { DEFAULT_OUT } from "../../lib/study/results.ts";
import { threadsAskedFor } from "../../lib/study/running/hardware.ts";
import { submit } from "../../lib/study/running/slurm.ts";
import { RunFinder } from "../../lib/training/finder.ts";
import { configOf } from "../../lib/training/request.ts";
import { printResult, REPORT } from "../cli/output.ts";
import { shortPath } from "../cli/paths.ts";
import type { SlurmFlags } from "./slurm_flags.ts";
import { TASK } from "./slurm_task.ts";

/** Submits the run and says so. If its folder holds a finished run, it does nothing and gives false. */
export async function submitRun(
  settings: Settings,
  flags: SlurmFlags & { out?: string; json?: boolean },
): Promise<boolean> {
  const { out, partition, time, gpus, sbatch: extra } = flags;
  const place = out === undefined ? { runs: join(DEFAULT_OUT, "runs") } : { out };
  const { config, name, folder } = (await new RunFinder(place, REPORT).find(await configOf(settings)))!;
  await checkFolder(folder, config);
  if (await readRun(folder)) return false;

  const options = { partition, time, gpus, extra, threads: threadsAskedFor() ?? 1, task: TASK };
  const slurm = await submit([{ config, folder }], out ?? DEFAULT_OUT, options);
  printResult(flags, { name, folder, slurm }, () => [
    `Submitted the run as job ${slurm.arrayJob}. Its log will be in ${shortPath(slurm.folder)}.`,
    `The run will be in ${shortPath(folder)}. When it has finished, this command prints its scores.`,
  ]);
  return true;
}
