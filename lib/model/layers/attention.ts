/** Additive attention, in which each query sees only its own problem's rows. */
import type * as tf from "@tensorflow/tfjs";
import { additiveScores, attend } from "../../tensor/ops/additive.ts";
import { linear } from "../../tensor/ops/linear.ts";
import type { Span } from "../../tensor/spans.ts";
import { dense, denseLayout, type Layout, uniform, type Weights } from "../weights.ts";

/** W is kept as two matrices, so that the keys' part is computed once for a problem. */
export function attentionLayout(name: string, queryWidth: number, d: number): Layout {
  return {
    [`${name}.query.weight`]: uniform([queryWidth, d], queryWidth + d),
    ...denseLayout(`${name}.key`, d, d, queryWidth + d),
    [`${name}.v`]: uniform([d, 1]),
  };
}

type Asker = { readonly problem: number };

export class Attention {
  readonly keys: tf.Tensor2D;

  /** `spans` holds each problem's rows of `values`, [rows, d]. The keys are made from `seen`. */
  constructor(
    private readonly w: Weights,
    private readonly name: string,
    readonly values: tf.Tensor2D,
    readonly spans: readonly Span[],
    seen: tf.Tensor2D = values,
  ) {
    this.keys = dense(w, `${name}.key`, seen);
  }

  #spansOf(askers: readonly Asker[]): Span[] {
    return askers.map(({ problem }) => this.spans[problem]);
  }

  /** vᵀ tanh(W [query ; valueₖ] + b): [queries, the most rows of any], `IMPOSSIBLE` where a problem has fewer. */
  scores(queries: tf.Tensor2D, askers: readonly Asker[]): tf.Tensor2D {
    const { w, name, keys } = this;
    return additiveScores(
      linear(queries, w(`${name}.query.weight`)),
      keys,
      w(`${name}.v`),
      this.#spansOf(askers),
    );
  }

  /** The context c = Σ softmax(focus)ₖ valueₖ, [queries, d], with the scores that it came from. */
  attend(queries: tf.Tensor2D, askers: readonly Asker[]): { c: tf.Tensor2D; focus: tf.Tensor2D } {
    const focus = this.scores(queries, askers);
    return { c: attend(focus, this.values, this.#spansOf(askers)), focus };
  }
}
