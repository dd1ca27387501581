/**
 * An encoder of your own: gated convolutions (Dauphin et al. 2017) in place of recurrent layers.
 *
 *     deno task train --preset tiny --encoder experiments/parts/convolutions.ts --set convolutions.depth=4
 */
import { type OwnEncoder, parts, tf, z } from "../../lib/mod.ts";

const { dense, denseLayout, dropoutOf, gather, maxOver, sitesOf } = parts;

export default {
  name: "convolutions",
  options: { depth: z.int().min(1).max(8).default(3).describe("The number of layers.") },

  layout: ({ hiddenSize: d, embeddingWidth, options: { depth } }) =>
    Object.assign(
      denseLayout("convolutions.input", embeddingWidth, d),
      ...Array.from({ length: depth }, (_, layer) => denseLayout(`convolutions.layer${layer}`, 3 * d, 2 * d)),
    ),

  encode({ options: { depth } }, pass, embedded) {
    // A batch has no padding: its problems' tokens stand end to end, and `spans` says whose they are.
    const { w, batch: { spans } } = pass;
    const tokens = sitesOf(spans), D = dropoutOf(pass, "encoder");

    /** The row of the token `offset` places on, which stops at its own problem's ends. */
    const shifted = (offset: number): number[] =>
      tokens.map(({ problem, index }) => {
        const { start, count } = spans[problem];
        return start + Math.max(0, Math.min(count - 1, index + offset));
      });

    let x = dense(w, "convolutions.input", embedded); // [tokens, d]
    for (let layer = 0; layer < depth; layer++) {
      // Each layer looks twice as far as the one below it.
      const window = parts.beside(gather(x, shifted(-(2 ** layer))), x, gather(x, shifted(2 ** layer))); // [tokens, 3d]
      const [value, gate] = tf.split(
        dense(w, `convolutions.layer${layer}`, D(`layer ${layer}`, window, tokens)),
        2,
        1,
      );
      x = x.add(value.mul(tf.sigmoid(gate)));
    }
    return { states: x, roots: maxOver(x, spans) };
  },
} satisfies OwnEncoder<{ depth: number }>;
