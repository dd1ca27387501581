import type { Callbacks } from "../data/problem.ts";
import type { Idea } from "../method/idea.ts";
import type { DataSummary, EpochRecord } from "../store/record.ts";

/** What `train` reports as it goes. */
export type TrainEvent =
  /** Set-up, downloads and other waits. With `isTraining` the wait is for a teacher, whose progress a stop saves. */
  | { kind: "status"; message: string; isTraining?: true }
  | { kind: "warning"; message: string }
  /** `done` of the run's `batches` were finished before, if it resumes. */
  | { kind: "start"; folder: string; data: DataSummary; parameters: number; done: number; batches: number }
  | BatchEvent
  | { kind: "epoch"; record: EpochRecord };

export interface BatchEvent {
  kind: "batch";
  /** From 1. */
  epoch: number;
  /** Batches finished, of the whole run's `batches`. */
  done: number;
  batches: number;
  /** The source network's loss. */
  loss: number;
  /** Its symmetric KL divergence from its peer, per node, or null where α is 0. */
  kl: number | null;
  problemsPerSecond: number;
  secondsLeft: number;
}

export interface TrainOptions {
  /** The run's folder. By default, `results/runs/` and the run's name. */
  out?: string;
  onEvent?: (event: TrainEvent) => void;
  /** Aborting it saves the run and throws `Interrupted`. */
  signal?: AbortSignal;
  /** Your own change to the method, or the path of a module whose default export is one. */
  idea?: Idea<object> | string;
  /** How often to save. By default each minute, or less often where saving would take over 5% of the time. */
  saveEverySeconds?: number;
}

/** Reports waits and warnings as events. */
export function callbacksOf({ onEvent }: TrainOptions): Callbacks {
  return {
    onStatus: (message) => onEvent?.({ kind: "status", message }),
    onWarning: (message) => onEvent?.({ kind: "warning", message }),
  };
}
