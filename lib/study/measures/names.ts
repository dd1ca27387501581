/** The names that measures go by, in the tables and in their CSVs. */
import type { ArmName } from "../../config/arms.ts";
import type { Config } from "../../config/config.ts";
import type { NetworkName } from "../../method/networks.ts";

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

/** What a config is tested on. MAWPS and ASDiv-A have no split but their folds. */
export function testSplitOf({ dataset, fold }: Config): string {
  return fold !== null || ["mawps", "asdiv-a"].includes(dataset) ? `fold ${fold ?? 0}` : "test";
}
