import type * as tf from "@tensorflow/tfjs";
import type { Frozen } from "../frozen.ts";
import { kernels } from "../kernels.ts";
import { isRecording, record } from "../tape.ts";
import { linear } from "./linear.ts";

/** x·W + b + (x·A)·B: a frozen W [in, out] with a low-rank adapter, A [in, rank] and B [rank, out]. */
export function adapted(
  x: tf.Tensor2D,
  weight: Frozen,
  bias: tf.Tensor,
  a: tf.Tensor,
  b: tf.Tensor,
): tf.Tensor2D {
  const kernel = kernels().adapted;
  if (!kernel) return linear(x, weight.values, bias).add(linear(linear(x, a), b));
  const { y, h } = kernel.value(x, weight.forProducts(false), bias, a, b);
  if (!isRecording()) return y;
  return record(
    y,
    [x, bias, a, b],
    [x, weight.forProducts(true), h, a, b],
    (dy, [x, weight, h, a, b]) => kernel.gradient(x, weight, h, a, b, dy),
  );
}
