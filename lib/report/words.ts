/** The names and phrases that all tables share. */
import type { Study } from "../study/studies.ts";
import type { ArmName } from "../config/arms.ts";
import type { Config } from "../config/config.ts";
import { MAX_OVERLAP } from "../data/overlap.ts";
import type { NetworkName } from "../method/networks.ts";
import { isFromScratch } from "../model/stack.ts";
import { shown } from "../support/paths.ts";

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

export const LEGEND = [
  "Scores are percentages, each with its 95% interval in brackets. Where there are several seeds, a score is " +
  "their mean, ± gives their standard deviation, and the interval covers the choice of both seeds and problems. " +
  "A score without ± has one seed, and its interval covers the choice of problems only. △ marks divergence.",
  "A comparison uses the seeds that both sides have. With several seeds, “beyond noise” means p < 0.05 with " +
  "both seeds and problems taken as random. With one seed the test shows only that these two trained models " +
  "differ: another seed may reverse it. “Within noise” does not mean equal: the interval shows how large a " +
  "difference could hide there. No p-value is adjusted, so up to one comparison in twenty passes by chance.",
] as const;

export const datasetTitle = (dataset: string): string => DATASET_TITLES.get(dataset) ?? dataset;

export const count = (value: number): string => Math.round(value).toLocaleString("en-US");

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

/** What was trained and, unless it is the paper's own recipe, that it reproduces nothing of the paper's. */
export function studyNote({ base, changes, dataset, results }: Study): string {
  const { data } = (results.find(({ record }) => record.config.fold === base.fold) ?? results[0]).record;
  const layers = base.encoderLayers === null ? "" : `, its first ${base.encoderLayers} layers`;
  const adapters = base.adapterRank === null
    ? ""
    : `, frozen, with adapters (LoRA) of rank ${base.adapterRank}`;
  const ours = [
    ...base.quantityForms ? ["the quantities' forms"] : [],
    ...base.answerCheck ? ["the answer check"] : [],
  ];
  const encoder = isFromScratch(base.encoder)
    ? `${capitalised(base.encoder)} encoder, ${base.hiddenSize} wide`
    : `Encoder ${shown(base.encoder)}${layers}${adapters}`;
  const model = `${encoder}${base.decoder === "tree" ? "" : `; ${base.decoder} decoder`}`;
  const what = `${model}; ${base.epochs} epoch${base.epochs === 1 ? "" : "s"} on ${
    count(data.trained)
  } problems.${ours.length > 0 ? ` Our additions to the method: ${ours.join(" and ")}.` : ""}`;
  const isPapers = base.preset === "paper" && ["math23k", "ape210k"].includes(dataset) &&
    changes.every((change) => change === "holdOutValidation false");
  if (isPapers) return `${what} These are the paper's model and settings.`;
  if (base.preset === "smoke") return `${what} This size is for testing the kit: its scores mean nothing.`;
  const kin = base.preset === "gts" ? " Its published counterpart is GTS." : "";
  return `${what} This is not the paper's set-up, so it is no reproduction of the paper's SCR scores.${kin}`;
}

/** A warning for each split that the study's runs partly trained on, with the largest share among them. */
export function overlapNotes({ results }: Study): string[] {
  const scored = results.flatMap(({ record }) => Object.entries(record.scores));
  return [...Map.groupBy(scored, ([split]) => split)].flatMap(([split, runs]) => {
    const share = Math.max(...runs.map(([, { overlap }]) => overlap?.share ?? 0));
    return share > MAX_OVERLAP
      ? `Up to ${
        points(100 * share)
      }% of the ${split} problems were trained on, so their scores may be too high.`
      : [];
  });
}
