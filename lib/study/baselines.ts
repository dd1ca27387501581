/** The baselines that the kit runs, each as the settings that make it of a tree model. */
import type { Config } from "../config/config.ts";

interface Baseline {
  readonly title: string;
  /** The first setting is the one that makes a model this baseline. */
  readonly settings: Partial<Config>;
}

export const BASELINES: readonly Baseline[] = [
  { title: "MATH-EN", settings: { decoder: "sequence", normaliseEquations: true } },
  { title: "Graph2Tree", settings: { encoder: "graph", encoderLayers: null } },
  { title: "DeductReasoner", settings: { decoder: "deductive" } },
  { title: "Generate & Rank", settings: { ranker: true } },
];

/** The baselines whose parts the model has. The tree model has none. */
export function baselinesIn(config: Config): Baseline[] {
  return BASELINES.filter(({ settings }) => {
    const [[name, value]] = Object.entries(settings);
    return config[name as keyof Config] === value;
  });
}
