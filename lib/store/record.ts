/** What a run reports. These types are the stored format: docs/runs.md describes it. */
import type { Language } from "../data/problem.ts";
import type { NetworkName, PerNetwork } from "../method/networks.ts";
import type { Card, Precision } from "../tensor/backend.ts";
import type { Config } from "../config/config.ts";

/** Accuracies and their 95% Wilson intervals, in percent. One is null where no problem has what it needs. */
export interface Accuracy {
  answerAccuracy: number | null;
  answerInterval: [number, number] | null;
  equationAccuracy: number | null;
  equationInterval: [number, number] | null;
}

/** The scored problems that the run also trained on. All is null where that is unknown. */
export interface Overlap {
  problems: number | null;
  /** Of the scored problems, from 0 to 1. */
  share: number | null;
  ids: string[] | null;
  /** The scores on the other problems. Null unless there are both kinds. */
  rest: Omit<Scores, "overlap"> | null;
}

export interface Scores extends PerNetwork<Accuracy> {
  /** The denominator: every problem of the split, rejected and inexpressible ones included. */
  problems: number;
  /** A record of format version 1 lacks it. */
  overlap?: Overlap;
  /** The scores without the answer check. Only where the others are with it. */
  unchecked?: PerNetwork<Accuracy>;
}

/** One network's answer to one problem. */
export interface Prediction {
  id: string;
  network: NetworkName;
  /** Infix, with numeric values. Empty if the network could not take the problem. */
  expression: string;
  answer: number | null;
  /** The answer is within 1e-4 of the gold one. Null where no problem of the split has an answer. */
  correct: boolean | null;
  /** The tree is the gold tree. Null where no problem of the split has an equation. */
  sameEquation: boolean | null;
  /** The network's probability for the expression, and 0 if there is none. Older records have null. */
  probability: number | null;
}

export interface EpochRecord {
  /** From 1. */
  epoch: number;
  /** The source network's whole loss, as a mean over the batches. */
  loss: number;
  /** The negative log-likelihood per node. */
  nll: PerNetwork<number>;
  /** The symmetric KL divergence per node in the source network's step, or null where α is 0. */
  kl: number | null;
  /** The decoder's learning rate at the last batch. */
  learningRate: number;
  seconds: number;
  /** Answer accuracy in percent, or null without a validation split. */
  validation: PerNetwork<number> | null;
  /** The source network's loss on each batch. */
  batchLosses: number[];
  /** The mean of each figure that an idea logged, if it did. */
  logged?: Record<string, number>;
}

/** What a run was trained on. */
export interface DataSummary {
  name: string;
  fingerprint: string;
  languages: readonly Language[];
  reading: string;
  /** Training problems used. */
  trained: number;
  /** Training problems left out: unsound ones, and sound ones that the model cannot express or hold. */
  rejected: number;
  inexpressible: number;
  constants: readonly number[];
}

export interface Environment {
  backend: string;
  device: string;
  /** Only on the `cuda` backend. */
  card?: Card;
  /** Whether the kit's fused kernels were in use. */
  kernels: boolean;
  /** That of large matrix products. Before version 3 it was float32, or the card's. */
  precision?: Precision;
  threads: number;
  /** The kit's version, with its git commit where there is one. */
  codeVersion: string;
}

/** A finished run. */
export interface RunRecord {
  version: 1 | 2 | 3;
  name: string;
  /** The name of the run that it started from, if it did. */
  parent?: string;
  methodRevision: number;
  config: Config;
  status: "ok" | "diverged";
  data: DataSummary;
  /** Where the run ended. */
  environment: Environment;
  /** Where it trained before that, in order. Only for a run that was resumed somewhere else. */
  earlierEnvironments?: Environment[];
  /** The commit on the hub that a pretrained encoder came from. */
  encoderRevision?: string;
  parameters: number;
  /** The epoch that was kept and scored, from 1. Version 1 lacks it, and kept the last. */
  selectedEpoch?: number;
  /** Training and scoring time, summed over restarts. */
  seconds: number;
  /** The share of each matrix that the last mask drops. */
  sparsity: Record<string, number>;
  warnings: string[];
  /** By split: `validation`, `test` and the dataset's further test splits. Empty if the loss was not finite. */
  scores: Record<string, Scores>;
  /** The checksum of each of the run's other files, by name. Version 1 lacks them. */
  files?: Record<string, string>;
}

/** A finished run with its folder. */
export interface Run {
  folder: string;
  record: RunRecord;
  history: EpochRecord[];
}
