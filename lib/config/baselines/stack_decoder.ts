import type { Baseline } from "./baseline.ts";

export const STACK_DECODER: Baseline = {
  name: "stack-decoder",
  title: "StackDecoder",
  citation: "Chiang and Chen 2019",
  parts: { decoder: "stack" },
  recipe: {
    preset: "gts",
    tokens: "characters",
    embeddingSize: 300,
    layers: 1,
    hiddenSize: 256,
    encoderDropout: 0.1,
    dropout: 0.1,
    batchSize: 32,
    epochs: 30,
    schedule: "constant",
    weightDecay: 0,
  },
  departures: [
    "GRUs stand in for its LSTMs, and learned embeddings for its fastText vectors.",
    "A stop, allowed when one entry is left on the stack, replaces the actions for x and =. The operator ^ is added.",
    "The gates are sigmoids, where the authors' code leaves them linear.",
    "The greedy search takes the likeliest symbol, where the published one takes the likeliest action and then its operand. Its limit is `maxNodes`, and not 40 steps.",
    "Only its published recipe reads Chinese as characters. At a preset's size it reads the preset's tokens.",
  ],
};
