import type { Baseline } from "./baseline.ts";

export const KA_S2T: Baseline = {
  name: "ka-s2t",
  title: "KA-S2T",
  citation: "Wu et al. 2020",
  parts: { blocks: "knowledge", decoder: "aggregating" },
  recipe: { preset: "gts" },
  departures: [
    "There is no HowNet or Cilin. The words that follow quantities make one category, and nouns are grouped by their last character, or in English by their stem.",
    "The recurrent encoder is as wide as the decoder. The sinusoidal position is joined to its states, and a linear layer brings the two back to that width.",
    "A category's vector passes a gradient on to its words, so that the loss has a true gradient.",
    "Graph attention scores the states directly. The published projection before that adds nothing that it can express.",
    "The loss on each node's children, which the authors' code has and their paper lacks, is left out.",
  ],
};
