/** How an experiment varies a base config. Plans and tables both go through here, so they cannot disagree. */
import { type ArmName, ARMS } from "../config/arms.ts";
import type { Config } from "../config/config.ts";
import { PRESETS } from "../config/presets.ts";

/** In the order of Table 4. */
export const ARM_NAMES = Object.keys(ARMS) as readonly ArmName[];

export const EMBEDDINGS: readonly Config["quantityEmbedding"][] = ["rank", "position", "none"];

/** The paper's grids. */
export const GRIDS = { alpha: [0.0005, 0.005, 0.05], pruningRate: [0.1, 0.2, 0.3, 0.4, 0.5] } as const;

export type SweptSetting = keyof typeof GRIDS;

/** `base` trained as `arm`. An arm that has an α or a pruning rate takes the base's, if it has one. */
export function asArm(base: Config, arm: ArmName): Config {
  const { variant, alpha, pruningRate } = ARMS[arm];
  return {
    ...base,
    variant,
    alpha: alpha && (base.alpha || alpha),
    pruningRate: pruningRate && (base.pruningRate || pruningRate),
  };
}

/** One point of a sweep. A single network has nothing to sweep, so SCR stands in for it. */
export function sweepPoint(base: Config, setting: SweptSetting, value: number): Config {
  return { ...base.variant === "single" ? asArm(base, "scr") : base, [setting]: value };
}

/** What sets a run apart from others of its preset and dataset, such as `scr, alpha 0.05, fold 2`. */
export function describeVariation(config: Config): string {
  const fitting = ARM_NAMES.filter((name) => ARMS[name].variant === config.variant);
  const arm =
    fitting.find((name) =>
      !ARMS[name].alpha === !config.alpha && !ARMS[name].pruningRate === !config.pruningRate
    ) ?? fitting[0];
  const usual = { ...PRESETS[config.preset], ...ARMS[arm] };
  const changes = (["alpha", "pruningRate", "quantityEmbedding", "idea", "fold"] as const)
    .filter((key) => config[key] !== usual[key]).map((key) => `${key} ${config[key]}`);
  return [arm, ...changes].join(", ");
}
