import type { Baseline } from "./baseline.ts";

export const DEDUCT_REASONER: Baseline = {
  name: "deductive",
  title: "DeductReasoner",
  citation: "Jie, Li and Lu 2022",
  parts: { decoder: "deductive" },
  recipe: { preset: "deductive" },
  departures: [
    "The loss is the likelihood under a softmax, since SCR needs a distribution. `--set loss=margin` gives the published one, the best candidate's score less the gold one's.",
    "One LayerNorm and one linear layer serve all the operators and the choice to stop, so that they take one product.",
    "Only its published recipe has its Chinese RoBERTa, which needs a GPU. At a preset's size it has the preset's encoder.",
  ],
  caveat: "The published DeductReasoner has a pretrained encoder.",
};
