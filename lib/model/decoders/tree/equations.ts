/**
 * The goal-driven tree decoder: equations 1 to 5 of the paper, as docs/method.md spells them out.
 * Each method takes one row for each of any number of tree nodes, from any problems of the batch.
 * `teacher_forcing.ts` and `hypotheses.ts` decide which nodes go together.
 */
import type * as tf from "@tensorflow/tfjs";
import { OPERATORS } from "../../../expression/tree.ts";
import { additiveScores, attend } from "../../../tensor/ops/additive.ts";
import { linear } from "../../../tensor/ops/linear.ts";
import { beside, gather, type Row } from "../../../tensor/ops/rows.ts";
import type { Span } from "../../../tensor/spans.ts";
import { type Site, sitesOf } from "../../batch.ts";
import type { Encoding } from "../../encoders/encoder.ts";
import { type Dropout, dropoutOf, type Pass } from "../../pass.ts";
import {
  dense,
  denseLayout,
  gate,
  gateLayout,
  type Layout,
  normal,
  uniform,
  type Weights,
} from "../../weights.ts";
import type { DecoderShape } from "../decoder.ts";
import { constantLayout, operandsOf } from "../operands.ts";

type Matrix = tf.Tensor2D;

/** A tree node whose symbol is known. */
export interface Chosen extends Site {
  readonly symbol: number;
}

export function treeLayout(shape: DecoderShape): Layout {
  const { hiddenSize: d, operatorSize: o } = shape;
  return {
    "decoder.operator": normal([OPERATORS.length, o]),
    ...constantLayout(shape),
    ...gateLayout("decoder.goalLeft", d, d),
    ...gateLayout("decoder.goalRight", 2 * d, d),
    // W_a and W_s are each kept as two matrices, so that the key's part is computed once for a problem.
    "decoder.attention.query.weight": uniform([d, d], 2 * d),
    ...denseLayout("decoder.attention.key", d, d, 2 * d),
    "decoder.attention.v": uniform([d, 1]),
    ...denseLayout("decoder.operators", 2 * d, OPERATORS.length),
    "decoder.operands.query.weight": uniform([2 * d, d], 3 * d),
    ...denseLayout("decoder.operands.key", d, d, 3 * d),
    "decoder.operands.v": uniform([d, 1]),
    ...gateLayout("decoder.childLeft", 2 * d + o, d),
    ...gateLayout("decoder.childRight", 2 * d + o, d),
    ...gateLayout("decoder.merge", o + 2 * d, d),
  };
}

export class TreeEquations {
  readonly roots: Matrix; // [problems, d]
  /** Each problem's rows of u: the constants, then its quantities. */
  readonly operandSpans: readonly Span[];
  readonly #tokenSpans: readonly Span[];
  readonly #w: Weights;
  readonly #D: Dropout;
  readonly #h: Matrix; // [tokens, d]
  readonly #hKeys: Matrix;
  readonly #u: Matrix; // [operands, d]
  readonly #uKeys: Matrix;

  constructor(shape: DecoderShape, pass: Pass, { states: h, roots }: Encoding) {
    const { w, batch } = pass;
    const operands = operandsOf(shape, pass, h);
    this.roots = roots;
    this.operandSpans = operands.spans;
    this.#tokenSpans = batch.spans;
    this.#w = w;
    this.#D = dropoutOf(pass, "decoder");
    this.#h = h;
    this.#u = operands.vectors;
    this.#uKeys = dense(w, "decoder.operands.key", this.#D("operand", this.#u, sitesOf(this.operandSpans)));
    this.#hKeys = dense(w, "decoder.attention.key", h);
  }

  /** The tensors that every step reads. */
  get memory(): Matrix[] {
    return [this.roots, this.#h, this.#hKeys, this.#u, this.#uKeys];
  }

  /** q = gate_L(D g), for a root or a left child. */
  leftGoal(g: Matrix, nodes: readonly Site[]): Matrix {
    return gate(this.#w, "decoder.goalLeft", this.#D("left goal", g, nodes));
  }

  /** q = gate_R(D [t_left ; g]), for a right child whose left sibling is finished. */
  rightGoal(tLeft: Matrix, g: Matrix, nodes: readonly Site[]): Matrix {
    return gate(this.#w, "decoder.goalRight", this.#D("right goal", beside(tLeft, g), nodes));
  }

  /** (1) a = softmaxᵢ v_aᵀ tanh(W_a [D q ; hᵢ] + b_a), c = Σ aᵢ hᵢ. `focus` is a before the softmax. */
  attend(q: Matrix, nodes: readonly Site[]): { c: Matrix; focus: Matrix } {
    const w = this.#w;
    const spans = nodes.map(({ problem }) => this.#tokenSpans[problem]);
    const query = linear(this.#D("attention", q, nodes), w("decoder.attention.query.weight"));
    const focus = additiveScores(query, this.#hKeys, w("decoder.attention.v"), spans); // [nodes, tokens]
    return { c: attend(focus, this.#h, spans), focus };
  }

  /** (2) [s_op ; s_k] with z = D [q ; c], s_op = W_op z + b_op, s_k = v_sᵀ tanh(W_s [z ; D u_k] + b_s). */
  scores(q: Matrix, c: Matrix, nodes: readonly Site[]): Matrix {
    const w = this.#w;
    const spans = nodes.map(({ problem }) => this.operandSpans[problem]);
    const z = this.#D("prediction", beside(q, c), nodes);
    const query = linear(z, w("decoder.operands.query.weight"));
    const operands = additiveScores(query, this.#uKeys, w("decoder.operands.v"), spans);
    return beside(dense(w, "decoder.operators", z), operands); // [nodes, symbols]
  }

  /** (3, 4) g_left = gate_l(x) and g_right = gate_r(x), with x = D [q ; c ; E(op)]. */
  children(q: Matrix, c: Matrix, operators: readonly Chosen[]): [Matrix, Matrix] {
    const x = this.#D("children", beside(q, c, this.#E(operators)), operators);
    return [gate(this.#w, "decoder.childLeft", x), gate(this.#w, "decoder.childRight", x)];
  }

  /** t = u_k, for a leaf. */
  leaf({ problem, symbol }: Chosen): Row {
    return { table: this.#u, index: this.operandSpans[problem].start + symbol - OPERATORS.length };
  }

  /** (5) t = gate_m(D [E(op) ; t_left ; t_right]), for an operator. */
  merge(tLeft: Matrix, tRight: Matrix, operators: readonly Chosen[]): Matrix {
    return gate(
      this.#w,
      "decoder.merge",
      this.#D("merge", beside(this.#E(operators), tLeft, tRight), operators),
    );
  }

  #E(operators: readonly Chosen[]): Matrix {
    return gather(this.#w("decoder.operator"), operators.map(({ symbol }) => symbol));
  }
}
