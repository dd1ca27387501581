/** From a cell's outcomes to its score. */
import { intervalOf } from "../study/statistics/interval.ts";
import { tally } from "../study/statistics/sample.ts";
import { DataFrame } from "./danfo.ts";
import { divergedSeeds, type Measure } from "./measure.ts";
import type { Cell, ScoreRow } from "./types.ts";
import { bracketed, count, points } from "./words.ts";

/** Enough for any use, and few enough that the last bit of a logarithm does not show. */
export const rounded = (value: number): number => Number(value.toFixed(4));

/** The figures of a score that has none. */
export const NO_FIGURES = {
  value: null,
  ci_low: null,
  ci_high: null,
  seed_sd: null,
  problems: null,
} as const;

/** Null where the score does not apply: the runs lack the split, or no problem counts. */
export function scoreOf(measure: Measure): ScoreRow | null {
  const { subject: { title, study }, split, metric, results, sample } = measure;
  const seeds = new Set(results.map(({ record }) => record.config.seed)).size;
  const row: ScoreRow = {
    model: title,
    dataset: study.dataset,
    split,
    metric,
    subset: measure.subset ?? null,
    preset: study.base.preset,
    settings: study.changes.join(", ") || null,
    origin: "measured",
    ...NO_FIGURES,
    seeds,
    status: "not run",
    note: measure.note ?? null,
    runs: results.map(({ record }) => record.name).join(" ") || null,
  };
  if (seeds === 0) return row;
  const diverged = divergedSeeds(measure);
  if (diverged > 0) {
    return { ...row, status: "diverged", note: seeds > 1 ? `${diverged} of ${seeds} seeds` : null };
  }

  const tallies = [...sample.values()].map((outcomes) => tally([[...outcomes.values()]])).filter((
    { total },
  ) => total > 0);
  if (tallies.length === 0) return null;
  const bySeed = new DataFrame(tallies);
  const [hits, totals] = [bySeed.column("hits").mul(100), bySeed.column("total")];
  const [ci_low, ci_high] = intervalOf(sample).map(rounded);
  return {
    ...row,
    value: rounded(hits.sum() / totals.sum()),
    ci_low,
    ci_high,
    seed_sd: tallies.length > 1 ? rounded(hits.div(totals).std()) : null,
    seeds: tallies.length,
    problems: rounded(totals.mean()),
    status: "ok",
  };
}

/** A score as a table shows it. `withCount` adds its number of problems. */
export function cellOf(score: ScoreRow | null, withCount = false): Cell {
  if (!score) return { text: "–", tone: "quiet" };
  const { status, value, ci_low, ci_high, seed_sd, seeds, problems, note } = score;
  if (status === "not run") return { text: "not run", detail: note ?? undefined, tone: "quiet" };
  if (value === null) return { text: "△", detail: note ?? "diverged" };
  const details = [
    ci_low !== null && ci_high !== null && bracketed(ci_low, ci_high),
    seed_sd !== null && `±${points(seed_sd)} (${seeds} seeds)`,
    withCount && problems !== null && `n = ${count(problems)}`,
  ];
  return { text: points(value), detail: details.filter(Boolean).join(" ") || undefined };
}
