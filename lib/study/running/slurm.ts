/** Hands a plan's missing runs to Slurm as a job array, with one more job that follows it. */
import { join, resolve } from "node:path";
import { FormatError, messageOf, SetupError } from "../../support/errors.ts";
import { writeAtomically } from "../../support/files.ts";
import type { Job } from "./job.ts";

/** A task is told this long before its time limit to save and go back into the queue. */
const NOTICE_SECONDS = 90;
export const NOTICE_SIGNAL = "SIGUSR2";

export interface SlurmOptions {
  partition?: string;
  /** Each run's time limit, in any form that `sbatch` takes. */
  time?: string;
  /** Each run's GPUs, such as `1` or `a100:1`. */
  gpus?: string;
  threads: number;
  /** The most runs at a time. */
  jobs?: number;
  /** Further options of `sbatch`, such as `--account=lab`, for both jobs. */
  extra?: readonly string[];
  /** Does one run, given the file of jobs and an index into it. */
  task: readonly string[];
  /** Runs when every task has ended, however it ended. */
  after: readonly string[];
}

export interface Submission {
  arrayJob: string;
  exportJob: string;
  /** It holds the scripts and the logs. */
  folder: string;
}

const quoted = (word: string): string => `'${word.replaceAll("'", `'\\''`)}'`;

/** A node shows its GPUs even to a job that was given none, unless the cluster confines its jobs. */
const HIDE_OTHERS_GPUS = `[ -n "$SLURM_JOB_GPUS$SLURM_GPUS_ON_NODE" ] || export CUDA_VISIBLE_DEVICES=-1`;

/** `exec` makes the command the batch process itself, to which Slurm sends its signals. */
export function script(threads: number, command: readonly string[], rest = ""): string {
  const lines = ["#!/bin/sh", `export SCR_THREADS=${threads} NO_COLOR=1`, HIDE_OTHERS_GPUS];
  return [...lines, `exec ${command.map(quoted).join(" ")}${rest}`, ""].join("\n");
}

/** The options of `sbatch` for the array of `count` runs, and for the job after it. */
export function sbatchOptions(
  count: number,
  folder: string,
  options: SlurmOptions,
): { array: string[]; after: string[] } {
  const { partition, time, gpus, threads, jobs, extra = [] } = options;
  const log = (name: string): string => `--output=${join(folder.replaceAll("%", "%%"), name)}`;
  const common = [
    "--parsable",
    "--ntasks=1",
    "--open-mode=append",
    ...partition ? [`--partition=${partition}`] : [],
  ];
  return {
    array: [
      ...common,
      "--job-name=scr",
      `--array=0-${count - 1}${jobs ? `%${jobs}` : ""}`,
      `--cpus-per-task=${threads}`,
      "--requeue",
      `--signal=B:${NOTICE_SIGNAL}@${NOTICE_SECONDS}`,
      log("run-%a.log"),
      ...time ? [`--time=${time}`] : [],
      ...gpus ? [`--gres=gpu:${gpus}`] : [],
      ...extra,
    ],
    after: [
      ...common,
      "--job-name=scr-export",
      log("export.log"),
      ...time ? [`--time=${time}`] : [],
      ...extra,
    ],
  };
}

/** Runs one of Slurm's programs and gives its output. */
export async function slurm(program: string, args: string[]): Promise<string> {
  let result: Deno.CommandOutput;
  try {
    result = await new Deno.Command(program, { args }).output();
  } catch (cause) {
    throw new SetupError(
      `Could not start ${program}: ${
        messageOf(cause)
      }. Run this on a cluster's login node, or leave out --slurm.`,
      { cause },
    );
  }
  const [output, errors] = [result.stdout, result.stderr].map((bytes) =>
    new TextDecoder().decode(bytes).trim()
  );
  if (result.success) return output;
  throw new SetupError(`Slurm refused: ${errors}\nThe command was: ${program} ${args.join(" ")}`);
}

/** Writes the jobs and scripts into a new folder under `out/slurm`, and submits them. */
export async function submit(jobs: readonly Job[], out: string, options: SlurmOptions): Promise<Submission> {
  const stamp = new Date().toISOString().slice(0, 19).replaceAll(":", "");
  const folder = resolve(out, "slurm", `${stamp}-${crypto.randomUUID().slice(0, 4)}`);
  const [list, runScript, exportScript] = ["jobs.json", "run.sh", "export.sh"].map((name) =>
    join(folder, name)
  );
  const file = { version: 1, jobs: jobs.map(({ folder, config }) => ({ folder, config })) };
  await writeAtomically(list, `${JSON.stringify(file, null, 2)}\n`);
  await writeAtomically(
    runScript,
    script(options.threads, [...options.task, list], ' "$SLURM_ARRAY_TASK_ID"'),
  );
  await writeAtomically(exportScript, script(1, options.after));

  const { array, after } = sbatchOptions(jobs.length, folder, options);
  const sbatch = async (args: string[]): Promise<string> =>
    (await slurm("sbatch", args)).split("\n").at(-1)!.split(";")[0];
  const arrayJob = await sbatch([...array, runScript]).catch(async (error) => {
    await Deno.remove(folder, { recursive: true });
    throw error;
  });
  const exportJob = await sbatch([...after, `--dependency=afterany:${arrayJob}`, exportScript]).catch(
    (cause) => {
      throw new SetupError(
        `The runs were submitted as job ${arrayJob}, but their export was not: run ${exportScript} with sh when they end. ${
          messageOf(cause)
        }`,
        { cause },
      );
    },
  );
  return { arrayJob, exportJob, folder };
}

/** The job at `index` of a file that `submit` wrote. */
export async function readJob(path: string, index: number): Promise<Job> {
  const { version, jobs } = JSON.parse(await Deno.readTextFile(path));
  if (version === 1 && jobs[index]) return jobs[index];
  throw new FormatError(
    `${path} has no job ${index} that this version of the kit can read. Submit the plan again.`,
  );
}
