/** A recurrent decoder with attention, as in MATH-EN (Wang et al. 2018). Each row is one decision, of any problem. */
import * as tf from "@tensorflow/tfjs";
import { additiveScores, attend } from "../../../tensor/ops/additive.ts";
import { gru } from "../../../tensor/ops/gru.ts";
import { linear } from "../../../tensor/ops/linear.ts";
import { beside, gather } from "../../../tensor/ops/rows.ts";
import { IMPOSSIBLE, type Span } from "../../../tensor/spans.ts";
import type { Site } from "../../batch.ts";
import type { Encoding } from "../../encoders/encoder.ts";
import { type Dropout, dropoutOf, type Pass } from "../../pass.ts";
import { dense, denseLayout, type Layout, normal, uniform } from "../../weights.ts";
import type { DecoderShape } from "../decoder.ts";
import { gruCell, gruLayout } from "../gru_cell.ts";
import { POSITIONS, symbolCount } from "./postfix.ts";

type Matrix = tf.Tensor2D;

const LAYERS = ["decoder.layer0", "decoder.layer1"];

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
    "decoder.attention.query.weight": uniform([d, d], 2 * d),
    ...denseLayout("decoder.attention.key", d, d, 2 * d),
    "decoder.attention.v": uniform([d, 1]),
    ...denseLayout("decoder.combine", 2 * d, d),
    "decoder.output.weight": { ...uniform([d, symbols]), tail },
    "decoder.output.bias": { ...uniform([symbols], d), tail },
  };
}

export class SequenceEquations {
  /** How many symbols each problem has. */
  readonly symbolCounts: readonly number[];
  readonly #D: Dropout;
  readonly #keys: Matrix; // [tokens, d]

  constructor({ constants }: DecoderShape, private readonly pass: Pass, private readonly encoding: Encoding) {
    const { examples } = pass.batch;
    this.symbolCounts = examples.map(({ quantityRows }) =>
      symbolCount(constants.length, quantityRows.length)
    );
    this.#D = dropoutOf(pass, "decoder");
    this.#keys = dense(pass.w, "decoder.attention.key", encoding.states);
  }

  /** The tensors that every step reads. */
  get memory(): Matrix[] {
    return [this.encoding.states, this.encoding.roots, this.#keys];
  }

  /** s = GRU₂(D GRU₁(D [E(y) ; root])) along whole sequences, whose decisions `spans` marks out. */
  statesAlong(decisions: readonly Decision[], spans: readonly Span[]): Matrix {
    const { w } = this.pass;
    let x = this.#inputs(decisions);
    for (const name of LAYERS) {
      const inputs = dense(w, `${name}.input`, this.#D(name, x, decisions)); // [decisions, 3d]
      x = gru(inputs, w(`${name}.state.weight`), w(`${name}.state.bias`), spans, false);
    }
    return x;
  }

  /** The same for one more decision of each sequence, without dropout: each layer's state, from its last or none. */
  statesAfter(decisions: readonly Decision[], before: readonly Matrix[]): Matrix[] {
    const zeros: Matrix = tf.zeros([decisions.length, this.#keys.shape[1]]);
    const states: Matrix[] = [];
    LAYERS.forEach((name, layer) => {
      const x = states.at(-1) ?? this.#inputs(decisions);
      states.push(gruCell(this.pass.w, name, x, before[layer] ?? zeros));
    });
    return states;
  }

  /** a = softmaxᵢ vᵀ tanh(W_a [s ; hᵢ] + b_a), o = tanh(W_o D [s ; Σ aᵢ hᵢ] + b_o). `focus` is a before the softmax. */
  attend(s: Matrix, decisions: readonly Site[]): { o: Matrix; focus: Matrix } {
    const { w, batch } = this.pass;
    const spans = decisions.map(({ problem }) => batch.spans[problem]);
    const query = linear(s, w("decoder.attention.query.weight"));
    const focus = additiveScores(query, this.#keys, w("decoder.attention.v"), spans); // [decisions, tokens]
    const c = attend(focus, this.encoding.states, spans);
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
