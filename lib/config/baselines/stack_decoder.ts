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
    "A stop, allowed when one entry is left on the stack, replaces the actions for x and =. The operator ^ is added.",
    "The gates are sigmoids, where the authors' code leaves them linear.",
    "The published recipe reads characters. At a preset's size it reads the preset's tokens.",
  ],
};
