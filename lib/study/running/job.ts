/** One run of a plan, in whichever process it falls to. */
import { KitError, messageOf } from "../../support/errors.ts";
import type { Config } from "../../config/config.ts";
import { completeConfig } from "../../training/complete.ts";
import { Interrupted, RunInUse } from "../../training/errors.ts";
import type { TrainEvent } from "../../training/events.ts";
import type { Idea } from "../../method/idea.ts";
import { probeRun } from "../probes/probe.ts";
import type { Notices } from "../results.ts";

export interface Job {
  config: Config;
  folder: string;
}

/** `taken`: another process has the run. `stopped`: it was saved on request. */
export type JobEnd = { kind: "done" | "taken" | "stopped" } | {
  kind: "failed";
  error: string;
  isForeseen: boolean;
};

export interface JobOptions {
  onEvent(event: TrainEvent): void;
  signal?: AbortSignal;
  idea?: Idea<object>;
}

/** Trains what is left of the run, then probes it. A probe that fails does not undo the run. */
export async function doJob({ config, folder }: Job, options: JobOptions): Promise<JobEnd> {
  const notices = {
    onStatus: (message: string): void => options.onEvent({ kind: "status", message }),
    onWarning: (message: string): void => options.onEvent({ kind: "warning", message }),
  } satisfies Notices;
  try {
    const { trainIn } = await import("../../training/train.ts");
    await trainIn({ out: folder }, await completeConfig(config), options);
  } catch (error) {
    if (error instanceof RunInUse) return { kind: "taken" };
    if (error instanceof Interrupted || error === options.signal?.reason) return { kind: "stopped" };
    if (error instanceof KitError) return { kind: "failed", error: error.message, isForeseen: true };
    return {
      kind: "failed",
      error: error instanceof Error && error.stack || messageOf(error),
      isForeseen: false,
    };
  }
  if (options.signal?.aborted) return { kind: "stopped" };
  await probeRun(folder, notices).catch((error) =>
    notices.onWarning(`The probes failed: ${messageOf(error)}`)
  );
  return { kind: "done" };
}
