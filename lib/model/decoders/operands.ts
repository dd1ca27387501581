/** The vectors that a decoder points at. */
import type * as tf from "@tensorflow/tfjs";
import { collect, type Row } from "../../tensor/ops/rows.ts";
import { type Span, spansOf } from "../../tensor/spans.ts";
import { sitesOf } from "../batch.ts";
import { Attention, attentionLayout } from "../layers/attention.ts";
import { dropoutOf, type Pass } from "../pass.ts";
import { QUANTITY } from "../tokenizer.ts";
import { type Layout, normal } from "../weights.ts";
import type { DecoderShape } from "./decoder.ts";

export interface Operands {
  /** [operands, d] */
  readonly vectors: tf.Tensor2D;
  /** Each problem's rows: the constants, then its quantities. */
  readonly spans: readonly Span[];
}

export function constantLayout({ constants, hiddenSize: d }: DecoderShape): Layout {
  return constants.length > 0 ? { "decoder.constant": normal([constants.length, d]) } : {};
}

/** A constant's vector is learned, and a quantity's is the encoder's state h at its token. */
export function operandsOf({ constants }: DecoderShape, { w, batch }: Pass, h: tf.Tensor2D): Operands {
  const learned = constants.map((_, index) => ({ table: w("decoder.constant") as tf.Tensor2D, index }));
  const operands = batch.examples.map(({ tokens }, problem) => {
    const rows: Row[] = [...learned];
    tokens.forEach((id, i) => {
      if (id === QUANTITY) rows.push({ table: h, index: batch.spans[problem].start + i });
    });
    return rows;
  });
  return { vectors: collect(operands.flat()), spans: spansOf(operands.map((rows) => rows.length)) };
}

export function pointerLayout(shape: DecoderShape, queryWidth: number): Layout {
  return { ...constantLayout(shape), ...attentionLayout("decoder.operands", queryWidth, shape.hiddenSize) };
}

/** The operand pointer. Its `scores` are vᵀ tanh(W [query ; D uₖ] + b), for each operand's vector uₖ. */
export class Pointer extends Attention {
  constructor(shape: DecoderShape, pass: Pass, h: tf.Tensor2D) {
    const { vectors, spans } = operandsOf(shape, pass, h);
    super(
      pass.w,
      "decoder.operands",
      vectors,
      spans,
      dropoutOf(pass, "decoder")("operand", vectors, sitesOf(spans)),
    );
  }

  /** uₖ, for a problem's `k`-th operand. */
  vector(problem: number, k: number): Row {
    return { table: this.values, index: this.spans[problem].start + k };
  }
}

export function rowsOf(table: tf.Tensor2D, { start, count }: Span): Row[] {
  return Array.from({ length: count }, (_, k) => ({ table, index: start + k }));
}
