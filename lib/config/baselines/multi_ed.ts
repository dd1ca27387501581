import type { Baseline } from "./baseline.ts";

export const MULTI_ED: Baseline = {
  name: "multi-ed",
  title: "Multi-E/D",
  citation: "Shen and Jin 2020",
  parts: { blocks: "syntax", decoder: "tree-and-sequence" },
  recipe: { preset: "gts" },
  departures: [
    "A rule stands in for the dependency parser: each word depends on the first verb of its clause. The tags are the kit's 15 parts of speech.",
    "The word embedding starts at random, and not from word2vec. The embedding of a word's part of speech is added to it, and not joined to it.",
    "The sequence decoder is the kit's version of Ape's. It starts from the root goal, and not from the recurrent encoder's final states.",
    "The sequence decoder is teacher-forced on every batch, and not on 83% of them, since SCR compares its networks along the gold expression.",
  ],
};
