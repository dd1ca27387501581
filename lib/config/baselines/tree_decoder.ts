import type { Baseline } from "./baseline.ts";

export const TREE_DECODER: Baseline = {
  name: "tree-decoder",
  title: "Tree-Decoder",
  citation: "Liu et al. 2019",
  parts: { decoder: "prefix" },
  recipe: { preset: "gts", encoderDropout: 0, dropout: 0 },
  departures: [
    "It follows MWPToolkit's version, and was not checked against the authors' code.",
    "GRUs stand in for its LSTMs. The decoder has one cell of the model's width, where MWPToolkit has two of 1,024.",
    "Symbols are scored from the state and the context, and not from the context alone.",
    "A leaf's embedding is the vector that the operand pointer picked.",
  ],
};
