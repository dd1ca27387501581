/** What an idea can do, and what it is shown. docs/ideas.md is the guide. */
import type * as tf from "@tensorflow/tfjs";
import type { Config } from "../config/config.ts";
import type { Problem } from "../data/problem.ts";
import type { Expression } from "../expression/tree.ts";
import type { IdeaWeight } from "../model/model.ts";
import type { OptionSchemas } from "../model/part.ts";
import type { Random } from "../support/random.ts";
import type { PerNetwork } from "./networks.ts";
import type { Losses } from "./step.ts";
import type { NetworkName } from "./variants.ts";

type Awaitable<T> = T | Promise<T>;

export type NamedTensors = ReadonlyMap<string, tf.Tensor> | Record<string, tf.Tensor>;

export interface EpochContext<State, Options = object> {
  readonly config: Config;
  /** The values of the idea's options. */
  readonly options: Options;
  /** From 1. */
  readonly epoch: number;
  /** The idea's own, to change as it likes. It is saved in the checkpoint, as JSON. */
  readonly state: State;
  /** The idea's own too, and also in the checkpoint. `set` keeps a copy, and frees the tensor that it replaces. */
  readonly tensors: Map<string, tf.Tensor>;
  /** θ, by name. */
  readonly weights: ReadonlyMap<string, tf.Tensor>;
  /** Those of `weights` that are not frozen. */
  trainable(): ReadonlyMap<string, tf.Tensor>;
  /** The epoch's mean of the values goes into the history. */
  log(name: string, value: number | tf.Tensor): void;
  /** A stream that follows from the seed, the epoch, the step and `parts`, so it is the same after resuming. */
  random(...parts: (number | string)[]): Random;
  /** The numbers that an expression may use though its problem lacks them. */
  readonly constants: readonly number[];
  /** Whether the decoder has the symbols for this expression. */
  canWrite(problem: Problem, expression: Expression): boolean;
  /** The source network's `top` likeliest expressions for each problem, best first. */
  search(problems: readonly Problem[], top?: number): Promise<Expression[][]>;
}

/** A step is one batch, on which each network takes its turn. */
export interface StepContext<State, Options = object> extends EpochContext<State, Options> {
  /** Counts the run's batches, from 0. */
  readonly step: number;
  readonly problems: readonly Problem[];
}

export interface TurnContext<State, Options = object> extends StepContext<State, Options> {
  /** The network that is learning. */
  readonly network: NetworkName;
}

/** With a micro-batch size, `problems` and all below are those of one part of the batch. */
export interface LossContext<State, Options = object> extends TurnContext<State, Options> {
  /** The learner's log-probabilities along the gold expressions: [decisions, symbols] */
  readonly logP: tf.Tensor2D;
  /** The peer's, with no gradient. Null where α is 0. */
  readonly logPeer: tf.Tensor2D | null;
  /** 1 for each symbol that a decision can choose, and 0 where `logP` is about -1e9: [decisions, symbols] */
  readonly legal: tf.Tensor2D;
  /** −log p of each decision's right symbols, under these log-probabilities: [decisions] */
  nll(logP: tf.Tensor): tf.Tensor1D;
  /** The mean of a value for each decision, weighted as the likelihood is, and exact under any micro-batch size. */
  mean(values: tf.Tensor): tf.Scalar;
  /**
   * `logP` from another pass, with fresh dropout unless `dropout` is false. With `weights` it is a pass of the source
   * network with those in place of its own, and has no gradient.
   */
  forward(options?: { weights?: NamedTensors; dropout?: boolean }): tf.Tensor2D;
  /** `logP` of the stored run that this option names, in the learner's symbols. It has no dropout and no gradient. */
  logPOf(option: string): tf.Tensor2D;
  /** The encoder's state at each token of each problem, end to end: [tokens, hiddenSize] */
  readonly states: tf.Tensor2D;
  /** Each problem's rows of `states`. */
  readonly spans: readonly { readonly start: number; readonly count: number }[];
  /** Each problem as one vector: [problems, hiddenSize] */
  readonly roots: tf.Tensor2D;
  /** One of the idea's own weights. */
  weight(name: string): tf.Tensor;
  /** The learner's log-probability of each whole expression, for the problem at that index: [expressions] */
  logProbability(expressions: readonly { problem: number; expression: Expression }[]): tf.Tensor1D;
}

/**
 * Your own change to the method. It has a name and at least one hook. The tensors that a hook makes are freed
 * after it.
 *
 * ```ts
 * const oneWay: Idea = {
 *   name: "one-way-kl",
 *   consistency: (logP, logPeer) => logPeer.exp().mul(logPeer.sub(logP)).sum(1),
 * };
 * ```
 */
export interface Idea<State extends object = Record<string, unknown>, Options = object> {
  /** What tables call it. A hash of its code tells one version from another. */
  readonly name: string;
  /** Settings of its own. Users give them as `idea.NAME`, and they are part of a run's name. */
  readonly options?: OptionSchemas<Options>;
  /** The reason why it makes no sense with these settings, or false. */
  refuses?(config: Config, options: Options): string | false;
  /** What `state` starts as. */
  readonly state?: State;
  /** Weights of its own, which learn at the decoder's rate and are never pruned. */
  weights?(config: Config, options: Options): Record<string, IdeaWeight>;
  /**
   * The problems to train on, given the training split. It must give the same each time that the run starts.
   * The vocabulary and the constants still come from the split itself.
   */
  trainingProblems?(
    problems: readonly Problem[],
    config: Config,
    options: Options,
  ): Awaitable<readonly Problem[]>;

  beforeEpoch?(context: EpochContext<State, Options>): Awaitable<void>;
  afterEpoch?(
    context: EpochContext<State, Options> & { validation: PerNetwork<number> | null },
  ): Awaitable<void>;
  /** Weights to score in place of the source's, after each epoch. The finished run keeps them. It must change nothing. */
  scoredWeights?(context: EpochContext<State, Options>): Awaitable<NamedTensors>;
  /** The problems for this step in place of its own, each with the weight of its loss if that is not 1. */
  batch?(context: StepContext<State, Options>): Awaitable<readonly (Problem & { weight?: number })[]>;
  beforeStep?(context: StepContext<State, Options>): Awaitable<void>;
  afterStep?(context: StepContext<State, Options> & { losses: PerNetwork<Losses> }): Awaitable<void>;
  beforeLoss?(context: TurnContext<State, Options>): Awaitable<void>;
  /** A term to add to the loss, as a mean over `problems`. It is differentiated, so it cannot await. */
  loss?(context: LossContext<State, Options>): tf.Tensor | null;
  /** The weights have not yet moved. To change a gradient, set it in the map. */
  afterLoss?(
    context: TurnContext<State, Options> & { losses: Losses; gradients: Map<string, tf.Tensor> },
  ): Awaitable<void>;

  /** The whole mask, from the weights that may be pruned. Zero drops an entry, and a weight left out is kept. */
  mask?(
    context: EpochContext<State, Options> & { prunable: ReadonlyMap<string, tf.Tensor> },
  ): Awaitable<NamedTensors>;
  /** A score for each entry of a weight matrix. The lowest are pruned. By default, the magnitude. */
  importance?(weight: tf.Tensor, name: string): tf.Tensor;
  /**
   * Each decision's loss for disagreeing with the peer, from [decisions, symbols] log-probabilities. The tree
   * decoder makes one decision for each node. Symbols that a problem lacks have about -1e9 in both.
   * By default, the symmetric KL divergence.
   */
  consistency?(logP: tf.Tensor2D, logPeer: tf.Tensor2D): tf.Tensor1D;
}
