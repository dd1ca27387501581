/** StackDecoder (Chiang and Chen 2019). It writes postfix, and keeps a vector for the meaning of each value on the stack. */
import * as tf from "@tensorflow/tfjs";
import { OPERATORS } from "../../expression/tree.ts";
import { beside, collect, gather, type Row } from "../../tensor/ops/rows.ts";
import { Attention, attentionLayout } from "../layers/attention.ts";
import { gruCell, gruLayout } from "../layers/gru_cell.ts";
import { TYPICAL } from "../part.ts";
import { dropoutOf } from "../pass.ts";
import { dense, denseLayout, reluLayout, uniform, type Weights } from "../weights.ts";
import type { Decoder } from "./decoder.ts";
import { POSTFIX } from "./notations.ts";
import { Pointer, pointerLayout } from "./operands.ts";
import { type Choice, stepwise } from "./stepwise.ts";

type Matrix = tf.Tensor2D;

interface State {
  readonly h: Row;
  /** Its top comes last, and is the vector that the last action produced. */
  readonly stack: readonly Row[];
}

/** The actions are to stop, each operator, and then to push an operand. */
const PUSH = POSTFIX.firstOperand;

/** tanh(U₂ ReLU(U₁ [a ; b])), for the top two of each stack. Each operator has its own columns of U₁ and U₂. */
function applied(w: Weights, operations: readonly Choice<State>[]): Matrix {
  const own = operations.map(({ symbol }, i) => i * OPERATORS.length + symbol - 1);
  const layer = (name: string, x: Matrix): Matrix =>
    gather(dense(w, name, x).reshape([own.length * OPERATORS.length, -1]), own);
  const [a, b] = [-2, -1].map((place) => collect(operations.map(({ state }) => state.stack.at(place)!)));
  return tf.tanh(layer("decoder.apply2", tf.relu(layer("decoder.apply1", beside(a, b)))));
}

export const STACK: Decoder = {
  name: "stack",
  prefers: { beamWidth: 1 }, // The published search is greedy.
  cost: ({ hiddenSize: d }) => (TYPICAL.tokens + 22 * (TYPICAL.nodes + 1)) * d ** 2,
  symbols: POSTFIX,
  layout(shape) {
    const d = shape.hiddenSize;
    return {
      ...gruLayout("decoder.cell", d, d),
      ...attentionLayout("decoder.attention", d, d),
      ...denseLayout("decoder.gates", 4 * d, 6),
      ...reluLayout("decoder.hidden", 4 * d, d),
      ...denseLayout("decoder.actions", d, PUSH + 1),
      ...pointerLayout(shape, 4 * d),
      ...reluLayout("decoder.apply1", 2 * d, OPERATORS.length * d),
      ...denseLayout("decoder.apply2", d, OPERATORS.length * d),
      "decoder.apply2.weight": uniform([d, OPERATORS.length * d], d / 3),
    };
  },
  start(shape, pass, { states, roots }) {
    const { w } = pass, D = dropoutOf(pass, "decoder");
    const attention = new Attention(w, "decoder.attention", states, pass.batch.spans);
    const pointer = new Pointer(shape, pass, states);
    const missing: Row = { table: tf.zeros([1, shape.hiddenSize]), index: 0 };

    return stepwise<State>({
      notation: POSTFIX,
      pointer,
      memory: [attention, roots, missing],
      first: (problem) => ({ h: { table: roots, index: problem }, stack: [] }),
      score(places) {
        const [second, top] = [-2, -1].map((place) =>
          collect(places.map(({ state }) => state.stack.at(place) ?? missing))
        );
        const h = gruCell(
          w,
          "decoder.cell",
          D("input", top, places),
          collect(places.map(({ state }) => state.h)),
        );
        const { c, focus } = attention.attend(h, places);
        // f = [g₁·h ; g₂·(the stack's top two) ; g₃·c], with three gates for the actions and three for the operands.
        const whole = D("prediction", beside(h, top, second, c), places); // [places, 4d]
        const gates = tf.sigmoid(dense(w, "decoder.gates", whole)).reshape([-1, 1]);
        const f = (first: number): Matrix => {
          const own = gather(
            gates,
            places.flatMap((_, i) => [0, 1, 1, 2].map((gate) => 6 * i + first + gate)),
          );
          return whole.reshape([4 * places.length, -1]).mul(own).reshape(whole.shape);
        };
        // An operand's probability is that of pushing, times the pointer's.
        const actions = tf.logSoftmax(dense(w, "decoder.actions", tf.relu(dense(w, "decoder.hidden", f(0)))));
        const [others, push] = tf.split<Matrix>(actions, [PUSH, 1], 1);
        return {
          scores: beside(others, tf.logSoftmax(pointer.scores(f(3), places)).add(push)),
          summary: h,
          focus,
        };
      },
      advance({ summary }, choices) {
        const operations = choices.filter(({ symbol }) => symbol < PUSH);
        const results = operations.length > 0 ? applied(w, operations) : null;
        let seen = 0;
        return choices.map(({ problem, row, symbol, state: { stack } }) => ({
          h: { table: summary, index: row },
          stack: symbol < PUSH
            ? [...stack.slice(0, -2), { table: results!, index: seen++ }]
            : [...stack, pointer.vector(problem, symbol - PUSH)],
        }));
      },
    });
  },
};
