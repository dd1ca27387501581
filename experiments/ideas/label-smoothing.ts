/**
 * Label smoothing (Szegedy et al. 2016): a share of each target is spread evenly over the legal symbols.
 *
 *     deno task train --preset tiny --arm plain --idea experiments/ideas/label-smoothing.ts
 */
import { type Idea, type tf, z } from "../../lib/mod.ts";

export default {
  name: "label-smoothing",
  options: { epsilon: z.number().min(0).lt(1).default(0.1).describe("The share that is spread.") },
  refuses: ({ loss }) => loss !== "likelihood" && "It needs the likelihood as the loss.",

  // L = (1 − ε) NLL + ε (1/K) Σₖ −log pₖ, over a decision's K legal symbols. The loop already has NLL.
  loss({ logP, legal, nll, mean, options }): tf.Tensor {
    const uniform = logP.mul(legal).sum(1).div(legal.sum(1)).neg(); // [decisions]
    return mean(uniform.sub(nll(logP))).mul(options.epsilon);
  },
} satisfies Idea<object, { epsilon: number }>;
