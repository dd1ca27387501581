import type { Baseline } from "./baseline.ts";

export const NUMS2T: Baseline = {
  name: "nums2t",
  title: "NumS2T",
  citation: "Wu et al. 2021",
  parts: { blocks: "knowledge+digits" },
  recipe: { preset: "gts", embeddingSize: 300, epochs: 160, beamWidth: 3 },
  departures: [
    "It has KA-S2T's encoder, with the same stand-in for the categories.",
    "A linear layer brings the joined states back to the encoder's width, where the published decoder is half as wide again.",
    "The loss on the order of the quantities has its gradient, which the authors' code loses.",
    "Graph2Tree's block, which the authors' code also turns on, is left out. `--blocks knowledge+graph+digits` adds it.",
  ],
};
