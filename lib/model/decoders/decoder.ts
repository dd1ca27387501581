/**
 * What a decoder must give. It writes an expression as a series of decisions, each of which picks one symbol.
 * What a symbol stands for is the decoder's own affair, but its number must not depend on the batch.
 */
import type * as tf from "@tensorflow/tfjs";
import type { Problem, Statement } from "../../data/problem.ts";
import type { Expression } from "../../expression/tree.ts";
import type { Batch } from "../batch.ts";
import type { Encoding } from "../encoders/encoder.ts";
import type { LabelledExample, Target } from "../example.ts";
import type { Outputs } from "../outputs.ts";
import type { Shape, UpperPart } from "../part.ts";
import type { Pass } from "../pass.ts";
import type { Layout } from "../weights.ts";
import type { BeamOptions, Decoded } from "./beam.ts";

export type DecoderShape = Pick<Shape, "hiddenSize" | "operatorSize" | "constants">;

/** A whole expression for the batch's `problem`-th problem, as the symbol of each decision. */
export interface Path {
  readonly problem: number;
  readonly symbols: readonly number[];
}

/** How expressions and symbols stand for each other. */
export interface Symbols {
  /** The right symbols of each decision, or null if this decoder cannot write the problem's expression. */
  target(problem: Problem, constants: readonly number[]): Target | null;
  expression(symbols: readonly number[], statement: Statement, constants: readonly number[]): Expression;
  /** How each decision reads, given how the constants and then the quantities do. */
  labels(symbols: readonly number[], operands: readonly string[]): string[];
}

export interface Decoder<Options = object, Features = unknown, Data = unknown>
  extends UpperPart<Options, Features, Data> {
  readonly symbols: Symbols;
  /** Whether it learns from a tree model that is trained first, through each example's `taught`. */
  readonly needsTeacher?: boolean;
  /** The constants that it needs whatever the data. */
  readonly ownConstants?: readonly number[];
  layout(shape: Shape<Options, Data>): Layout;
  start(shape: Shape<Options, Data>, pass: Pass, encoding: Encoding): Decoding;
}

/** A decoder at work on one encoded batch. */
export interface Decoding {
  /** The tensors that its methods read. */
  readonly memory: readonly tf.Tensor[];
  /** Teacher-forced scores, path by path: [decisions, symbols], and `IMPOSSIBLE` where a problem lacks the symbol. */
  scores(paths: readonly Path[]): tf.Tensor2D;
  /** What it trains on, if that is more than one head of `scores` along the gold paths. That head comes first. */
  outputs?(batch: Batch<LabelledExample>): Outputs;
  /** Its state once it has written each path, which a ranker reads: [paths, d] */
  lastStates(paths: readonly Path[]): tf.Tensor2D;
  /** Attention's scores at each decision of one path: [decisions, tokens]. Not every decoder attends. */
  attention?(path: Path): tf.Tensor2D | undefined;
  /** Each problem's likeliest well-formed expressions, best first: always at least one. */
  search(options: BeamOptions): Promise<Decoded[][]>;
}
