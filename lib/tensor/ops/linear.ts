import * as tf from "@tensorflow/tfjs";
import { type Kernels, kernels } from "../kernels.ts";
import { type Deferred, record, unrecorded } from "../tape.ts";
import { stack } from "./rows.ts";

/** `tf.matMul`, except that on WASM, where a transposed operand is five times slower, it transposes first. */
function product(a: tf.Tensor2D, b: tf.Tensor2D, transposeA: boolean, transposeB: boolean): tf.Tensor2D {
  if (tf.getBackend() !== "wasm") return tf.matMul(a, b, transposeA, transposeB);
  return tf.matMul(transposeA ? a.transpose() : a, transposeB ? b.transpose() : b);
}

const PORTABLE: Kernels["linear"] = {
  value: (x, weight, bias) => unrecorded(() => bias ? tf.matMul(x, weight).add(bias) : tf.matMul(x, weight)),
  inputGradient: (dy, weight) => product(dy, weight, false, true),
  weightGradient: (x, dy) => product(x, dy, true, false),
  biasGradient: (dy) => dy.sum(0),
};

const kernel = (): Kernels["linear"] => kernels().linear ?? PORTABLE;

/** Σ xᵀ·dy over every use of a weight, as one product. */
function weightGradient(uses: readonly Deferred[]): tf.Tensor {
  const [x, dy] = [0, 1].map((i) => stack(uses.map((use) => use.tensors[i])));
  return kernel().weightGradient(x, dy);
}

function biasGradient(uses: readonly Deferred[]): tf.Tensor {
  return kernel().biasGradient(stack(uses.map((use) => use.tensors[0])));
}

/** x·W + b, for x [rows, in], W [in, out] and b [out]. */
export function linear(x: tf.Tensor2D, weight: tf.Tensor, bias?: tf.Tensor): tf.Tensor2D {
  if (x.shape[1] !== weight.shape[0]) {
    throw new RangeError(
      `Expected a row of the weight for each column of the input, but the input is [${
        x.shape.join(", ")
      }] and the weight [${weight.shape.join(", ")}].`,
    );
  }
  const inputs = bias ? [x, weight, bias] : [x, weight];
  return record(kernel().value(x, weight, bias), inputs, [x, weight], (dy, [x, weight]) => [
    kernel().inputGradient(dy, weight),
    { tensors: [x, dy], sum: weightGradient },
    { tensors: [dy], sum: biasGradient },
  ]);
}
