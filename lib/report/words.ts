/** The names and phrases that all tables share. */
import type { Study } from "../study/studies.ts";
import type { ArmName } from "../config/arms.ts";
import type { Config } from "../config/config.ts";
import type { NetworkName } from "../method/networks.ts";

export const ARM_TITLES: Readonly<Record<ArmName, string>> = {
  "scr": "SCR",
  "without-pruning": "Without pruning",
  "without-mutual-learning": "Without mutual learning",
  "plain": "Plain training",
  "equal-steps": "Plain at equal steps",
  "dropout-consistency": "Dropout consistency only",
  "released": "Authors' implementation",
};

export const NETWORK_TITLES: Readonly<Record<NetworkName, string>> = {
  source: "source network",
  subnetwork: "sub-network",
};

export const SETTING_TITLES = { alpha: "α", pruningRate: "Pruning rate" } as const;

const DATASET_TITLES = new Map([
  ["math23k", "Math23k"],
  ["ape210k", "Ape210k"],
  ["ape210k-valid", "Ape210k-valid"],
  ["svamp", "SVAMP"],
  ["mawps", "MAWPS"],
  ["asdiv-a", "ASDiv-A"],
]);

export const datasetTitle = (dataset: string): string => DATASET_TITLES.get(dataset) ?? dataset;

export const count = (value: number): string => Math.round(value).toLocaleString("en-US");

export const listed = (items: readonly string[]): string => new Intl.ListFormat("en-GB").format(items);

/** To one decimal, with a true minus sign and no negative zero. */
export const points = (value: number): string =>
  value.toFixed(1).replace(/^-(0\.0)$/, "$1").replace("-", "−");

export const bracketed = (low: number, high: number): string => `[${points(low)}, ${points(high)}]`;

export const capitalised = (text: string): string => text[0].toUpperCase() + text.slice(1);

/** Plotly takes some tags and entities in a label for markup, and dollar signs for a formula. */
export const plotLabel = (text: string): string =>
  text.replace(/[&<>$]/g, (mark) => `&#${mark.charCodeAt(0)};`);

/** What a config is tested on. MAWPS and ASDiv-A have no split but their folds. */
export function testSplitOf({ dataset, fold }: Config): string {
  return fold !== null || ["mawps", "asdiv-a"].includes(dataset) ? `fold ${fold ?? 0}` : "test";
}

/** Such as `preset cpu (epochs 3)`. */
export function presetTitle({ base, changes }: Study): string {
  return `preset ${base.preset}${changes.length > 0 ? ` (${changes.join(", ")})` : ""}`;
}

/** Such as `preset cpu (epochs 3) on Math23k`. */
export const studyTitle = (study: Study): string => `${presetTitle(study)} on ${datasetTitle(study.dataset)}`;
