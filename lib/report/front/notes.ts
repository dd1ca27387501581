/** What a reader must be told of the set-ups and of the figures. Each thing is said once on a page. */
import { baselinesIn } from "../../config/baselines/choose.ts";
import { trainingSourcesOf } from "../../data/datasets.ts";
import { MAX_OVERLAP } from "../../data/overlap.ts";
import { isFromScratch } from "../../model/stack.ts";
import { resultsIn, type Setup } from "../../study/setups.ts";
import { shown } from "../../support/paths.ts";
import { counted } from "../../support/plural.ts";
import { capitalised, listed, points } from "../words.ts";
import type { Featured } from "./side_by_side.ts";

function isPapers({ study: { base, changes, dataset } }: Setup): boolean {
  return base.preset === "paper" && ["math23k", "ape210k"].includes(dataset) &&
    changes.every((change) => change === "holdOutValidation false");
}

function modelNote({ study: { base, results } }: Setup): string {
  const { data } = (results.find(({ record }) => record.config.fold === base.fold) ?? results[0]).record;
  const layers = base.encoderLayers === null ? "" : `, its first ${counted(base.encoderLayers, "layer")}`;
  const adapters = base.adapterRank === null
    ? ""
    : `, frozen, with adapters (LoRA) of rank ${base.adapterRank}`;
  const encoder = isFromScratch(base.encoder)
    ? `${capitalised(shown(base.encoder))} encoder, ${base.hiddenSize} wide, with no pretraining`
    : `Encoder ${shown(base.encoder)}${layers}${adapters}`;
  return `${encoder}; ${counted(base.epochs, "epoch")} on ${counted(data.trained, "problem")}.`;
}

/** Empty for a set-up that began from no other run. */
function startNote({ study: { base, results }, ancestors }: Setup, hasTrunk: boolean): string {
  if (base.initWeights === null) return "";
  const configs = ancestors.map(({ record }) => record.config);
  const epochs = counted(
    ancestors.reduce((sum, { record, history }) => sum + (record.selectedEpoch ?? history.length), 0),
    "epoch",
  );
  const start = hasTrunk
    ? `one trunk: ${configs[0].initWeights ? "at least " : ""}${epochs} of plain training, in ${
      counted(configs.length, "stage")
    }`
    : `the weights of ${results[0].record.parent ?? "another run"}`;
  const isMerged = base.adapterRank === null && configs.at(-1)?.adapterRank;
  return `Every arm and seed, SCR too, began from ${start}${
    isMerged ? ", whose adapters were then merged" : ""
  }.`;
}

/** Empty unless the runs that the set-up began from learnt from other data than its own. */
function earlierDataNote({ study: { base }, ancestors }: Setup): string {
  const earlier = new Set(ancestors.flatMap(({ record }) => trainingSourcesOf(record.config)));
  const others = [...earlier.difference(new Set(trainingSourcesOf(base)))];
  return others.length > 0 ? `Those weights had also learnt from ${listed(others.map(shown))}.` : "";
}

/** A warning for each split that the runs partly trained on, with the largest share among them. */
function overlapNotes(setup: Setup): string[] {
  const scored = resultsIn(setup).flatMap(({ record }) => Object.entries(record.scores));
  return [...Map.groupBy(scored, ([split]) => split)].flatMap(([split, runs]) => {
    const share = Math.max(...runs.map(([, { overlap }]) => overlap?.share ?? 0));
    const warning = `Up to ${
      points(100 * share)
    }% of the ${split} problems were trained on, so their scores may be too high.`;
    return share > MAX_OVERLAP ? [warning] : [];
  });
}

/** What was trained, from what, and what of it is not the paper's. */
export function setupNote(setup: Setup): string {
  const { study: { base }, ancestors } = setup;
  const hasTrunk = ancestors.length > 0 &&
    ancestors.every(({ record }) => record.config.variant === "single");
  const stages = [base, ...ancestors.map(({ record }) => record.config)];
  const ours = [
    hasTrunk && "the trunk",
    base.quantityForms && "the quantities' forms",
    stages.some(({ distractors, relatedDistractors }) => distractors > 0 || relatedDistractors > 0) &&
    "irrelevant sentences in training",
    base.answerCheck && "the answer check",
  ].filter((addition) => addition !== false);
  return [
    modelNote(setup),
    startNote(setup, hasTrunk),
    earlierDataNote(setup),
    ours.length > 0 && `Our additions to the method: ${listed(ours)}.`,
    isPapers(setup) && "These are the paper's model and settings.",
    base.preset === "smoke" && "This size is for testing the kit: its scores mean nothing.",
    ...overlapNotes(setup),
  ].filter(Boolean).join(" ");
}

/** The notes to the paper's tables. */
export function paperNotes(setups: readonly Featured[]): string[] {
  const others = setups.filter((setup) => !isPapers(setup)).map(({ letter }) => letter);
  const baselines = setups.flatMap(({ studies }) => studies.flatMap(({ base }) => baselinesIn(base)));
  return [
    "Published figures are quoted from the paper, whose SCR fine-tunes a whole Chinese RoBERTa for 80 epochs. " +
    `All others were measured with this kit.${
      others.length > 0
        ? ` Those in ${listed(others)} are no reproduction of the paper's, whose set-up is another.`
        : ""
    }`,
    "Scores are percentages, and ± is half the width of the 95% interval. With one seed, it covers the choice of " +
    "problems only. A number in parentheses counts several seeds: the score is then their mean, and the interval " +
    "covers them too. △ marks divergence. A set-up has no column where it has no run.",
    [
      "SCR takes two optimiser steps a batch. “Equal steps” is our control: plain training that takes two as well. " +
      "In a set-up's column, a baseline has that set-up's encoder, size and schedule, and is trained at equal steps, " +
      "or with one step a batch where † marks it.",
      ...new Set(baselines.flatMap(({ caveat }) => caveat ?? [])),
    ].join(" "),
  ];
}

export const TESTS_NOTE: string =
  "A comparison uses the seeds that both sides have. “Beyond noise” means p < 0.05, with both seeds and problems " +
  "taken as random. With one seed, a test shows only that two trained models differ. “Within noise” does not mean " +
  "equal: the interval shows how large a difference could hide there. No p-value is adjusted for multiple tests.";
