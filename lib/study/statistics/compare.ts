/** Tests of the difference between two scores. docs/experiments.md says what each one covers. */
import { wilsonInterval, Z_95 } from "../../support/interval.ts";
import { fisherP, mcNemarP, t95, tTestP } from "./distributions.ts";
import { noisyMean } from "./noise.ts";
import { align, type Grid, influence, type Outcome, type Sample, sharedSeeds, tally } from "./sample.ts";

/** A first and a second sample, on the same test split. */
export type Pair = readonly [Sample, Sample];

export interface Difference {
  /** First less second, in points, on the seeds that both have. */
  value: number;
  interval: [number, number];
  /** Two-sided, and not adjusted for the number of comparisons. */
  p: number;
  test: "McNemar" | "Fisher" | "t over problems" | "t over problems and seeds";
  seeds: number;
  /** The two scores on those seeds, in percent. Null for a sum of differences. */
  scores: [number, number] | null;
}

type Grids = readonly [Grid<Outcome>, Grid<Outcome>];
type Result = Omit<Difference, "seeds" | "scores">;

/** With fewer problems in a group, a t-test would mistake a lack of variation for certainty. */
const FEWEST_PROBLEMS = 10;

/** A difference of two scores lies within ±100 points, and a sum of `terms` differences within that many times as much. */
function around(centre: number, half: number, terms = 1): [number, number] {
  return [Math.max(centre - half, -100 * terms), Math.min(centre + half, 100 * terms)];
}

/** One seed, and the same problems on both sides. The interval is Agresti and Min's. */
function mcNemar([[first], [second]]: Grids): Result {
  const wins = first.filter((hit, i) => hit && !second[i]).length;
  const losses = second.filter((hit, i) => hit && !first[i]).length;
  const n = first.length + 2;
  const error = Math.sqrt(wins + losses + 1 - (wins - losses) ** 2 / n) / n;
  const interval = around(100 * (wins - losses) / n, 100 * Z_95 * error);
  return {
    value: 100 * (wins - losses) / first.length,
    interval,
    p: mcNemarP(wins, losses),
    test: "McNemar",
  };
}

/** One seed, and two groups that share no problem. The interval is Newcombe's. */
function fisher(grids: Grids): Result {
  const [a, b] = grids.map(tally).map(({ hits, total }) => {
    const [low, high] = wilsonInterval(hits, total);
    const share = 100 * hits / total;
    return { hits, total, share, below: share - low, above: high - share };
  });
  const value = a.share - b.share;
  const interval: [number, number] = [
    value - Math.hypot(a.below, b.above),
    value + Math.hypot(a.above, b.below),
  ];
  return { value, interval, p: fisherP(a.hits, a.total, b.hits, b.total), test: "Fisher" };
}

function tTest(pairs: readonly Grids[]): Result {
  const { mean, variance, freedom } = noisyMean(pairs.map((grids) => {
    const [first, second] = grids.map(influence);
    return first.map((row, s) => row.map((x, i) => x - second[s][i]));
  }));
  // Two sides that never differed here could still differ on the next problem.
  const error = Math.max(Math.sqrt(variance), 1 / pairs[0][0][0].length);
  return {
    value: 100 * mean,
    interval: around(100 * mean, 100 * t95(freedom) * error, pairs.length),
    p: Math.abs(mean) < 1e-12 ? 1 : tTestP(mean / error, freedom),
    test: pairs[0][0].length === 1 ? "t over problems" : "t over problems and seeds",
  };
}

/**
 * The difference between two scores, paired by seed and by problem. Given several pairs, each on problems
 * of its own, it is the sum of their differences. Null if they share no seed, or have too few problems.
 */
export function compare(...pairs: readonly Pair[]): Difference | null {
  const seeds = sharedSeeds(pairs.flat());
  const grids = pairs.map((pair) => align(pair, seeds) as unknown as Grids);
  const fewest = Math.min(...grids.flat().map((grid) => tally(grid).total));
  if (fewest === 0) return null;
  const [a, b] = grids[0].map(tally).map(({ hits, total }) => 100 * hits / total);
  const basis: Omit<Difference, keyof Result> = {
    seeds: seeds.length,
    scores: pairs.length === 1 ? [a, b] : null,
  };

  if (seeds.length === 1 && pairs.length === 1) {
    const [[first], [second]] = grids[0];
    const shared = first.filter((outcome, i) => outcome !== null && second[i] !== null).length;
    if (shared === first.length) return { ...mcNemar(grids[0]), ...basis };
    if (shared === 0) return { ...fisher(grids[0]), ...basis };
  }
  return fewest < FEWEST_PROBLEMS * seeds.length ? null : { ...tTest(grids), ...basis };
}
