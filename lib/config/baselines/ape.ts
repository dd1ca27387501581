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
    "GRUs stand in for its LSTMs, and learned embeddings for its word vectors.",
    "The authors' code has no preprocessing, so the three features of a number are not checked against theirs. Only its published recipe reads Chinese as characters.",
    "It writes postfix, with one softmax over the operators and the operand pointer, in place of a choice between generating and copying. Its attention is additive, and not bilinear.",
    "The first recurrent block is the kit's encoder, which sums its two directions. A linear layer brings the embedding to the second block's width, where the two differ.",
    "The authors give no recipe. Ours has the widths, dropout and clipping of their code, with GTS's Adam and schedule in place of that code's SGD.",
  ],
};
