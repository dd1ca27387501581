/**
 * A decoder of your own: one recurrent cell that writes the tree in pre-order. It says how to score a state and how
 * a symbol moves it on. `stepwise` makes teacher forcing and beam search of that.
 *
 *     deno task train --preset tiny --decoder experiments/parts/one-cell.ts
 */
import { type OwnDecoder, parts, type tf } from "../../lib/mod.ts";

const { beside, collect, dense, OPERATORS, PREFIX } = parts;

/** The cell's state and the last symbol's vector. A `Row` names one row of a matrix, and `collect` stacks them. */
interface State {
  readonly h: parts.Row;
  readonly last: parts.Row;
}

export default {
  name: "one-cell",
  symbols: PREFIX,

  layout(shape) {
    const d = shape.hiddenSize;
    return {
      "decoder.operator": parts.normal([OPERATORS.length, d]),
      ...parts.gruLayout("decoder.cell", d, d),
      ...parts.attentionLayout("decoder.attention", d, d),
      ...parts.denseLayout("decoder.operators", 2 * d, OPERATORS.length),
      ...parts.pointerLayout(shape, 2 * d),
    };
  },

  start(shape, pass, { states, roots }) {
    const { w } = pass, D = parts.dropoutOf(pass, "decoder");
    const attention = new parts.Attention(w, "decoder.attention", states, pass.batch.spans);
    const pointer = new parts.Pointer(shape, pass, states);
    // The search frees the tensors that it has finished with, so it gets a handle of its own on this weight.
    const operators = w("decoder.operator").clone() as tf.Tensor2D;

    return parts.stepwise<State>({
      notation: PREFIX,
      pointer,
      memory: [attention, roots, operators],
      first: (problem) => ({ h: { table: roots, index: problem }, last: { table: roots, index: problem } }),

      // Each place is one half-written expression, of any problem in the batch.
      score(places) {
        const [last, before] = [
          collect(places.map(({ state }) => state.last)),
          collect(places.map(({ state }) => state.h)),
        ];
        const h = parts.gruCell(w, "decoder.cell", last, before); // [places, d]
        const { c, focus } = attention.attend(h, places);
        const z = D("prediction", beside(h, c), places); // [places, 2d]
        return {
          scores: beside(dense(w, "decoder.operators", z), pointer.scores(z, places)),
          summary: h,
          focus,
        };
      },

      advance: (step, choices) =>
        choices.map(({ problem, row, symbol }) => ({
          h: { table: step.summary, index: row },
          last: symbol < OPERATORS.length
            ? { table: operators, index: symbol }
            : pointer.vector(problem, symbol - OPERATORS.length),
        })),
    });
  },
} satisfies OwnDecoder;
