import type { Baseline } from "./baseline.ts";

export const TSN_MD: Baseline = {
  name: "tsn-md",
  title: "TSN-MD",
  citation: "Zhang et al. 2020",
  parts: { decoder: "twin" },
  recipe: { preset: "gts" },
  departures: [
    "The cosine is taken over the symbols that the problem has, and not over padding.",
    "The teacher is the tree model with the run's own size and epochs, trained plainly.",
  ],
};
