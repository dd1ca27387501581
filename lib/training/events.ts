import type { DataSummary, EpochRecord } from "./record.ts";

/** What `train` reports as it goes. */
export type TrainEvent =
  /** Set-up, downloads and other waits. */
  | { kind: "status"; message: string }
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
