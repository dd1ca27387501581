import type { Baseline } from "./baseline.ts";

export const GTS: Baseline = {
  name: "gts",
  title: "GTS",
  citation: "Xie and Sun 2019",
  parts: { decoder: "tree" },
  recipe: { preset: "gts" },
  departures: [
    "Where the text repeats a value, the likelihood is the sum over its places, and not the best place's.",
  ],
};
