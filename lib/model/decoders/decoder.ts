/**
 * What a decoder must give. It writes an expression as a series of decisions, each of which picks one symbol.
 * What a symbol stands for is the decoder's own affair, but its number must not depend on the batch.
 */
import type * as tf from "@tensorflow/tfjs";
import type { Problem, Statement } from "../../data/problem.ts";
import type { Expression } from "../../expression/tree.ts";
import type { Encoding } from "../encoders/encoder.ts";
import type { Target } from "../example.ts";
import type { Pass } from "../pass.ts";
import type { Layout } from "../weights.ts";
import type { BeamOptions, Decoded } from "./beam.ts";

export interface DecoderShape {
  /** d, the width of the encoder's output and of the decoder. */
  readonly hiddenSize: number;
  readonly operatorSize: number;
  /** The numbers that an expression may use though its problem lacks them. */
  readonly constants: readonly number[];
}

/** A whole expression for the batch's `problem`-th problem, as the symbol of each decision. */
export interface Path {
  readonly problem: number;
  readonly symbols: readonly number[];
}

export interface Decoder {
  /** The constants that it needs whatever the data. */
  readonly ownConstants: readonly number[];
  layout(shape: DecoderShape): Layout;
  /** The right symbols of each decision, or null if this decoder cannot write the problem's expression. */
  target(problem: Problem, constants: readonly number[]): Target | null;
  expression(symbols: readonly number[], statement: Statement, constants: readonly number[]): Expression;
  /** How each decision reads, given how the constants and then the quantities do. */
  labels(symbols: readonly number[], operands: readonly string[]): string[];
  start(shape: DecoderShape, pass: Pass, encoding: Encoding): Decoding;
}

/** A decoder at work on one encoded batch. */
export interface Decoding {
  /** The tensors that its methods read. */
  readonly memory: readonly tf.Tensor[];
  /** Teacher-forced scores, path by path: [decisions, symbols], and `IMPOSSIBLE` where a problem lacks the symbol. */
  scores(paths: readonly Path[]): tf.Tensor2D;
  /** Its state once it has written each path, which a ranker reads: [paths, d] */
  lastStates(paths: readonly Path[]): tf.Tensor2D;
  /** Attention's scores at each decision of one path: [decisions, tokens]. Not every decoder attends. */
  attention?(path: Path): tf.Tensor2D;
  /** Each problem's likeliest well-formed expressions, best first: always at least one. */
  search(options: BeamOptions): Promise<Decoded[][]>;
}
