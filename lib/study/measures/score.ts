/** From a measure to its score, with the interval. */
import { DataFrame } from "../../support/danfo.ts";
import { wilsonInterval } from "../../support/interval.ts";
import { intervalOf } from "../statistics/interval.ts";
import { tally } from "../statistics/sample.ts";
import { divergedSeeds, FIVE_FOLD, type Measure, type Metric } from "./measure.ts";

export type Origin = "measured" | "published";

/** One score, as a line of a table's CSV. Scores are percentages. */
export interface ScoreRow {
  model: string;
  dataset: string;
  split: string;
  metric: string;
  /** The problems that count, where they are not all of the split. */
  subset: string | null;
  preset: string | null;
  /** How the runs depart from the preset. */
  settings: string | null;
  origin: Origin;
  value: number | null;
  ci_low: number | null;
  ci_high: number | null;
  /** The standard deviation over seeds, if there are several. */
  seed_sd: number | null;
  seeds: number | null;
  /** The problems that count, as a mean over seeds. */
  problems: number | null;
  status: "ok" | "diverged" | "not run";
  note: string | null;
  /** The names of the runs behind it. */
  runs: string | null;
}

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

/** Each seed's hits without the answer check. */
function uncheckedTallies({ results, subject, split, metric }: Measure): { hits: number; total: number }[] {
  return [...Map.groupBy(results, ({ record }) => record.config.seed).values()].map((folds) => {
    const counts = { hits: 0, total: 0 };
    for (const { record } of folds) {
      const scores = record.scores[split === FIVE_FOLD || split.startsWith("fold ") ? "test" : split];
      const share = scores?.unchecked?.[subject.network]?.[metric as Metric] ?? null;
      if (share === null) continue;
      counts.hits += share * scores.problems / 100;
      counts.total += scores.problems;
    }
    return counts;
  });
}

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

  const tallies =
    (measure.isUnchecked
      ? uncheckedTallies(measure)
      : [...sample.values()].map((outcomes) => tally([[...outcomes.values()]])))
      .filter(({ total }) => total > 0);
  if (tallies.length === 0) return null;
  const bySeed = new DataFrame(tallies);
  const [hits, totals] = [bySeed.column("hits").mul(100), bySeed.column("total")];
  // An interval over several seeds takes each problem's outcome.
  const interval = !measure.isUnchecked
    ? intervalOf(sample)
    : tallies.length === 1
    ? wilsonInterval(tallies[0].hits, tallies[0].total)
    : [];
  const [ci_low = null, ci_high = null] = interval.map(rounded);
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
