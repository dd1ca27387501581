/** How far the probabilities of SCR and of its control can be trusted. Older records have no probabilities. */
import { calibrationsIn } from "../../study/measures/arms.ts";
import { NO_FIGURES, rounded } from "../../study/measures/score.ts";
import type { Study } from "../../study/studies.ts";
import { cellOf, listBlock } from "../block.ts";
import type { Table } from "../types.ts";
import { points } from "../words.ts";

/** A study's block is headed by its own title, unless `headings` has one for it. */
export function calibrationTable(studies: readonly Study[], headings: readonly string[] = []): Table {
  const columns = ["Model", "Accuracy", "Mean probability", "Calibration error"];
  return {
    name: "calibration",
    title: "Calibration",
    caption:
      "The expected calibration error (ECE) is the mean gap, in points, between a network's probability for " +
      "its expression and its accuracy on the test problems. Lower is better.",
    blocks: studies.flatMap((study, i) => {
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
      const block = listBlock(study, columns, rows);
      return found.length > 0 ? [{ ...block, heading: headings[i] ?? block.heading, scores }] : [];
    }),
  };
}
