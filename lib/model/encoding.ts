/** What the two encoders share: their input, and the form of their output. */
import type * as tf from "@tensorflow/tfjs";
import { collect, type Row } from "../tensor/ops/rows.ts";
import type { Pass } from "./pass.ts";
import { QUANTITY } from "./tokenizer.ts";

export type Encoding = {
  /** h: [tokens, d] */
  readonly states: tf.Tensor2D;
  /** The vector that each tree starts from: [problems, d] */
  readonly roots: tf.Tensor2D;
};

/** Each word's embedding, with the learnable quantity embedding T_E in each quantity's place: [tokens, e] */
export function embed({ w, batch }: Pass): tf.Tensor2D {
  const [words, quantities] = [w("encoder.word"), w("encoder.quantity")] as tf.Tensor2D[];
  const rows: Row[] = [];
  for (const { tokens, quantityRows } of batch.examples) {
    let seen = 0;
    for (const id of tokens) {
      rows.push(
        id === QUANTITY ? { table: quantities, index: quantityRows[seen++] } : { table: words, index: id },
      );
    }
  }
  return collect(rows);
}
