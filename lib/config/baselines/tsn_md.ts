import type { Baseline } from "./baseline.ts";

export const TSN_MD: Baseline = {
  name: "tsn-md",
  title: "TSN-MD",
  citation: "Zhang et al. 2020",
  parts: { decoder: "twin" },
  recipe: { preset: "gts" },
  departures: [
    "The teacher has the student's encoder, size, seed and epochs, and takes no warm start. Its distributions are computed for each batch, and are not stored.",
    "The cosine is taken over the symbols that the problem has, and not over padding.",
    "The mask on the second decoder's view is the same for every seed.",
  ],
};
