/** Set-ups: the studies that share a size and a schedule, and so share a column of the paper's tables. */
import { baselinesIn } from "../config/baselines/choose.ts";
import type { Result } from "./results.ts";
import type { StoredPlan } from "./stored_plans.ts";
import type { Study } from "./studies.ts";
import type { Sweep } from "./sweeps.ts";
import { describeVariation } from "./variations.ts";

/** The front page has room for this many. */
export const MOST_SETUPS = 3;

export interface Setup {
  /** Its first study, with only the changes that all its models share. */
  study: Study;
  /** A study for each model that was run, those without a baseline's parts first. Ape210k's go with Math23k's. */
  studies: Study[];
  /** The runs that it was warm-started from, first to last, as far as the results have them. */
  ancestors: Result[];
  /** Whether it is only a stage of plain training that other runs went on from. */
  isTrunk: boolean;
}

/** The baseline that the study's model is, or null for the model that SCR's rows have. */
export const baselineOf = ({ base }: Study): string | null =>
  baselinesIn(base).map(({ title }) => title).join(" + ") || null;

export const resultsIn = ({ studies }: Setup): Result[] => studies.flatMap(({ results }) => results);

/** The set-up's study of one model on one dataset. It has no results if that was not run. */
export function studyIn(setup: Setup, baseline: string | null, dataset = setup.study.dataset): Study {
  return setup.studies.find((study) => study.dataset === dataset && baselineOf(study) === baseline) ??
    { ...setup.study, dataset, results: [] };
}

/** The study's departures from its preset, less those that make it a baseline. */
function sharedChanges({ base, changes }: Study): string[] {
  const own = baselinesIn(base).flatMap(({ parts }) =>
    Object.entries(parts).map(([name, value]) => `${name} ${value}`)
  );
  return changes.filter((change) => ![...own, "encoder graph"].includes(change));
}

function ancestorsOf({ record }: Result, all: readonly Result[]): Result[] {
  const parent = all.find((other) => other.record.name === record.parent);
  return parent ? [...ancestorsOf(parent, all.filter((other) => other !== parent)), parent] : [];
}

/** The set-ups that the studies make up, in the order of their first studies. */
export function setupsOf(studies: readonly Study[]): Setup[] {
  const all = studies.flatMap(({ results }) => results);
  const parents = new Set(all.map(({ record }) => record.parent));
  const isApe = ({ dataset }: Study): boolean => dataset === "ape210k";
  const alike = Map.groupBy(
    studies,
    (study) =>
      JSON.stringify([isApe(study) ? "math23k" : study.dataset, study.base.preset, sharedChanges(study)]),
  );
  return [...alike.values()].map((own) => {
    own.sort((a, b) =>
      +isApe(a) - +isApe(b) || (baselineOf(a) ?? "").localeCompare(baselineOf(b) ?? "", "en")
    );
    return {
      study: { ...own[0], changes: sharedChanges(own[0]) },
      studies: own,
      ancestors: ancestorsOf(own[0].results[0], all),
      isTrunk: own.flatMap(({ results }) => results)
        .every(({ record }) => record.config.variant === "single" && parents.has(record.name)),
    };
  });
}

/** How many models and variations the set-up has, besides those that only a user's sweep tried. */
export function breadthOf({ studies }: Setup, sweeps: readonly Sweep[]): number {
  const swept = new Set(sweeps.flatMap(({ points }) => points.flatMap(({ runs }) => runs)));
  return new Set(studies.flatMap(({ results }, i) =>
    results.filter(({ record }) => !swept.has(record.name))
      .map(({ record }) => `${i} ${describeVariation(record.config)}`)
  )).size;
}

/**
 * The front page's set-ups, where the folder names none. Those that compare something come first, the newest plan's
 * before the others. All are on one dataset. No score has a say.
 */
export function usualSetups(
  setups: readonly Setup[],
  sweeps: readonly Sweep[],
  plans: readonly StoredPlan[],
): Setup[] {
  const ranked = setups.filter(({ isTrunk }) => !isTrunk).map((setup) => {
    const names = new Set(resultsIn(setup).map(({ record }) => record.name));
    const newness = plans.findLastIndex(({ runs }) => names.has(runs[0]));
    return { setup, newness, breadth: Math.min(breadthOf(setup, sweeps), 2) };
  }).sort((a, b) => b.breadth - a.breadth || b.newness - a.newness);
  return ranked.filter(({ setup, breadth }, i) =>
    i === 0 || breadth > 0 && setup.study.dataset === ranked[0].setup.study.dataset
  ).slice(0, MOST_SETUPS).map(({ setup }) => setup);
}
