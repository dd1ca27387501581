/** From two measures to the test of their difference. */
import { compare, type Difference } from "../statistics/compare.ts";
import { divergedSeeds, type Measure } from "./measure.ts";
import { rounded } from "./score.ts";

/** One test of a difference, in points, as a line of `comparisons.csv`. */
export interface ComparisonRow {
  comparison: string;
  dataset: string;
  preset: string;
  settings: string | null;
  /** The two scores on the seeds that both have. Null where the difference is one of differences. */
  first: number | null;
  second: number | null;
  difference: number;
  ci_low: number;
  ci_high: number;
  p: number;
  test: string;
  seeds: number;
  verdict: string;
}

export function verdictOf({ value, p, seeds }: Pick<Difference, "value" | "p" | "seeds">): string {
  if (p >= 0.05) return "Within noise";
  return `${value > 0 ? "Higher" : "Lower"}, ${seeds > 1 ? "beyond noise" : "on this one seed"}`;
}

/** The test of each pair's first less its second, summed. There is none if a side is not run or diverged. */
export function comparison(
  name: string,
  ...pairs: readonly (readonly [Measure, Measure])[]
): ComparisonRow[] {
  if (pairs.flat().some((measure) => divergedSeeds(measure) > 0)) return [];
  const found = compare(...pairs.map(([first, second]) => [first.sample, second.sample] as const));
  if (!found) return [];
  const { dataset, base, changes } = pairs[0][0].subject.study;
  const [difference, ci_low, ci_high] = [found.value, ...found.interval].map(rounded);
  const [first, second] = found.scores?.map(rounded) ?? [null, null];
  return [{
    comparison: name,
    dataset,
    preset: base.preset,
    settings: changes.join(", ") || null,
    first,
    second,
    difference,
    ci_low,
    ci_high,
    p: Number(found.p.toPrecision(4)),
    test: found.test,
    seeds: found.seeds,
    verdict: verdictOf(found),
  }];
}
