/** A recurrent decoder with attention, as in MATH-EN (Wang et al. 2018). Each row is one decision, of any problem. */
import * as tf from "@tensorflow/tfjs";
import { beside, gather } from "../../../tensor/ops/rows.ts";
import { IMPOSSIBLE, type Span } from "../../../tensor/spans.ts";
import type { Site } from "../../batch.ts";
import type { Encoding } from "../../encoders/encoder.ts";
import { type Dropout, dropoutOf, type Pass } from "../../pass.ts";
import { dense, denseLayout, type Layout, normal, uniform } from "../../weights.ts";
import type { DecoderShape } from "../decoder.ts";
import { Attention, attentionLayout } from "../../layers/attention.ts";
import { recurrent } from "../../layers/bidirectional.ts";
import { gruCell, gruLayout } from "../../layers/gru_cell.ts";
import { POSTFIX } from "../notations.ts";

type Matrix = tf.Tensor2D;

const LAYERS = ["decoder.layer0", "decoder.layer1"];

/** Later quantities have no symbol. */
export const POSITIONS = 32;

/** How many symbols there are for a problem with this many constants and quantities. */
function symbolCount(constants: number, quantities: number): number {
  return POSTFIX.firstOperand + constants + Math.min(quantities, POSITIONS);
}

/** A decision, with the symbol that came before it. */
export interface Decision extends Site {
  readonly previous: number;
}

export function sequenceLayout({ hiddenSize: d, operatorSize: o, constants }: DecoderShape): Layout {
  const symbols = symbolCount(constants.length, POSITIONS);
  // A new constant's symbol comes before the positions'.
  const tail = POSITIONS;
  return {
    "decoder.symbol": { ...normal([symbols, o]), tail },
    ...gruLayout(LAYERS[0], o + d, d),
    ...gruLayout(LAYERS[1], d, d),
    ...attentionLayout("decoder.attention", d, d),
    ...denseLayout("decoder.combine", 2 * d, d),
    "decoder.output.weight": { ...uniform([d, symbols]), tail },
    "decoder.output.bias": { ...uniform([symbols], d), tail },
  };
}

export class SequenceEquations {
  /** How many symbols each problem has. */
  readonly symbolCounts: readonly number[];
  readonly #D: Dropout;
  readonly #attention: Attention;

  constructor({ constants }: DecoderShape, private readonly pass: Pass, private readonly encoding: Encoding) {
    const { examples } = pass.batch;
    this.symbolCounts = examples.map(({ quantityRows }) =>
      symbolCount(constants.length, quantityRows.length)
    );
    this.#D = dropoutOf(pass, "decoder");
    this.#attention = new Attention(pass.w, "decoder.attention", encoding.states, pass.batch.spans);
  }

  /** The tensors that every step reads. */
  get memory(): Matrix[] {
    return [this.encoding.states, this.encoding.roots, this.#attention.keys];
  }

  /** s = GRU₂(D GRU₁(D [E(y) ; root])) along whole sequences, whose decisions `spans` marks out. */
  statesAlong(decisions: readonly Decision[], spans: readonly Span[]): Matrix {
    const { w } = this.pass;
    let x = this.#inputs(decisions);
    for (const name of LAYERS) x = recurrent(w, name, this.#D(name, x, decisions), spans);
    return x;
  }

  /** The same for one more decision of each sequence, without dropout: each layer's state, from its last or none. */
  statesAfter(decisions: readonly Decision[], before: readonly Matrix[]): Matrix[] {
    const zeros: Matrix = tf.zeros([decisions.length, this.encoding.roots.shape[1]]);
    const states: Matrix[] = [];
    LAYERS.forEach((name, layer) => {
      const x = states.at(-1) ?? this.#inputs(decisions);
      states.push(gruCell(this.pass.w, name, x, before[layer] ?? zeros));
    });
    return states;
  }

  /** a = softmaxᵢ vᵀ tanh(W_a [s ; hᵢ] + b_a), o = tanh(W_o D [s ; Σ aᵢ hᵢ] + b_o). `focus` is a before the softmax. */
  attend(s: Matrix, decisions: readonly Site[]): { o: Matrix; focus: Matrix } {
    const { w } = this.pass;
    const { c, focus } = this.#attention.attend(s, decisions);
    return { o: tf.tanh(dense(w, "decoder.combine", this.#D("combine", beside(s, c), decisions))), focus };
  }

  /** W o + b, but impossible for the positions that a problem lacks: [decisions, symbols] */
  scores(o: Matrix, decisions: readonly Site[]): Matrix {
    const scores = dense(this.pass.w, "decoder.output", o);
    const width = scores.shape[1];
    const lacking = new Float32Array(scores.size);
    decisions.forEach(({ problem }, row) => {
      lacking.fill(IMPOSSIBLE, row * width + this.symbolCounts[problem], (row + 1) * width);
    });
    return scores.add(tf.tensor2d(lacking, scores.shape));
  }

  #inputs(decisions: readonly Decision[]): Matrix {
    const symbols = gather(this.pass.w("decoder.symbol"), decisions.map(({ previous }) => previous));
    return beside(symbols, gather(this.encoding.roots, decisions.map(({ problem }) => problem)));
  }
}
