import type { Baseline } from "./baseline.ts";

export const NUMS2T: Baseline = {
  name: "nums2t",
  title: "NumS2T",
  citation: "Wu et al. 2021",
  parts: { blocks: "knowledge+digits" },
  recipe: { preset: "gts", embeddingSize: 300, epochs: 160, beamWidth: 3 },
  departures: [
    "It has the kit's version of KA-S2T's encoder, with the same stand-in for the categories. Learned embeddings stand in for its frozen word vectors.",
    "The digits' reader is a quarter of the model's width. A linear layer brings the joined states back to that width, where the published decoder is half as wide again.",
    "A quantity in words, or with other signs, is read as the digits of its value.",
    "The loss on the order of the quantities has its gradient, which the authors' code loses.",
    "Graph2Tree's block, which the authors' code also turns on, is left out. `--blocks knowledge+graph+digits`, in place of `--baseline`, adds it.",
    "Its published recipe takes 160 epochs on every dataset, and halves the rate every 40. The authors take 80 on Ape210k, and halve it every 10.",
  ],
};
