/** Hands runs to Slurm as job arrays, with one more job that may follow them. */
import { dirname, join, resolve } from "node:path";
import { FormatError, messageOf, SetupError } from "../../support/errors.ts";
import { writeAtomically } from "../../support/files.ts";
import type { Job } from "./job.ts";

/** A task is told this long before its time limit to save and go back into the queue. */
const NOTICE_SECONDS = 90;
export const NOTICE_SIGNAL = "SIGUSR2";
/** The default of Slurm's `MaxArraySize`. */
const USUAL_ARRAY_SIZE = 1001;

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
  after?: readonly string[];
}

export interface Submission {
  /** The first of `arrayJobs`. */
  arrayJob: string;
  /** Several, if the runs are more than one array may hold. */
  arrayJobs: string[];
  /** Null if nothing follows the runs. */
  exportJob: string | null;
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

/** The options of `sbatch` that every job has. */
function commonOptions(
  name: string,
  folder: string,
  log: string,
  { partition, time }: SlurmOptions,
): string[] {
  return [
    "--parsable",
    "--ntasks=1",
    "--open-mode=append",
    `--job-name=${name}`,
    `--output=${join(folder.replaceAll("%", "%%"), log)}`,
    ...partition ? [`--partition=${partition}`] : [],
    ...time ? [`--time=${time}`] : [],
  ];
}

function arrayOptions(count: number, { gpus, threads, jobs }: SlurmOptions): string[] {
  return [
    `--array=0-${count - 1}${jobs ? `%${jobs}` : ""}`,
    `--cpus-per-task=${threads}`,
    "--requeue",
    `--signal=B:${NOTICE_SIGNAL}@${NOTICE_SECONDS}`,
    ...gpus ? [`--gres=gpu:${gpus}`] : [],
  ];
}

const following = (jobs: readonly string[]): string[] =>
  jobs.length > 0 ? [`--dependency=afterany:${jobs.join(":")}`] : [];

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

/** Submits a job, and gives its number. */
async function sbatch(args: string[]): Promise<string> {
  return (await slurm("sbatch", args)).split("\n").at(-1)!.split(";")[0];
}

/** The most tasks that one array may have here. If Slurm cannot be reached, `sbatch` will say why. */
async function largestArray(): Promise<number> {
  const config = await slurm("scontrol", ["show", "config"]).catch(() => "");
  const limits = [...config.matchAll(/\b(?:MaxArraySize|max_array_tasks) *= *([1-9]\d*)/g)];
  return limits.length > 0 ? Math.min(...limits.map(([, limit]) => Number(limit))) : USUAL_ARRAY_SIZE;
}

/** Submits the `count` runs in the file `list`. Every array counts its tasks from 0, so its script adds the rest. */
async function submitArrays(list: string, count: number, options: SlurmOptions): Promise<string[]> {
  const { threads, task, jobs, extra = [] } = options;
  const folder = dirname(list), size = await largestArray();
  const arrays: string[] = [];
  for (let first = 0; first < count; first += size) {
    const [name, log] = first === 0 ? ["run", "run-%a.log"] : [`run-${first}`, `run-${first}+%a.log`];
    const path = join(folder, `${name}.sh`);
    await writeAtomically(path, script(threads, [...task, list], ` "$((${first} + $SLURM_ARRAY_TASK_ID))"`));
    const args = [
      ...commonOptions("scr", folder, log, options),
      ...arrayOptions(Math.min(size, count - first), options),
      ...extra,
      // Slurm limits the running tasks of each array by itself, so limited arrays take turns.
      ...following(jobs ? arrays.slice(-1) : []),
    ];
    try {
      arrays.push(await sbatch([...args, path]));
    } catch (cause) {
      if (first > 0) {
        throw new SetupError(
          `Only ${first} of the ${count} runs were submitted, as job ${arrays.join(", ")}. ` +
            `Run this command again when they end. ${messageOf(cause)}`,
          { cause },
        );
      }
      await Deno.remove(folder, { recursive: true });
      throw cause;
    }
  }
  return arrays;
}

async function submitExport(
  command: readonly string[],
  folder: string,
  arrays: readonly string[],
  options: SlurmOptions,
): Promise<string> {
  const path = join(folder, "export.sh");
  await writeAtomically(path, script(1, command));
  const common = commonOptions("scr-export", folder, "export.log", options);
  return await sbatch([...common, ...options.extra ?? [], ...following(arrays), path]).catch((cause) => {
    throw new SetupError(
      `The runs were submitted as job ${arrays.join(", ")}, but their export was not: ` +
        `run ${path} with sh when they end. ${messageOf(cause)}`,
      { cause },
    );
  });
}

/** Writes the jobs and scripts into a new folder under `out/slurm`, and submits them. */
export async function submit(jobs: readonly Job[], out: string, options: SlurmOptions): Promise<Submission> {
  const stamp = new Date().toISOString().slice(0, 19).replaceAll(":", "");
  const folder = resolve(out, "slurm", `${stamp}-${crypto.randomUUID().slice(0, 4)}`);
  const list = join(folder, "jobs.json");
  const asksForGpu = options.gpus !== undefined && !/(^|:)0$/.test(options.gpus);
  const file = { version: 1, jobs: jobs.map(({ folder, config }) => ({ folder, config, asksForGpu })) };
  await writeAtomically(list, `${JSON.stringify(file, null, 2)}\n`);

  const arrayJobs = await submitArrays(list, jobs.length, options);
  const exportJob = options.after ? await submitExport(options.after, folder, arrayJobs, options) : null;
  return { arrayJob: arrayJobs[0], arrayJobs, exportJob, folder };
}

/** The job at `index` of a file that `submit` wrote. */
export async function readJob(path: string, index: number): Promise<Job & { asksForGpu?: boolean }> {
  const { version, jobs } = JSON.parse(await Deno.readTextFile(path));
  if (version === 1 && jobs[index]) return jobs[index];
  throw new FormatError(
    `${path} has no job ${index} that this version of the kit can read. Submit the plan again.`,
  );
}
