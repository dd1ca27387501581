import type { Baseline } from "./baseline.ts";

export const MULTI_ED: Baseline = {
  name: "multi-ed",
  title: "Multi-E/D",
  citation: "Shen and Jin 2020",
  parts: { blocks: "syntax", decoder: "tree-and-sequence" },
  recipe: { preset: "gts" },
  departures: [
    "There is no dependency parser. Each word depends on the first verb of its clause.",
    "The embedding of a word's part of speech is added to the word's, and not joined to it.",
    "The sequence decoder is Ape's. It starts from the root goal, and is teacher-forced on every batch, since SCR compares its networks along the gold expression.",
  ],
};
