/** What an idea can do, and what it is shown. docs/ideas.md is the guide. */
import type * as tf from "@tensorflow/tfjs";
import type { Config } from "../config/config.ts";
import type { Problem } from "../data/problem.ts";
import type { Expression } from "../expression/tree.ts";
import type { IdeaWeight } from "../model/model.ts";
import type { Random } from "../support/random.ts";
import type { PerNetwork } from "./networks.ts";
import type { Losses } from "./step.ts";
import type { NetworkName } from "./variants.ts";

type Awaitable<T> = T | Promise<T>;

export interface EpochContext<State> {
  readonly config: Config;
  /** From 1. */
  readonly epoch: number;
  /** The idea's own, to change as it likes. It is saved in the checkpoint, as JSON. */
  readonly state: State;
  /** θ, by name. */
  readonly weights: ReadonlyMap<string, tf.Tensor>;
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
export interface StepContext<State> extends EpochContext<State> {
  /** Counts the run's batches, from 0. */
  readonly step: number;
  readonly problems: readonly Problem[];
}

export interface TurnContext<State> extends StepContext<State> {
  /** The network that is learning. */
  readonly network: NetworkName;
}

/** With a micro-batch size, `problems` and all below are those of one part of the batch. */
export interface LossContext<State> extends TurnContext<State> {
  /** The learner's log-probabilities along the gold expressions: [decisions, symbols] */
  readonly logP: tf.Tensor2D;
  /** The peer's, with no gradient. Null where α is 0. */
  readonly logPeer: tf.Tensor2D | null;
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
export interface Idea<State extends object = Record<string, unknown>> {
  /** What tables call it. A hash of its code tells one version from another. */
  readonly name: string;
  /** What `state` starts as. */
  readonly state?: State;
  /** Weights of its own, which learn at the decoder's rate and are never pruned. */
  weights?(config: Config): Record<string, IdeaWeight>;
  /** The problems to train on, given the training split. It must give the same each time that the run starts. */
  trainingProblems?(problems: readonly Problem[], config: Config): Awaitable<readonly Problem[]>;

  beforeEpoch?(context: EpochContext<State>): Awaitable<void>;
  afterEpoch?(context: EpochContext<State> & { validation: PerNetwork<number> | null }): Awaitable<void>;
  /** The problems for this step in place of its own, each with the weight of its loss if that is not 1. */
  batch?(context: StepContext<State>): Awaitable<readonly (Problem & { weight?: number })[]>;
  beforeStep?(context: StepContext<State>): Awaitable<void>;
  afterStep?(context: StepContext<State> & { losses: PerNetwork<Losses> }): Awaitable<void>;
  beforeLoss?(context: TurnContext<State>): Awaitable<void>;
  /** A term to add to the loss, as a mean over `problems`. It is differentiated, so it cannot await. */
  loss?(context: LossContext<State>): tf.Tensor | null;
  /** The weights have not yet moved. To change a gradient, set it in the map. */
  afterLoss?(
    context: TurnContext<State> & { losses: Losses; gradients: Map<string, tf.Tensor> },
  ): Awaitable<void>;

  /** The whole mask, from the weights that may be pruned. Zero drops an entry, and a weight left out is kept. */
  mask?(
    context: EpochContext<State> & { prunable: ReadonlyMap<string, tf.Tensor> },
  ): Awaitable<ReadonlyMap<string, tf.Tensor> | Record<string, tf.Tensor>>;
  /** A score for each entry of a weight matrix. The lowest are pruned. By default, the magnitude. */
  importance?(weight: tf.Tensor, name: string): tf.Tensor;
  /**
   * Each decision's loss for disagreeing with the peer, from [decisions, symbols] log-probabilities. The tree
   * decoder makes one decision for each node. Symbols that a problem lacks have about -1e9 in both.
   * By default, the symmetric KL divergence.
   */
  consistency?(logP: tf.Tensor2D, logPeer: tf.Tensor2D): tf.Tensor1D;
}
