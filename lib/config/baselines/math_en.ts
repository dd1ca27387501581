import type { Baseline } from "./baseline.ts";

export const MATH_EN: Baseline = {
  name: "math-en",
  title: "MATH-EN",
  citation: "Wang et al. 2018",
  parts: { decoder: "sequence", normaliseEquations: true },
  recipe: { preset: "math-en" },
  departures: [
    "It is one model, where the published one is an ensemble of three.",
    "GRUs stand in for its LSTMs.",
    "Its published recipe is MWPToolkit's.",
  ],
};
