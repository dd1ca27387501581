/** How an experiment varies a base config. Plans and tables both go through here, so they cannot disagree. */
import { type ArmName, ARMS } from "../config/arms.ts";
import type { Config } from "../config/config.ts";
import { decisiveSettings } from "../config/identity.ts";
import { isRead } from "../config/parts.ts";
import { defaultsFor } from "../config/settings.ts";
import { shown } from "../support/paths.ts";

/** In the order of Table 4. */
export const ARM_NAMES = Object.keys(ARMS) as readonly ArmName[];

export const EMBEDDINGS: readonly Config["quantityEmbedding"][] = ["rank", "position", "none"];

/** The paper's grids. */
export const GRIDS = { alpha: [0.0005, 0.005, 0.05], pruningRate: [0.1, 0.2, 0.3, 0.4, 0.5] } as const;

/** The settings that stand for a file's content. No label prints them. */
export const HASHES = ["ideaSource", "encoderWeights", "encoderSource", "decoderSource"] as const;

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

/** The arm that a config is, or is nearest to. */
export function armOf({ variant, alpha, pruningRate }: Config): ArmName {
  const fitting = ARM_NAMES.filter((name) => ARMS[name].variant === variant);
  return fitting.find((name) => !ARMS[name].alpha === !alpha && !ARMS[name].pruningRate === !pruningRate) ??
    fitting[0];
}

/** A setting of a run, with `arm` as one of them. */
export const settingOf = (config: Config, name: string): unknown =>
  name === "arm" ? armOf(config) : config[name as keyof Config];

/** The settings in which the configs differ, besides the seed. */
export function variedIn(configs: readonly Config[]): string[] {
  const names = new Set(configs.flatMap((config) => decisiveSettings(config).map(([name]) => name)));
  return ["dataset", "arm", ...names].filter((name) =>
    !["seed", "variant", "encoderSource", "decoderSource"].includes(name) &&
    new Set(configs.map((config) => settingOf(config, name))).size > 1
  );
}

const DESCRIBED = ["alpha", "pruningRate", "quantityEmbedding", "idea", "fold"] as const;

/** What sets a run apart from others of its preset, dataset and model, such as `scr, alpha 0.05, fold 2`. */
export function describeVariation(config: Config): string {
  const arm = armOf(config);
  const usual = { ...defaultsFor(config), ...ARMS[arm] };
  const changes = DESCRIBED.filter((key) => config[key] !== usual[key]).map((key) => `${key} ${config[key]}`);
  return [arm, ...changes].join(", ");
}

/** A label for each of a plan's configs that tells it from the others, such as `scr, dropout 0.3, seed 2`. */
export function labelsOf(configs: readonly Config[]): Map<Config, string> {
  const settings = new Set(
    configs.flatMap((config) => decisiveSettings(config).map(([key]) => key as keyof Config)),
  );
  const others = [...settings].filter((key) =>
    ![...DESCRIBED, "variant", "seed", ...HASHES].includes(key) &&
    configs.some((config) => config[key] !== configs[0][key])
  );
  return new Map(configs.map((config) => {
    const where = config.dataset === configs[0].dataset ? [] : [shown(config.dataset)];
    const usual: Record<string, unknown> = { ...defaultsFor(config), preset: null };
    const changes = others.filter((key) => config[key] !== usual[key] && isRead(config, key)).map((key) =>
      `${key} ${shown(config[key])}`
    );
    return [config, [...where, describeVariation(config), ...changes, `seed ${config.seed}`].join(", ")];
  }));
}
