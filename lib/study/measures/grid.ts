/** A grid's points, with the best chosen on validation data. */
import type { Config } from "../../config/config.ts";
import type { Result } from "../results.ts";
import { align, sharedSeeds, tally } from "../statistics/sample.ts";
import { changesOf, resultsOf, studiesOf, type Study } from "../studies.ts";
import type { Sweep } from "../sweeps.ts";
import { GRIDS, sweepPoint, type SweptSetting } from "../variations.ts";
import { accuracy, CHOSEN, divergedSeeds, mainSubject, type Measure, problemsOf } from "./measure.ts";
import { SETTING_TITLES } from "./names.ts";

export interface Point {
  /** One for each axis. */
  values: string[];
  name: string;
  validation: Measure;
  test: Measure;
}

export interface MeasuredGrid {
  /** What the points have in common. */
  study: Study;
  /** The settings' titles. */
  axes: string[];
  points: Point[];
  /** The best on validation data, if there is a choice to make. */
  chosen: Point | null;
}

export function pointOf(study: Study, config: Config, axes: readonly string[], values: string[]): Point {
  const name = axes.map((axis, i) => `${axis} ${values[i]}`).join(", ");
  const subject = mainSubject(study, config, name);
  return { values, name, validation: accuracy(subject, "validation"), test: accuracy(subject) };
}

export function areOnSameProblems(points: readonly Point[]): boolean {
  return new Set(points.filter(({ test }) => test.results.length > 0).map(({ test }) => problemsOf(test)))
    .size <= 1;
}

/**
 * The points, with the best on validation data chosen. Only the seeds that every point has take part, so that all
 * are judged alike, and the validation scores are then those of these seeds. The first wins a tie.
 */
export function gridOf(study: Study, axes: string[], given: Point[]): MeasuredGrid {
  const fit = given.filter(({ validation }) => validation.sample.size > 0 && divergedSeeds(validation) === 0);
  const samples = fit.map(({ validation }) => validation.sample);
  const seeds = fit.length > 1 && areOnSameProblems(fit) ? sharedSeeds(samples) : [];
  if (seeds.length === 0) return { study, axes, points: given, chosen: null };
  const hits = align(samples, seeds).map((grid) => tally(grid).hits);
  const best = fit[hits.indexOf(Math.max(...hits))];
  const points = given.map((point) => {
    if (!fit.includes(point)) return point;
    const { validation, test } = point, note = point === best ? CHOSEN : undefined;
    const results = validation.results.filter(({ record }) => seeds.includes(record.config.seed));
    const sample = new Map([...validation.sample].filter(([seed]) => seeds.includes(seed)));
    return { ...point, validation: { ...validation, results, sample, note }, test: { ...test, note } };
  });
  return { study, axes, points, chosen: points[given.indexOf(best)] };
}

/** A point's runs have one idea, though the first release hashed it without its imports. */
function asOnePoint(results: readonly Result[]): Result[] {
  return results.map((result) => {
    const config = { ...result.record.config, ideaSource: results[0].record.config.ideaSource };
    return { ...result, record: { ...result.record, config } };
  });
}

/** A stored sweep with the results that it has so far. There is none until a run has finished. */
export function measureSweep(
  { settings, points: stored }: Sweep,
  results: readonly Result[],
): MeasuredGrid[] {
  const byName = new Map(results.map((result) => [result.record.name, result]));
  const found = stored.map(({ runs }) => asOnePoint(runs.flatMap((name) => byName.get(name) ?? [])));
  const [first] = found.flat();
  if (!first) return [];
  const studyOf = (own: Result[]): Study => {
    const { config } = (own[0] ?? first).record;
    return {
      dataset: studiesOf([own[0] ?? first])[0].dataset,
      base: config,
      changes: changesOf(config),
      results: own,
    };
  };
  const studies = found.map(studyOf);
  const common = studies[0].changes.filter((change) =>
    studies.every(({ changes }) => changes.includes(change))
  );
  const points = studies.map((study, i) => pointOf(study, study.base, settings, stored[i].values));
  return [gridOf({ ...studyOf([first]), changes: common }, settings, points)];
}

export const SWEPT = Object.keys(GRIDS) as readonly SweptSetting[];

/** The paper's grid and every other value that was run. A study with no sweep has none, unless it leads. */
export function sweepIn(study: Study, setting: SweptSetting, isLead: boolean): MeasuredGrid[] {
  const axes = [SETTING_TITLES[setting]];
  const run = [...new Set(study.results.map(({ record }) => record.config[setting]))]
    .filter((value) => resultsOf(study, sweepPoint(study.base, setting, value)).length > 0);
  if (!isLead && run.every((value) => value === 0 || value === study.base[setting])) return [];
  const points = [...new Set([...GRIDS[setting], ...run])].sort((a, b) => a - b)
    .map((value) => pointOf(study, sweepPoint(study.base, setting, value), axes, [String(value)]));
  return [gridOf(study, axes, points)];
}
