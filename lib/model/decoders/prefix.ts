/** Tree-Decoder (Liu et al. 2019): a recurrent decoder that writes prefix, and is told each node's parent and sibling. */
import type * as tf from "@tensorflow/tfjs";
import { OPERATORS } from "../../expression/tree.ts";
import { beside, collect, type Row } from "../../tensor/ops/rows.ts";
import { isOperator } from "../example.ts";
import { Attention, attentionLayout } from "../layers/attention.ts";
import { gruCell, gruLayout } from "../layers/gru_cell.ts";
import { TYPICAL } from "../part.ts";
import { dropoutOf } from "../pass.ts";
import { dense, denseLayout, normal } from "../weights.ts";
import type { Decoder } from "./decoder.ts";
import { PREFIX } from "./notations.ts";
import { Pointer, pointerLayout } from "./operands.ts";
import { stepwise } from "./stepwise.ts";

interface State {
  readonly h: Row;
  /** The next node's parent's state, its left sibling's embedding, and the last symbol's. */
  readonly inputs: readonly [parent: Row, sibling: Row, previous: Row];
  /** The states of the operators whose right child is still to come, the nearest last. */
  readonly waiting: readonly Row[];
}

export const PREFIX_DECODER: Decoder = {
  name: "prefix",
  cost: ({ hiddenSize: d }) => (TYPICAL.tokens + 15 * TYPICAL.nodes) * d ** 2,
  symbols: PREFIX,
  layout(shape) {
    const d = shape.hiddenSize;
    return {
      // The last row stands for whatever is missing.
      "decoder.symbol": normal([OPERATORS.length + 1, d]),
      ...gruLayout("decoder.cell", 3 * d, d),
      ...attentionLayout("decoder.attention", d, d),
      ...denseLayout("decoder.operators", 2 * d, OPERATORS.length),
      ...pointerLayout(shape, 2 * d),
    };
  },
  start(shape, pass, { states, roots }) {
    const { w } = pass, D = dropoutOf(pass, "decoder");
    const attention = new Attention(w, "decoder.attention", states, pass.batch.spans);
    const pointer = new Pointer(shape, pass, states);
    const symbols = w("decoder.symbol").clone() as tf.Tensor2D;
    const missing = { table: symbols, index: OPERATORS.length };

    return stepwise<State>({
      notation: PREFIX,
      pointer,
      memory: [attention, roots, symbols],
      first: (problem) => ({
        h: { table: roots, index: problem },
        inputs: [missing, missing, missing],
        waiting: [],
      }),
      score(places) {
        const x: tf.Tensor2D = collect(places.flatMap(({ state }) => state.inputs)).reshape([
          places.length,
          -1,
        ]); // [places, 3d]
        const h = gruCell(
          w,
          "decoder.cell",
          D("input", x, places),
          collect(places.map(({ state }) => state.h)),
        );
        const { c, focus } = attention.attend(h, places);
        const z = D("prediction", beside(h, c), places);
        return {
          scores: beside(dense(w, "decoder.operators", z), pointer.scores(z, places)),
          summary: h,
          focus,
        };
      },
      advance: ({ summary }, choices) =>
        choices.map(({ problem, row, symbol, state: { waiting } }) => {
          const h = { table: summary, index: row };
          if (isOperator(symbol)) {
            return { h, inputs: [h, missing, { table: symbols, index: symbol }], waiting: [...waiting, h] };
          }
          // A leaf ends a left subtree, and stands for it as the next node's sibling.
          const leaf = pointer.vector(problem, symbol - OPERATORS.length);
          return { h, inputs: [waiting.at(-1)!, leaf, leaf], waiting: waiting.slice(0, -1) };
        }),
    });
  },
};
