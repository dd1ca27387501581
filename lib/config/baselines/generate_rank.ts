import type { Baseline } from "./baseline.ts";

export const GENERATE_RANK: Baseline = {
  name: "generate-rank",
  title: "Generate & Rank",
  citation: "Shen et al. 2021",
  parts: { ranker: true },
  recipe: null,
  departures: [
    "It is the ranker alone, on any of the kit's models. The published generator and ranker are mBART-large.",
    "The beam is ordered by the product of the ranker's and the generator's probabilities, since this ranker is small and has no pretraining. `--set rankBy=ranker` gives the published order.",
    "The bank is made for each batch, so that a checkpoint need not hold it, and a step draws up to two right and two wrong expressions. The published bank is renewed each epoch and used whole.",
    "The details of the bank and the head were not checked against the authors' code.",
  ],
  caveat: "Generate & Rank is its ranker on this model's beam, without its mBART.",
};
