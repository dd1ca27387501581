/**
 * An exponential moving average (EMA) of the weights. Training is as it was, and the average is what is scored.
 *
 *     deno task train --preset tiny --arm plain --idea experiments/ideas/ema.ts --set idea.decay=0.95
 */
import { type Idea, z } from "../../lib/mod.ts";

export default {
  name: "ema",
  options: { decay: z.number().min(0).lt(1).default(0.99).describe("The share that each step keeps.") },

  // θ′ ← decay · θ′ + (1 − decay) · θ. Until there have been 1 / (1 − decay) steps, it is their plain mean.
  afterStep({ step, trainable, tensors, options }): void {
    const decay = Math.min(options.decay, step / (step + 1));
    for (const [name, weight] of trainable()) {
      const average = tensors.get(name) ?? weight;
      tensors.set(name, average.mul(decay).add(weight.mul(1 - decay)));
    }
  },
  scoredWeights: ({ tensors }) => tensors,
} satisfies Idea<object, { decay: number }>;
