import type { Config } from "../config/config.ts";
import type { Rates } from "../method/learner.ts";

/** The learning rates for batch `number`, from 0, of a run with `perEpoch` batches in each epoch. */
export function ratesAt(config: Config, number: number, perEpoch: number): Rates {
  const batches = config.epochs * perEpoch;
  const epoch = Math.floor(number / perEpoch);
  // The full warm-up would starve a short run.
  const warmup = Math.min(config.warmup, Math.floor(config.warmupShare * batches));
  const decay = {
    linear: Math.min(1, (batches - number) / (batches - warmup)),
    step: epoch < config.epochs / 3 ? 1 : 0.1,
    halving: 0.5 ** Math.floor(4 * epoch / config.epochs),
    constant: 1,
  }[config.schedule];
  const factor = decay * Math.min(1, (number + 1) / warmup);
  return {
    encoder: factor * (config.encoderLearningRate ?? config.learningRate),
    decoder: factor * config.learningRate,
  };
}
