import type { Baseline } from "./baseline.ts";

export const KA_S2T: Baseline = {
  name: "ka-s2t",
  title: "KA-S2T",
  citation: "Wu et al. 2020",
  parts: { blocks: "knowledge", decoder: "aggregating" },
  recipe: { preset: "gts" },
  departures: [
    "A rule stands in for HowNet and Cilin. The words that follow quantities make one category, and nouns are grouped by their last character, or in English by their stem.",
    "The recurrent encoder is as wide as the decoder, and not half as wide. A linear layer brings its states and the sinusoidal position back to that width.",
    "The transformer layer has fewer than 16 heads where they would be under 32 wide, and its feed-forward layer is twice the model's width.",
    "A category's vector passes a gradient on to its words, so that the loss has a true gradient. The published one passes none.",
    "Graph attention scores the states directly, with the published projection folded into each head's two vectors.",
    "The loss on each node's children, which the authors' code has, is left out.",
  ],
};
