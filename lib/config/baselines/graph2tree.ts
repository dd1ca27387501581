import type { Baseline } from "./baseline.ts";

export const GRAPH2TREE: Baseline = {
  name: "graph2tree",
  title: "Graph2Tree",
  citation: "Zhang et al. 2020",
  parts: { blocks: "graph" },
  recipe: { preset: "graph2tree" },
  departures: [
    "A quantity's cell is the content words of its clause. The published cells come from a dependency parser and ship as data, so a new problem has none.",
  ],
};
