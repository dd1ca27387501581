/** The launches of kernels/gru.cu. */
import * as tf from "@tensorflow/tfjs";
import type { Kernels } from "../../kernels.ts";
import { longestOf, rowCountOf } from "../../spans.ts";
import { product, sumRows } from "./arrays.ts";
import type { Gpu } from "./gpu.ts";
import { expect, spansWithin } from "./parameters.ts";

/** Up to this width, a block reads the whole weight in about the time that a step's two launches would take. */
export const WIDEST_IN_ONE_LAUNCH = 192;

export function gruKernels(gpu: Gpu): Kernels["gru"] {
  return {
    value(inputs, weight, bias, spans, reversed, isTraining) {
      const [rows, d, count] = [inputs.shape[0], weight.shape[0], spans.length];
      expect(
        inputs.shape[1] === 3 * d && weight.size === 3 * d * d && bias.size === 3 * d,
        "three gates of one width",
      );
      expect(rowCountOf(spans) === rows, "spans that cover the rows");
      const [states, gates] = [gpu.output([rows, d]), gpu.output([isTraining ? rows : 0, 4 * d])];
      const [state, projected] = [gpu.output([count, d]), gpu.output([count, 3 * d])];
      const members = [states, isTraining ? gates : null, state, projected, inputs, weight, bias];
      const layer = gpu.queue.stage(
        gpu.pointers([...members, spansWithin(spans, inputs)], [d, Number(reversed)]),
      );

      if (d <= WIDEST_IN_ONE_LAUNCH) gpu.launch("gru", count, layer);
      else {
        const [a, b, c] = [state, weight, projected].map((x) => gpu.addressOf(x));
        for (let step = 0, steps = longestOf(spans); step < steps; step++) {
          if (step > 0) gpu.blas.multiply({ a, b, c, m: count, n: 3 * d, k: d });
          gpu.launch("gruStep", count * d, layer, step);
        }
      }
      tf.dispose([state, projected]);
      return { states, gates };
    },

    gradient(states, gates, weight, spans, reversed, dy) {
      const [rows, d, count] = [states.shape[0], weight.shape[0], spans.length];
      const dInputs = gpu.output([rows, 3 * d]);
      const scratch = [[rows, 3 * d], [rows, d], [count, d], [count, 3 * d]].map((shape) =>
        gpu.output(shape)
      );
      const [dProjected, previous, dState, dStep] = scratch;
      const members = [dInputs, ...scratch, states, gates, weight, dy];
      const layer = gpu.queue.stage(
        gpu.pointers([...members, spansWithin(spans, states)], [d, Number(reversed)]),
      );

      if (d <= WIDEST_IN_ONE_LAUNCH) gpu.launch("gruGradient", count, layer);
      else {
        const [a, b, c] = [dStep, weight, dState].map((x) => gpu.addressOf(x));
        for (let step = longestOf(spans) - 1; step >= 0; step--) {
          gpu.launch("gruStepGradient", count * d, layer, step);
          if (step > 0) {
            gpu.blas.multiply({ a, b, c, m: count, n: d, k: 3 * d, transposeB: true, adds: true });
          }
        }
      }
      const gradients = [dInputs, product(gpu, previous, dProjected, true, false), sumRows(gpu, dProjected)];
      tf.dispose(scratch);
      return gradients;
    },
  };
}
