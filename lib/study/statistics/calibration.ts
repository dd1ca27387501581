/** How far a network's probability for its expression can be trusted. docs/statistics.md defines the figures. */
import type { Prediction } from "../../store/record.ts";
import { checkList } from "../../support/arguments.ts";

/** The calibration error's bins, of equal width. */
const BINS = 10;
/** The risk–coverage curve has a point for each such step of coverage, in percent. */
const COVERAGE_STEP = 5;

/** What comes of answering only the problems with at least this probability. */
export interface CoveragePoint {
  /** The share of the problems that are answered, in percent. */
  coverage: number;
  /** The share of those answers that are wrong, in percent. */
  risk: number;
  /** The lowest probability among them, from 0 to 1. */
  probability: number;
}

export interface Calibration {
  /** The expected calibration error (ECE), in points: the mean gap between probability and accuracy over ten bins. */
  error: number;
  /** The mean probability, in percent. Above the accuracy, the network is overconfident. */
  meanProbability: number;
  /** By rising coverage, about 5 points apart. Equal probabilities are never parted, and the last point is at 100. */
  riskCoverage: CoveragePoint[];
}

interface Marked {
  probability: number;
  correct: boolean;
}

const sum = (values: readonly number[]): number => values.reduce((a, b) => a + b, 0);

function calibrationError(marked: readonly Marked[]): number {
  const bins = Map.groupBy(marked, ({ probability }) => Math.min(Math.floor(probability * BINS), BINS - 1));
  const gaps = [...bins.values()].map((bin) =>
    sum(bin.map(({ probability, correct }) => probability - +correct))
  );
  return 100 * sum(gaps.map(Math.abs)) / marked.length;
}

function riskCoverage(marked: readonly Marked[]): CoveragePoint[] {
  const surestFirst = marked.toSorted((a, b) => b.probability - a.probability);
  const stepOf = (coverage: number): number => Math.floor(coverage / COVERAGE_STEP);
  const points: CoveragePoint[] = [];
  let wrong = 0;
  surestFirst.forEach(({ probability, correct }, i) => {
    if (!correct) wrong++;
    if (surestFirst[i + 1]?.probability === probability) return;
    const coverage = 100 * (i + 1) / marked.length;
    if (stepOf(coverage) === stepOf(points.at(-1)?.coverage ?? 0)) return;
    points.push({ coverage, risk: 100 * wrong / (i + 1), probability });
  });
  return points;
}

/**
 * The calibration of one network's predictions on one split. Several seeds' predictions may be pooled.
 * Null if there are none, if they are unscored, or if any lacks its probability, as those of older records do.
 */
export function calibrationOf(
  predictions: readonly Pick<Prediction, "probability" | "correct">[],
): Calibration | null {
  checkList("calibrationOf", predictions, "predictions, such as solver.evaluate gives", "correct");
  const marked = predictions.filter((one): one is Marked =>
    typeof one.probability === "number" && one.correct !== null
  );
  if (marked.length === 0 || marked.length < predictions.length) return null;
  return {
    error: calibrationError(marked),
    meanProbability: 100 * sum(marked.map(({ probability }) => probability)) / marked.length,
    riskCoverage: riskCoverage(marked),
  };
}
