/**
 * Knowledge distillation (Hinton et al. 2015): the student also learns a stored run's softened distributions.
 *
 *     deno task train --preset tiny --out teacher
 *     deno task train --preset tiny --arm plain --idea experiments/ideas/distillation.ts --set idea.teacher=teacher
 */
import { type Idea, storedRun, tf, z } from "../../lib/mod.ts";

export default {
  name: "distillation",
  options: {
    teacher: storedRun.describe("The folder of the run to learn from."),
    share: z.number().min(0).max(1).default(0.5).describe("The teacher's share of the loss."),
    temperature: z.number().positive().max(100).default(2).describe("Above 1 it softens both distributions."),
  },
  refuses: ({ loss }) => loss !== "likelihood" && "It needs the likelihood as the loss.",

  // L = (1 − share) NLL + share · T² KL(q‖p), with the teacher's q and the student's p at the temperature T.
  loss({ logP, logPOf, nll, mean, options: { share, temperature: T }, log }): tf.Tensor {
    const [teacher, student] = [logPOf("teacher"), logP].map((logs) => tf.logSoftmax(logs.div(T)));
    const kl = mean(teacher.exp().mul(teacher.sub(student)).sum(1));
    log("KL", kl);
    return kl.mul(T ** 2).sub(mean(nll(logP))).mul(share);
  },
} satisfies Idea<object, { teacher: string; share: number; temperature: number }>;
