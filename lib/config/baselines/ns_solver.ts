import type { Baseline } from "./baseline.ts";

export const NS_SOLVER: Baseline = {
  name: "ns-solver",
  title: "NS-Solver",
  citation: "Qin et al. 2021",
  parts: { blocks: "symbolic" },
  recipe: { preset: "gts", batchSize: 32, epochs: 160 },
  departures: [
    "The two frozen language models are bigram counts of the training split, and the tags are the kit's 15 parts of speech.",
    "The reverse model is half as wide as the solver. It reads the tree's nodes in pre-order with a recurrent layer, in which all constants are one symbol.",
    "One optimiser trains both models, so the dual loss has the solver's weight, 0.0005, for both. The published reverse model has 0.005.",
    "The predicted constants do not restrict the decoder, since two networks that excluded different symbols would have no finite KL divergence. With the authors' few constants for Math23k, their restriction excludes nothing.",
    "The consistency loss has a minus sign, which the authors' code omits.",
    "Counts of 15 quantities or more share one class, and only the first 64 positions are predicted.",
  ],
};
