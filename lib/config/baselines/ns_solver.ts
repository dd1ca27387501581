import type { Baseline } from "./baseline.ts";

export const NS_SOLVER: Baseline = {
  name: "ns-solver",
  title: "NS-Solver",
  citation: "Qin et al. 2021",
  parts: { blocks: "symbolic" },
  recipe: { preset: "gts", batchSize: 32, epochs: 160 },
  departures: [
    "The two frozen language models are bigram counts of the training split.",
    "The reverse model is half as wide as the solver, and reads the tree's nodes in pre-order with a recurrent layer.",
    "One optimiser trains both models, so the dual loss has the solver's weight, 0.0005, for both. The published reverse model has 0.005.",
    "The predicted constants do not restrict the decoder. On Math23k the published restriction excludes nothing, and two networks that excluded different symbols would have no finite KL divergence.",
    "The consistency loss has the paper's minus sign, which the authors' code omits.",
    "Counts of quantities past 15 share one class, and only the first 64 positions are predicted.",
  ],
};
