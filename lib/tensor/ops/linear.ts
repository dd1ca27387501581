import * as tf from "@tensorflow/tfjs";
import { hasKernels, kernel } from "../backends/tensorflow/native.ts";
import { type Deferred, record, unrecorded } from "../tape.ts";
import { stack } from "./rows.ts";

/** `tf.matMul`, except that on WASM, where a transposed operand is five times slower, it transposes first. */
function product(a: tf.Tensor2D, b: tf.Tensor2D, transposeA: boolean, transposeB: boolean): tf.Tensor2D {
  if (tf.getBackend() !== "wasm") return tf.matMul(a, b, transposeA, transposeB);
  return tf.matMul(transposeA ? a.transpose() : a, transposeB ? b.transpose() : b);
}

/** Σ xᵀ·dy over every use of a weight, as one product. */
function weightGradient(uses: readonly Deferred[]): tf.Tensor {
  const [x, dy] = [0, 1].map((i) => stack(uses.map((use) => use.tensors[i])));
  return hasKernels() ? kernel("LinearWeightGradient", [x, dy])[0] : product(x, dy, true, false);
}

function biasGradient(uses: readonly Deferred[]): tf.Tensor {
  const dy = stack(uses.map((use) => use.tensors[0]));
  return hasKernels() ? kernel("SumRows", [dy])[0] : dy.sum(0);
}

/** x·W + b, for x [rows, in], W [in, out] and b [out]. */
export function linear(x: tf.Tensor2D, weight: tf.Tensor, bias?: tf.Tensor): tf.Tensor2D {
  const inputs = bias ? [x, weight, bias] : [x, weight];
  const [y] = hasKernels()
    ? kernel(bias ? "Affine" : "Linear", inputs)
    : [unrecorded((): tf.Tensor2D => bias ? tf.matMul(x, weight).add(bias) : tf.matMul(x, weight))];
  return record(y, inputs, [x, weight], (dy, [x, weight]) => [
    hasKernels() ? kernel("LinearInputGradient", [dy, weight])[0] : product(dy, weight, false, true),
    { tensors: [x, dy], sum: weightGradient },
    { tensors: [dy], sum: biasGradient },
  ]);
}
