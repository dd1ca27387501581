/** The noise of a mean over seeds and problems, when both are random draws. */
import type { Grid } from "./sample.ts";

export interface Noisy {
  mean: number;
  /** The variance of the mean. */
  variance: number;
  /** Its degrees of freedom, by Satterthwaite's rule. */
  freedom: number;
}

const sum = (values: readonly number[]): number => values.reduce((a, b) => a + b, 0);
const mean = (values: readonly number[]): number => sum(values) / values.length;

function varianceOfMean(values: readonly number[]): number {
  const centre = mean(values);
  return sum(values.map((value) => (value - centre) ** 2)) / Math.max(1, values.length - 1) / values.length;
}

/** A two-way analysis of variance. Each mean square is divided by the number of cells. */
function analyse(
  grid: Grid<number>,
): { bySeed: number[]; problems: number; residual: number; freedom: number } {
  const bySeed = grid.map(mean);
  const byProblem = grid[0].map((_, i) => mean(grid.map((row) => row[i])));
  const overall = mean(bySeed);
  const squares = sum(
    grid.map((row, s) => sum(row.map((x, i) => (x - bySeed[s] - byProblem[i] + overall) ** 2))),
  );
  const freedom = Math.max(1, byProblem.length - 1);
  const residual = squares / Math.max(1, grid.length - 1) / freedom / (grid.length * byProblem.length);
  return { bySeed, problems: varianceOfMean(byProblem), residual, freedom };
}

/**
 * The sum of the grids' means. The grids share their seeds, and each has problems of its own.
 *
 * Seeds and problems are crossed random effects. The variance over problems and that over seeds each hold
 * the residual, so one residual is taken off, and no component may go below zero. With one seed only the
 * problems' part is left, and this is a t-test: one-sample for one grid, Welch's for two.
 */
export function noisyMean(grids: readonly Grid<number>[]): Noisy {
  const parts = grids.map(analyse);
  const bySeed = parts[0].bySeed.map((_, s) => sum(parts.map((part) => part.bySeed[s])));
  const seeds = varianceOfMean(bySeed);
  const residual = sum(parts.map((part) => part.residual));
  const variance = sum(parts.map((part) => Math.max(part.problems, part.residual))) +
    Math.max(0, seeds - residual);

  // Two seeds often agree by chance. That must not pass for knowing that seeds agree.
  const seedsDoubt = bySeed.length === 2
    ? Math.max(seeds, residual) ** 2
    : seeds ** 2 / Math.max(1, bySeed.length - 1);
  const doubt = sum(parts.map((part) => part.problems ** 2 / part.freedom)) + seedsDoubt;
  const most = sum(parts.map((part) => part.freedom));
  return {
    mean: mean(bySeed),
    variance,
    freedom: Math.max(1, doubt > 0 ? Math.min(most, variance ** 2 / doubt) : most),
  };
}
