/**
 * R-Drop (Liang et al. 2021): two passes with different dropout both learn, and must agree.
 *
 *     deno task train --preset tiny --arm plain --idea experiments/ideas/r-drop.ts --set idea.weight=0.5
 */
import { type Idea, type tf, z } from "../../lib/mod.ts";

export default {
  name: "r-drop",
  options: { weight: z.number().min(0).default(1).describe("The weight of the KL term, per decision.") },
  refuses: ({ dropout, encoderDropout, loss }) =>
    dropout + encoderDropout === 0 && "Without dropout its two passes are the same." ||
    loss !== "likelihood" && "It needs the likelihood as the loss.",

  // L = ½ (NLL₁ + NLL₂) + weight · ½ [KL(p₁‖p₂) + KL(p₂‖p₁)]. The loop already has NLL₁.
  loss({ logP: first, forward, nll, mean, options, log }): tf.Tensor {
    const second = forward(); // [decisions, symbols]
    const kl = mean(first.exp().sub(second.exp()).mul(first.sub(second)).sum(1).div(2));
    log("KL", kl);
    return mean(nll(second).sub(nll(first)).div(2)).add(kl.mul(options.weight));
  },
} satisfies Idea<object, { weight: number }>;
