import * as tf from "@tensorflow/tfjs";
import { kernels } from "../kernels.ts";
import { longestOf, type Span } from "../spans.ts";
import { isRecording, record } from "../tape.ts";
import { linear } from "./linear.ts";
import { collect, gather } from "./rows.ts";

/** A GRU's next state, in PyTorch's form. `x` and `s`, [rows, 3d], project the input and the state `h` for r, z and n. */
export function gruStep(x: tf.Tensor2D, s: tf.Tensor2D, h: tf.Tensor2D): tf.Tensor2D {
  const kernel = kernels().gruStep;
  if (kernel) {
    return record(
      kernel.value(x, s, h),
      [x, s, h],
      [x, s, h],
      (dy, [x, s, h]) => kernel.gradient(x, s, h, dy),
    );
  }
  const [xr, xz, xn] = tf.split(x, 3, 1), [sr, sz, sn] = tf.split(s, 3, 1);
  const r = tf.sigmoid(xr.add(sr)), z = tf.sigmoid(xz.add(sz)), n = tf.tanh(xn.add(r.mul(sn)));
  return n.add(z.mul(h.sub(n)));
}

/**
 * A GRU's state after each row, run along each span from a zero state, in PyTorch's form.
 * `inputs` [rows, 3d] is x·W + b for the gates r, z and n; `weight` [d, 3d] and `bias` project the state.
 * The spans are consecutive and cover all rows.
 */
export function gru(
  inputs: tf.Tensor2D,
  weight: tf.Tensor,
  bias: tf.Tensor,
  spans: readonly Span[],
  reversed: boolean,
): tf.Tensor2D {
  const kernel = kernels().gru;
  if (kernel) {
    const { states, gates } = kernel.value(inputs, weight, bias, spans, reversed, isRecording());
    return record(
      states,
      [inputs, weight, bias],
      [states, gates, weight],
      (dy, [states, gates, weight]) => kernel.gradient(states, gates, weight, spans, reversed, dy),
    );
  }
  const turn = ({ count }: Span, step: number): number => reversed ? count - 1 - step : step;
  const states: tf.Tensor2D[] = [];
  let h: tf.Tensor2D = tf.zeros([spans.length, weight.shape[0]]);
  for (let step = 0; step < longestOf(spans); step++) {
    // A finished sequence reads its last row again. Those states are never used.
    const rows = spans.map((span) => span.start + turn(span, Math.min(step, span.count - 1)));
    h = gruStep(gather(inputs, rows), linear(h, weight, bias), h);
    states.push(h);
  }
  return collect(
    spans.flatMap((span, index) =>
      Array.from({ length: span.count }, (_, place) => ({ table: states[turn(span, place)], index }))
    ),
  );
}
