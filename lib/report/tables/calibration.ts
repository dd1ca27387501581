/** How far the probabilities of SCR and of its control can be trusted. Older records have no probabilities. */
import type { ArmName } from "../../config/arms.ts";
import { type Calibration, calibrationOf } from "../../study/statistics/calibration.ts";
import type { Study } from "../../study/studies.ts";
import { listBlock } from "../block.ts";
import { accuracy, predictionsOf } from "../measure.ts";
import { cellOf, NO_FIGURES, rounded, scoreOf } from "../score.ts";
import type { ScoreRow, Table } from "../types.ts";
import { points } from "../words.ts";
import { armSubjects } from "./accuracy.ts";

/** On the test problems, with all seeds pooled: SCR's sub-network, and then its controls. */
export function calibrationsIn(study: Study): (Calibration & { arm: ArmName; score: ScoreRow })[] {
  return (["scr", "equal-steps", "plain"] as const).flatMap((arm) => {
    const subject = armSubjects(study, arm).at(-1)!, measure = accuracy(subject);
    const found = calibrationOf(
      measure.results.flatMap((run) => predictionsOf(run, "test", subject.network)),
    );
    const score = found && scoreOf(measure);
    return score?.status === "ok" ? [{ ...found!, arm, score }] : [];
  });
}

export function calibrationTable(studies: readonly Study[]): Table {
  const columns = ["Model", "Accuracy", "Mean probability", "Calibration error"];
  return {
    name: "calibration",
    title: "Calibration",
    caption:
      "The expected calibration error (ECE) is the mean gap, in points, between a network's probability for " +
      "its expression and its accuracy on the test problems. Lower is better.",
    blocks: studies.flatMap((study) => {
      const found = calibrationsIn(study);
      const rows = found.map(({ score, meanProbability, error }) => [
        score.model,
        cellOf(score).text,
        points(meanProbability),
        points(error),
      ]);
      const scores = found.map(({ score, error }) => {
        const { problems } = score;
        return { ...score, ...NO_FIGURES, metric: "calibrationError", value: rounded(error), problems };
      });
      return found.length > 0 ? [{ ...listBlock(study, columns, rows), scores }] : [];
    }),
  };
}
