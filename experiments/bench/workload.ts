/**
 * What each side of the benchmark is given. A worker, ours or PyTorch's, reads one workload from a JSON file. Then,
 * for each line with a round's number on its standard input, it does that round and prints a `Reply` as one line.
 */
import type { LabelledExample } from "../../lib/model/example.ts";
import { layoutOf, type Model } from "../../lib/model/model.ts";
import type { Config } from "../../lib/config/config.ts";
import type { Card } from "../../lib/tensor/backend.ts";

/** Round n takes batch n. `step` trains the model, `encoder` its transformer alone, and `beam` decodes. */
export interface BatchWorkload {
  kind: "step" | "encoder" | "beam";
  config: Config;
  model: Model;
  batches: LabelledExample[][];
  /** The weights that all sides start from. By default each draws its own. */
  checkpoint?: string;
}

/** Each round multiplies two square matrices, `repeats` times. A side may prepare the second matrix beforehand. */
export interface ProductWorkload {
  kind: "product";
  size: number;
  repeats: number;
}

/** Ours alone, in one round: reading and preparing the config's dataset, or its whole run. */
export interface WholeWorkload {
  kind: "prepare" | "train";
  config: Config;
  out?: string;
}

export type Workload = BatchWorkload | ProductWorkload | WholeWorkload;

/** The workload as a worker reads it: with where to run, each weight's shape, and which weights are frozen. */
export function workloadFile(workload: Workload, cardPrecision: Card["precision"] | null): object {
  const layout = "model" in workload ? layoutOf(workload.model) : {};
  const shapes = Object.fromEntries(Object.entries(layout).map(([name, { shape }]) => [name, shape]));
  const frozen = Object.keys(layout).filter((name) => layout[name].frozen);
  const batches = "batches" in workload &&
    workload.batches.map((batch) => batch.map(({ problem: _, ...rest }) => rest));
  return { ...workload, ...batches && { batches }, cardPrecision, shapes, frozen };
}

/** What a round of ours asked of the card. */
export interface Traffic {
  launches: number;
  uploads: number;
  reads: number;
  /** Ops that the backend lacks. */
  onProcessor: number;
}

export interface Reply<T = unknown> {
  seconds: number;
  result: T;
  /** On a card, the most memory that the worker's allocator has held there so far. */
  peakCardBytes?: number;
  traffic?: Traffic;
}

/** What a `train` workload gives. */
export interface RunSummary {
  validation: { source: number; subnetwork: number | null } | null;
  /** At the end of each epoch that this process trained. */
  residentMegabytes: number[];
  epochSeconds: number[];
}
