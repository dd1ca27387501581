/** A grid's points as a block: chosen on validation data, then compared on the test data. */
import type { Result } from "../../study/results.ts";
import { align, sharedSeeds, tally } from "../../study/statistics/sample.ts";
import { changesOf, studiesOf, type Study } from "../../study/studies.ts";
import type { Sweep } from "../../study/sweeps.ts";
import { comparison, measuredBlock } from "../block.ts";
import { accuracy, CHOSEN, divergedSeeds, mainSubject, type Measure, problemsOf } from "../measure.ts";
import type { Block, Table } from "../types.ts";
import type { Config } from "../../config/config.ts";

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

function areOnSameProblems(points: readonly Point[]): boolean {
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

/** Each point is tested against `anchor`. */
export function gridBlock(
  { study, axes, points, chosen }: MeasuredGrid,
  anchor: Point | null | undefined,
  showsMissing: boolean,
): Block[] {
  return measuredBlock(study, {
    columns: [axes.join(", "), "Validation", "Test"],
    rows: points.map((point) => ({
      name: point === chosen ? { text: point.name, detail: CHOSEN, tone: "strong" } : point.name,
      cells: [point.validation, point.test],
    })),
    comparisons: points.flatMap((point) =>
      anchor && point !== anchor && point.test.results[0] !== anchor.test.results[0] &&
        areOnSameProblems([point, anchor])
        ? comparison(`${point.name} − ${anchor.name.replace(/^Pruning/, "pruning")}`, [
          point.test,
          anchor.test,
        ])
        : []
    ),
    showsMissing,
  });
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

export function sweepTable(grids: readonly MeasuredGrid[]): Table {
  return {
    name: "sweep",
    title: "Sweeps",
    caption:
      "Answer accuracy, of the sub-network where there is one. The best point is chosen on validation data, with the " +
      "seeds that all points have. The others are then compared with it on the test data. Points on different problems are not compared.",
    blocks: grids.flatMap((grid) => gridBlock(grid, grid.chosen, true)),
  };
}
