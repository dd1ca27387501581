/**
 * The goal-driven tree decoder: equations 1 to 5 of the paper, as docs/method.md spells them out.
 * Each method takes one row for each of any number of tree nodes, from any problems of the batch.
 * `teacher_forcing.ts` and `hypotheses.ts` decide which nodes go together.
 */
import type * as tf from "@tensorflow/tfjs";
import { OPERATORS } from "../../../expression/tree.ts";
import { beside, gather, type Row } from "../../../tensor/ops/rows.ts";
import type { Span } from "../../../tensor/spans.ts";
import type { Site } from "../../batch.ts";
import type { Encoding } from "../../encoders/encoder.ts";
import { Attention, attentionLayout } from "../../layers/attention.ts";
import { type Dropout, dropoutOf, type Pass } from "../../pass.ts";
import { dense, denseLayout, gate, gateLayout, type Layout, normal, type Weights } from "../../weights.ts";
import type { DecoderShape } from "../decoder.ts";
import { Pointer, pointerLayout } from "../operands.ts";

type Matrix = tf.Tensor2D;

/** A tree node whose symbol is known. */
export interface Chosen extends Site {
  readonly symbol: number;
}

/** The weights of the goals, the attention and the scores. */
export function goalLayout(shape: DecoderShape): Layout {
  const d = shape.hiddenSize;
  return {
    ...gateLayout("decoder.goalLeft", d, d),
    ...gateLayout("decoder.goalRight", 2 * d, d),
    ...attentionLayout("decoder.attention", d, d),
    ...denseLayout("decoder.operators", 2 * d, OPERATORS.length),
    ...pointerLayout(shape, 2 * d),
  };
}

export function treeLayout(shape: DecoderShape): Layout {
  const { hiddenSize: d, operatorSize: o } = shape;
  return {
    "decoder.operator": normal([OPERATORS.length, o]),
    ...goalLayout(shape),
    ...gateLayout("decoder.childLeft", 2 * d + o, d),
    ...gateLayout("decoder.childRight", 2 * d + o, d),
    ...gateLayout("decoder.merge", o + 2 * d, d),
  };
}

export class TreeEquations {
  readonly roots: Matrix; // [problems, d]
  /** Each problem's rows of u: the constants, then its quantities. */
  readonly operandSpans: readonly Span[];
  readonly #w: Weights;
  readonly #D: Dropout;
  readonly #attention: Attention; // over h: [tokens, d]
  readonly pointer: Pointer; // over u: [operands, d]

  constructor(shape: DecoderShape, pass: Pass, { states: h, roots }: Encoding) {
    this.roots = roots;
    this.#w = pass.w;
    this.#D = dropoutOf(pass, "decoder");
    this.pointer = new Pointer(shape, pass, h);
    this.#attention = new Attention(pass.w, "decoder.attention", h, pass.batch.spans);
    this.operandSpans = this.pointer.spans;
  }

  /** The tensors that every step reads. */
  get memory(): Matrix[] {
    return [this.roots, ...[this.#attention, this.pointer].flatMap(({ values, keys }) => [values, keys])];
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
    return this.#attention.attend(this.#D("attention", q, nodes), nodes);
  }

  /** (2) [s_op ; s_k] with z = D [q ; c], s_op = W_op z + b_op, s_k = v_sᵀ tanh(W_s [z ; D u_k] + b_s). */
  scores(q: Matrix, c: Matrix, nodes: readonly Site[]): Matrix {
    const z = this.#D("prediction", beside(q, c), nodes);
    const operands = this.pointer.scores(z, nodes);
    return beside(dense(this.#w, "decoder.operators", z), operands); // [nodes, symbols]
  }

  /** (3, 4) g_left = gate_l(x) and g_right = gate_r(x), with x = D [q ; c ; E(op)]. */
  children(q: Matrix, c: Matrix, operators: readonly Chosen[]): [Matrix, Matrix] {
    const x = this.#D("children", beside(q, c, this.#E(operators)), operators);
    return [gate(this.#w, "decoder.childLeft", x), gate(this.#w, "decoder.childRight", x)];
  }

  /** t = u_k, for a leaf. */
  leaf({ problem, symbol }: Chosen): Row {
    return this.pointer.vector(problem, symbol - OPERATORS.length);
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
