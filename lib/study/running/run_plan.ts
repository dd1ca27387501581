/** Makes the runs that a plan still lacks, on this machine. */
import { setTimeout as sleep } from "node:timers/promises";
import { InputError, KitError } from "../../support/errors.ts";
import type { TrainEvent } from "../../training/events.ts";
import type { Idea } from "../../method/idea.ts";
import { CALLBACK_OPTIONS, checkOptions, type OptionKinds } from "../../support/arguments.ts";
import { stoppable } from "../../support/cell.ts";
import type { Plan } from "../plans.ts";
import { DEFAULT_OUT, type Notices } from "../results.ts";
import { localHardware, shareOf } from "./hardware.ts";
import { doJob, type JobEnd } from "./job.ts";
import { needingWork, type PlannedRun, type Schedule, schedule, stateOf } from "./schedule.ts";
import { doJobInWorker } from "./worker.ts";

/** How often to look again at a run that another process has. */
const PATIENCE_MILLISECONDS = 3000;

/** What `runPlan` reports as it goes. */
export type PlanEvent =
  | { kind: "schedule"; schedule: Schedule }
  | { kind: "training"; run: PlannedRun; event: TrainEvent }
  /** The run finished, diverged or failed, as its status tells. Runs that were finished before have none. */
  | { kind: "end"; run: PlannedRun };

export interface PlanOptions extends Notices {
  /** Runs go in its subfolder `runs`. By default `results`. */
  out?: string;
  /** A folder of results, such as `results/reference`. The plan's runs that are finished there are copied. */
  reuse?: string;
  /** The name under which the plan is stored, in `out/studies`. By default `plan`. */
  study?: string;
  /** Processes to run side by side. Without it, the runs take turns in this process. */
  jobs?: number;
  /** The ideas that the plan's `idea` settings name. Only one that is named by `ideaFile` can go with `jobs`. */
  ideas?: readonly Idea<object>[];
  /** On abort, running jobs save and `runPlan` throws the signal's reason. */
  signal?: AbortSignal;
  onEvent?: (event: PlanEvent) => void;
}

export const PLAN_OPTIONS: OptionKinds<PlanOptions> = {
  out: "text",
  reuse: "text",
  study: "text",
  jobs: "a number",
  ideas: "a list",
  signal: "an object",
  onEvent: "a function",
  ...CALLBACK_OPTIONS,
};

function errorOf(end: JobEnd): Error {
  if (end.kind !== "failed") return new Error("Its process was told to stop. It saved, and will resume.");
  return end.isForeseen ? new KitError(end.error) : new Error(end.error);
}

/** What `runPlan` would do and how long it would take. It trains nothing and downloads nothing. */
export async function inspectPlan(plan: Plan, options: PlanOptions = {}): Promise<Schedule> {
  checkOptions("inspectPlan", options, PLAN_OPTIONS);
  const hardware = localHardware(options.jobs ?? 1);
  return await schedule(plan, options.out ?? DEFAULT_OUT, hardware, { ...options, isDry: true });
}

/**
 * Skips the plan's finished runs, resumes the stopped ones and trains the rest. A run that fails or diverges
 * stops no other: look at each `status`. One that another process has is waited for.
 *
 * ```ts ignore
 * const runs = await runPlan(withSeeds(planSweep({ preset: "tiny" }, "alpha"), [1, 2, 3]), { jobs: 2 });
 * ```
 */
export async function runPlan(plan: Plan, options: PlanOptions = {}): Promise<PlannedRun[]> {
  checkOptions("runPlan", options, PLAN_OPTIONS);
  using stop = stoppable(options.signal);
  const { signal } = stop;
  const { jobs, ideas = [], onEvent } = options;
  const hardware = localHardware(jobs ?? 1);
  const planned = await schedule(plan, options.out ?? DEFAULT_OUT, hardware, options);
  const queue = await needingWork(planned.runs);
  const ideaOf = ({ config }: PlannedRun): Idea<object> | undefined =>
    config.ideaFile ? undefined : ideas.find(({ name }) => name === config.idea);
  const stranded = queue.find((run) =>
    run.config.idea !== null && !run.config.ideaFile && (jobs !== undefined || !ideaOf(run))
  );
  if (stranded) {
    throw new InputError(
      `The plan uses the idea "${stranded.config.idea}". Pass it to runPlan in \`ideas\`, without \`jobs\`, or name its file in the setting ideaFile.`,
    );
  }
  onEvent?.({ kind: "schedule", schedule: planned });

  const attempt = (run: PlannedRun, job: number): Promise<JobEnd> => {
    const shared = {
      signal,
      onEvent: (event: TrainEvent): void => onEvent?.({ kind: "training", run, event }),
    };
    return jobs === undefined
      ? doJob(run, { ...shared, idea: ideaOf(run) })
      : doJobInWorker(run, shareOf(hardware, job), shared);
  };
  const taken = new Set<PlannedRun>();
  const work = async (job: number): Promise<void> => {
    for (let run; !signal?.aborted && (run = queue.shift());) {
      if (taken.has(run)) await sleep(PATIENCE_MILLISECONDS);
      if (signal?.aborted) return;
      const end = await attempt(run, job);
      if (end.kind === "taken") {
        if (!taken.has(run)) {
          options.onStatus?.(`Another process has ${run.name}. It goes to the back of the queue.`);
        }
        taken.add(run);
        queue.push(run);
      } else if (!signal?.aborted) {
        Object.assign(
          run,
          end.kind === "done" ? await stateOf(run.folder) : { status: "failed", error: errorOf(end) },
        );
        onEvent?.({ kind: "end", run });
      }
    }
  };
  await Promise.all(Array.from({ length: Math.min(hardware.jobs, queue.length) }, (_, job) => work(job)));
  signal?.throwIfAborted();
  return planned.runs;
}
