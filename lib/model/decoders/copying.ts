/**
 * Ape's decoder (Zhao et al. 2020): two recurrent layers with attention, fed their own last attentional state.
 * It writes postfix, and either generates a symbol or copies an operand.
 */
import * as tf from "@tensorflow/tfjs";
import { beside, collect, type Row } from "../../tensor/ops/rows.ts";
import { Attention, attentionLayout } from "../layers/attention.ts";
import { gruCell, gruLayout } from "../layers/gru_cell.ts";
import { TYPICAL } from "../part.ts";
import { dropoutOf } from "../pass.ts";
import { dense, denseLayout, normal } from "../weights.ts";
import type { Decoder } from "./decoder.ts";
import { END, POSTFIX } from "./notations.ts";
import { Pointer, pointerLayout } from "./operands.ts";
import { type Step, stepwise } from "./stepwise.ts";

/** The last symbol's vector y, the last attentional state o, and the two layers' states. */
type State = Record<"y" | "o" | "s1" | "s2", Row>;

const GENERATED = POSTFIX.firstOperand;

export const COPYING: Decoder = {
  name: "copying",
  cost: ({ hiddenSize: d }) => (TYPICAL.tokens + 19 * (TYPICAL.nodes + 1)) * d ** 2,
  symbols: POSTFIX,
  layout(shape) {
    const d = shape.hiddenSize;
    return {
      "decoder.symbol": normal([GENERATED, d]),
      ...gruLayout("decoder.layer1", 2 * d, d),
      ...gruLayout("decoder.layer2", d, d),
      ...attentionLayout("decoder.attention", d, d),
      ...denseLayout("decoder.attentional", 2 * d, d),
      ...denseLayout("decoder.generate", d, GENERATED),
      ...pointerLayout(shape, d),
    };
  },
  start(shape, pass, { states, roots }) {
    const { w } = pass, D = dropoutOf(pass, "decoder");
    const attention = new Attention(w, "decoder.attention", states, pass.batch.spans);
    const pointer = new Pointer(shape, pass, states);
    const symbols = w("decoder.symbol").clone() as tf.Tensor2D;
    const zero: tf.Tensor2D = tf.zeros([1, shape.hiddenSize]);

    return stepwise<State, Step & Record<"s1" | "s2", tf.Tensor2D>>({
      notation: POSTFIX,
      pointer,
      memory: [attention, roots, symbols, zero],
      first(problem) {
        const root = { table: roots, index: problem };
        return { y: { table: symbols, index: END }, o: { table: zero, index: 0 }, s1: root, s2: root };
      },
      score(places) {
        const last = (name: keyof State): tf.Tensor2D => collect(places.map(({ state }) => state[name]));
        const s1 = gruCell(w, "decoder.layer1", D("input", beside(last("y"), last("o")), places), last("s1"));
        const s2 = gruCell(w, "decoder.layer2", D("layer", s1, places), last("s2"));
        // o = tanh(W [s₂ ; c] + b), and one softmax covers what is generated and what is copied.
        const { c, focus } = attention.attend(s2, places);
        const o = tf.tanh(dense(w, "decoder.attentional", beside(s2, c)));
        const z = D("prediction", o, places);
        return {
          scores: beside(dense(w, "decoder.generate", z), pointer.scores(z, places)),
          summary: o,
          focus,
          s1,
          s2,
        };
      },
      advance: ({ summary, s1, s2 }, choices) =>
        choices.map(({ problem, row: index, symbol }) => ({
          y: symbol < GENERATED
            ? { table: symbols, index: symbol }
            : pointer.vector(problem, symbol - GENERATED),
          o: { table: summary, index },
          s1: { table: s1, index },
          s2: { table: s2, index },
        })),
    });
  },
};
