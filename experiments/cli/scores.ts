/** What `train` and `eval` print. */
import { MAX_OVERLAP } from "../../lib/data/overlap.ts";
import type { NetworkName } from "../../lib/method/networks.ts";
import type { Calibration } from "../../lib/study/statistics/calibration.ts";
import type { Accuracy, Overlap, Run, Scores } from "../../lib/store/record.ts";
import { fileName } from "../../lib/support/paths.ts";
import { aligned } from "./output.ts";

/** One split's scores, with those of the other splits that were scored. */
export interface ScoreReport {
  preset: string;
  dataset: string;
  fold: number | null;
  split: string;
  problems: number;
  /** Null only where a run diverged before it could be scored. */
  source: Accuracy | null;
  subnetwork: Accuracy | null;
  /** A run of format version 1 did not count it. */
  overlap?: Overlap;
  /** The scores without the answer check, where the others are with it. */
  unchecked?: Scores["unchecked"];
  /** Only `eval` gives it, for the main split. */
  calibration?: Record<NetworkName, Calibration | null>;
  otherSplits: Record<string, Scores>;
}

export function reportOfRun({ record: { config, scores } }: Run): ScoreReport {
  const { test, ...otherSplits } = scores;
  const { preset, dataset, fold } = config;
  const main = test ?? { problems: 0, source: null, subnetwork: null };
  return { preset, dataset, fold, split: "test", ...main, otherSplits };
}

export function percent(value: number | null, interval: readonly [number, number] | null): string {
  if (value === null || !interval) return "    –";
  return `${value.toFixed(1).padStart(5)}% (${interval[0].toFixed(1)} to ${interval[1].toFixed(1)})`;
}

type SplitScores = Pick<ScoreReport, "problems" | "source" | "subnetwork" | "overlap" | "unchecked">;

/** A row for each network, and below them the same without the answer check and on new problems alone. */
function rowsOf(split: string, scores: SplitScores): string[][] {
  const rows = (["source", "subnetwork"] as const).flatMap((network) => {
    const accuracy = scores[network];
    if (!accuracy) return [];
    const answer = percent(accuracy.answerAccuracy, accuracy.answerInterval);
    const equation = percent(accuracy.equationAccuracy, accuracy.equationInterval);
    return [[split, String(scores.problems), network, answer, equation]];
  });
  const rest = (scores.overlap?.share ?? 0) > MAX_OVERLAP && scores.overlap?.rest;
  const { problems, unchecked } = scores;
  return [
    ...rows,
    ...unchecked ? rowsOf(`${split}, no answer check`, { problems, ...unchecked }) : [],
    ...rest ? rowsOf(`${split}, not trained on`, rest) : [],
  ];
}

/** The reported network's calibration error, and four points of its risk–coverage curve. */
function calibrationLines({ calibration, split }: ScoreReport): string[] {
  const network = calibration?.subnetwork ? "subnetwork" : "source", own = calibration?.[network];
  if (!own) return [];
  const points = new Set(
    [25, 50, 75, 100].map((least) => own.riskCoverage.find(({ coverage }) => coverage >= least)!),
  );
  return [
    "",
    `Calibration error (${split}, ${network}): ${own.error.toFixed(1)} points, ` +
    `at a mean probability of ${own.meanProbability.toFixed(1)}%`,
    ...aligned([
      ["answering from probability", "coverage", "risk of a wrong answer"],
      ...[...points].map(({ probability, coverage, risk }) => [
        probability.toFixed(3),
        `${coverage.toFixed(0).padStart(3)}%`,
        `${risk.toFixed(1).padStart(5)}%`,
      ]),
    ]),
  ];
}

/** Such as `on math23k, fold 2`. */
export function onData({ dataset, fold }: Pick<ScoreReport, "dataset" | "fold">): string {
  return `on ${fileName(dataset)}${fold === null ? "" : `, fold ${fold}`}`;
}

export function describeScores(report: ScoreReport): string[] {
  const splits = [[report.split, report] as const, ...Object.entries(report.otherSplits)];
  const rows = splits.flatMap(([split, scores]) => rowsOf(split, scores));
  const title = `Preset ${report.preset} ${onData(report)}`;
  if (rows.length === 0) return [`${title}: no scores`];
  const header = ["split", "problems", "network", "answer accuracy", "equation accuracy"];
  return [`${title}, with 95% intervals`, ...aligned([header, ...rows]), ...calibrationLines(report)];
}
