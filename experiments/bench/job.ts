/**
 * What both sides of the benchmark are given. A worker, ours or PyTorch's, reads one job from a JSON file. Then,
 * for each line with a round's number on its standard input, it does that round and prints a `Reply` as one line.
 */
import type { LabelledExample } from "../../lib/model/example.ts";
import type { Model } from "../../lib/model/model.ts";
import type { Config } from "../../lib/config/config.ts";

/** Round n takes batch n. `step` trains the model, `encoder` its transformer alone, and `beam` decodes. */
export interface BatchJob {
  kind: "step" | "encoder" | "beam";
  config: Config;
  model: Model;
  batches: LabelledExample[][];
  /** The weights that both sides start from, with a recurrent encoder. By default each draws its own. */
  checkpoint?: string;
}

/** Each round multiplies two square matrices. */
export interface ProductJob {
  kind: "product";
  size: number;
}

/** Ours alone, in one round: reading and preparing the config's dataset, or its whole run. */
export interface WholeJob {
  kind: "prepare" | "train";
  config: Config;
  out?: string;
}

export type Job = BatchJob | ProductJob | WholeJob;

export interface Reply<T = unknown> {
  seconds: number;
  result: T;
}

/** What a `train` job gives. */
export interface Trained {
  validation: { source: number; subnetwork: number | null } | null;
  /** At the end of each epoch that this process trained. */
  residentMegabytes: number[];
}
