/** The multiplications and additions that the equations need: no padding, and nothing computed twice. */
import { isOperator, type LabelledExample } from "../../lib/model/example.ts";
import type { Model } from "../../lib/model/model.ts";
import type { BatchWorkload } from "./workload.ts";

/** Multiply-adds in one pass. A product with a frozen matrix has one gradient to compute, and any other has two. */
interface Cost {
  frozen: number;
  learned: number;
}

/** That of the encoder over n tokens, without a transformer's projection. */
function encoderCost({ encoder, hiddenSize: d }: Model, n: number): Cost {
  const { width, layers } = encoder;
  if ("feedForward" in encoder) {
    const { feedForward, adapterRank } = encoder;
    const matrices = n * layers * width * (4 * width + 2 * feedForward),
      attention = layers * 2 * n * n * width;
    if (!adapterRank) return { frozen: 0, learned: matrices + attention };
    return {
      frozen: matrices,
      learned: attention + n * layers * adapterRank * (8 * width + 2 * feedForward),
    };
  }
  const inputs = width + (layers - 1) * 2 * d;
  return { frozen: 0, learned: n * 2 * 3 * d * (inputs + layers * d) };
}

/** The operators whose subtree's vector is read: all but those on the tree's right edge. */
function mergesOf(symbols: readonly number[]): number {
  let [unfilled, merges] = [1, 0];
  for (const symbol of symbols) {
    if (isOperator(symbol) && unfilled > 1) merges++;
    unfilled += isOperator(symbol) ? 1 : -1;
  }
  return merges;
}

function decoderCost({ hiddenSize: d, operatorSize: o, constants }: Model, example: LabelledExample): number {
  const symbols = example.target.map(([first]) => first), operators = symbols.filter(isOperator).length;
  const [n, k] = [example.tokens.length, constants.length + example.quantityRows.length];
  const keys = (n + k) * d * d;
  const goals = (operators + 1) * 2 * d * d + operators * 4 * d * d;
  const scores = symbols.length * (d * d + 2 * n * d + 2 * d * 5 + 2 * d * d + k * d);
  return keys + goals + scores + (2 * operators + mergesOf(symbols)) * (2 * d + o) * 2 * d;
}

/** Floating-point operations in one round of a training workload. */
export function usefulFlops({ kind, model, config, batches }: BatchWorkload, round: number): number {
  const backward = config.variant === "single" ? 1 : 2;
  const forward = config.variant !== "single" && config.alpha > 0 ? 4 : backward;
  const projection = model.encoder.modelType === "recurrent" ? 0 : model.encoder.width * model.hiddenSize;
  let cost = 0;
  for (const example of batches[round]) {
    const { frozen, learned } = encoderCost(model, example.tokens.length);
    const rest = kind === "step" ? example.tokens.length * projection + decoderCost(model, example) : 0;
    cost += (forward + backward) * frozen + (forward + 2 * backward) * (learned + rest);
  }
  return 2 * cost;
}
