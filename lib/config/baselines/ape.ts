import type { Baseline } from "./baseline.ts";

export const APE: Baseline = {
  name: "ape",
  title: "Ape",
  citation: "Zhao et al. 2020",
  parts: { blocks: "features", decoder: "copying" },
  recipe: {
    preset: "gts",
    tokens: "characters",
    embeddingSize: 300,
    hiddenSize: 300,
    encoderDropout: 0.3,
    dropout: 0.3,
    clipNorm: 5,
  },
  departures: [
    "No preprocessing is published. A number's features are its form, its rank by value, and whether it lies between 0 and 1.",
    "It writes postfix, with one softmax over the operators and the operand pointer. Its attention is additive, and not bilinear.",
    "The first recurrent block is the kit's encoder, which sums its two directions. A linear layer brings the embedding to the second block's width, where the two differ.",
    "No recipe is published, so it has GTS's optimiser and schedule, with the widths, dropout and clipping of the authors' code.",
  ],
};
