/**
 * Mean teacher (Tarvainen and Valpola 2017): the student must agree with a moving average of its own weights, each
 * under its own dropout. The teacher is what is scored.
 *
 *     deno task train --preset tiny --arm plain --idea experiments/ideas/mean-teacher.ts
 */
import { type Idea, type tf, z } from "../../lib/mod.ts";

export default {
  name: "mean-teacher",
  options: {
    weight: z.number().min(0).default(1).describe("The full weight of the squared difference, per decision."),
    decay: z.number().min(0).lt(1).default(0.99).describe("The share of the teacher that each step keeps."),
    rampUp: z.number().min(0).max(1).default(0.3).describe(
      "The share of the epochs in which the weight rises.",
    ),
  },

  // L = NLL + weight · exp(−5 (1 − x)²) · ‖p − p′‖², where x rises to 1 during the ramp-up.
  loss({ logP, forward, tensors, mean, epoch, config, options, log }): tf.Tensor {
    const teacher = forward({ weights: tensors }); // [decisions, symbols]
    const distance = mean(logP.exp().sub(teacher.exp()).square().sum(1));
    log("distance", distance);
    const x = Math.min(1, epoch / (options.rampUp * config.epochs));
    return distance.mul(options.weight * Math.exp(-5 * (1 - x) ** 2));
  },

  // θ′ ← decay · θ′ + (1 − decay) · θ, with a lower decay in the first steps.
  afterStep({ step, trainable, tensors, options }): void {
    const decay = Math.min(options.decay, step / (step + 1));
    for (const [name, student] of trainable()) {
      tensors.set(name, (tensors.get(name) ?? student).mul(decay).add(student.mul(1 - decay)));
    }
  },
  scoredWeights: ({ tensors }) => tensors,
} satisfies Idea<object, { weight: number; decay: number; rampUp: number }>;
