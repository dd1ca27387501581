/** One task of a Slurm job array: `slurm_task.ts JOBS_FILE INDEX`. */
import { fileURLToPath } from "node:url";
import { doJob } from "../../lib/study/running/job.ts";
import { NOTICE_SIGNAL, readJob, slurm } from "../../lib/study/running/slurm.ts";
import { KitError, SetupError } from "../../lib/support/errors.ts";
import { prefersCuda, startBackend } from "../../lib/tensor/backend.ts";
import { note, REPORT } from "../cli/output.ts";
import { TrainingDisplay } from "../cli/progress.ts";

/** The command line of a task, up to its two arguments. */
export const TASK: readonly string[] = [Deno.execPath(), "run", "-A", fileURLToPath(import.meta.url)];

/** Whether Slurm gave this job a GPU, which `--sbatch` may have asked for too. */
const holdsGpu = (): boolean => Boolean(Deno.env.get("SLURM_JOB_GPUS") || Deno.env.get("SLURM_GPUS_ON_NODE"));

/** Starts the backend on the card, or throws. A run on the processor would keep the card idle for days. */
async function startOnGpu(): Promise<void> {
  if (prefersCuda()) Deno.env.set("SCR_BACKEND", "cuda");
  const { backend, device } = await startBackend(REPORT);
  if (device === "gpu") return;
  throw new SetupError(
    `The ${backend} backend started on the processor. Set SCR_BACKEND=cuda, or ask for no GPU, and submit again.`,
  );
}

async function doTask(file: string, index: number): Promise<number> {
  // Slurm sends SIGTERM when it pre-empts or cancels a job, and then decides by itself whether to requeue it.
  const controller = new AbortController();
  let isNearLimit = false;
  Deno.addSignalListener("SIGTERM", () => controller.abort());
  Deno.addSignalListener(NOTICE_SIGNAL, () => {
    isNearLimit = true;
    controller.abort();
  });

  const job = await readJob(file, index);
  try {
    if (job.asksForGpu || holdsGpu()) await startOnGpu();
  } catch (error) {
    if (!(error instanceof KitError)) throw error;
    note(`error: This job is for a GPU and cannot use one, so it trains nothing. ${error.message}`);
    return 2;
  }

  using display = new TrainingDisplay(job.config);
  let hasTrained = false;
  const end = await doJob(job, {
    signal: controller.signal,
    onEvent(event): void {
      hasTrained ||= event.kind === "batch" || event.kind === "status" && event.isTraining === true;
      display.show(event);
    },
  });

  if (end.kind === "failed") note(`error: ${end.error}`);
  else if (end.kind === "done") note(`Finished ${job.folder}`);
  else if (end.kind === "taken") note(`Another process has ${job.folder}, so this task leaves it alone.`);
  else if (!isNearLimit) note("Stopped, and saved. The run resumes when it runs again.");
  // A task that got nowhere would queue for ever.
  else if (!hasTrained) note("The time limit came before any training. Submit again with a longer --time.");
  else {
    note("Saved near the time limit, and going back into the queue.");
    const { SLURM_ARRAY_JOB_ID: array, SLURM_ARRAY_TASK_ID: task } = Deno.env.toObject();
    await slurm("scontrol", ["requeue", `${array}_${task}`]);
  }
  return end.kind === "done" || end.kind === "taken" ? 0 : 1;
}

if (import.meta.main) Deno.exit(await doTask(Deno.args[0], Number(Deno.args[1])));
