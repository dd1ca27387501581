/** How far a run has come, and what its history says. */
import { isDeepStrictEqual } from "node:util";
import type { Config } from "../config/config.ts";
import { type LabelledExample, taughtSymbols } from "../model/example.ts";
import type { PerNetwork } from "../method/networks.ts";
import type { Environment, EpochRecord } from "./record.ts";
import type { Losses } from "../method/step.ts";

export interface Progress {
  /** The finished epochs. */
  readonly history: EpochRecord[];
  /** The losses of the present epoch's finished batches. */
  batches: PerNetwork<Losses>[];
  /** The time spent on the present epoch. */
  seconds: number;
  /** Where the run has trained, in order. An older checkpoint lacks it. */
  environments?: Environment[];
  /** What the run's idea keeps. */
  ideaState?: object;
  /** The sum and the count of each figure that the idea has logged in the present epoch. */
  logged?: Record<string, [sum: number, count: number]>;
}

/** The epoch, from 1, with the best validation score of the network that is reported. The earliest wins a tie. */
export function bestEpoch(history: readonly EpochRecord[]): number {
  const scores = history.map(({ validation }) => validation?.subnetwork ?? validation?.source ?? 0);
  return scores.indexOf(Math.max(...scores)) + 1;
}

/** Whether training has had all its epochs, or has run out of patience. */
export function isOver({ epochs, patience }: Config, history: readonly EpochRecord[]): boolean {
  return history.length >= epochs || history.length - bestEpoch(history) >= (patience ?? Infinity);
}

/** The epoch that a finished run keeps. */
export function selectedEpoch({ selection }: Config, history: readonly EpochRecord[]): number {
  return selection === "validation" ? bestEpoch(history) : history.length;
}

/** Adds where the run is about to train, unless it last trained in the same place. */
export function noteEnvironment(progress: Progress, environment: Environment): void {
  progress.environments ??= [];
  if (!isDeepStrictEqual(progress.environments.at(-1), environment)) progress.environments.push(environment);
}

const rounded = (x: number): number => Number(x.toPrecision(5));

/** Moves the present epoch into the history. */
export function closeEpoch(
  progress: Progress,
  learningRate: number,
  validation: PerNetwork<number> | null,
): void {
  const { history, batches, seconds } = progress;
  const [first] = batches;
  const mean = (of: (batch: PerNetwork<Losses>) => number): number =>
    rounded(batches.reduce((sum, batch) => sum + of(batch), 0) / batches.length);
  history.push({
    epoch: history.length + 1,
    loss: mean(({ source }) => source.loss),
    nll: {
      source: mean(({ source }) => source.nll),
      subnetwork: first.subnetwork && mean((b) => b.subnetwork!.nll),
    },
    kl: first.source.kl === null ? null : mean(({ source }) => source.kl!),
    learningRate: rounded(learningRate),
    seconds: rounded(seconds),
    validation,
    batchLosses: batches.map(({ source }) => rounded(source.loss)),
  });
  Object.assign(progress, { batches: [], seconds: 0 });
}

/** Moves what the idea has logged into the last epoch of the history, as means. */
export function closeLog(progress: Progress): void {
  const means = Object.entries(progress.logged ?? {}).map((
    [name, [sum, count]],
  ) => [name, rounded(sum / count)]);
  if (means.length > 0) progress.history.at(-1)!.logged = Object.fromEntries(means);
  delete progress.logged;
}

/**
 * The likelihood loss per decision of guessing each symbol by its frequency, blind to the text and the tree.
 * A ranker adds `verdicts` decisions to each example, and each is guessed by a coin.
 */
export function guessingLoss(examples: readonly LabelledExample[], verdicts = 0): number {
  const symbols = examples.flatMap(({ target }) => taughtSymbols(target));
  const counts = [...Map.groupBy(symbols, (symbol) => symbol).values()].map(({ length }) => length);
  const loss = counts.reduce((sum, count) => sum - count * Math.log(count / symbols.length), 0);
  const coins = verdicts * examples.length;
  return (loss + coins * Math.LN2) / (symbols.length + coins);
}

/** Shorter runs are too short to judge. */
const LEAST_BATCHES = 200;

/** Whether, in the last epoch, a network's likelihood loss was not even 10% below that of guessing. */
export function neverLearned(
  history: readonly EpochRecord[],
  examples: readonly LabelledExample[],
  verdicts = 0,
): boolean {
  const { nll, batchLosses } = history.at(-1)!;
  if (history.length * batchLosses.length < LEAST_BATCHES) return false;
  return Math.max(nll.source, nll.subnetwork ?? 0) > 0.9 * guessingLoss(examples, verdicts);
}
