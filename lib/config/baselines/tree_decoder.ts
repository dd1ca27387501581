import type { Baseline } from "./baseline.ts";

export const TREE_DECODER: Baseline = {
  name: "tree-decoder",
  title: "Tree-Decoder",
  citation: "Liu et al. 2019",
  parts: { decoder: "prefix" },
  recipe: { preset: "gts", encoderDropout: 0, dropout: 0 },
  departures: [
    "It follows MWPToolkit's version, but with one recurrent cell in place of two.",
    "Symbols are scored from the state and the context, and not from the context alone.",
  ],
};
