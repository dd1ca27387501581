/** The risk–coverage curves of SCR and of its controls. */
import type { Data } from "plotly.js-dist-min";
import { calibrationsIn } from "../../study/measures/arms.ts";
import { ARM_TITLES } from "../../study/measures/names.ts";
import { rounded } from "../../study/measures/score.ts";
import type { Study } from "../../study/studies.ts";
import type { Figure } from "../types.ts";
import { points } from "../words.ts";
import { ARM_COLOURS, figureOf, LEGEND_BELOW } from "./style.ts";

export function riskFigure(study: Study): Figure[] {
  const data = calibrationsIn(study).map(({ arm, riskCoverage, error }): Data => ({
    type: "scatter",
    mode: "lines+markers",
    name: `${ARM_TITLES[arm]} (ECE ${points(error)})`,
    x: riskCoverage.map(({ coverage }) => rounded(coverage)),
    y: riskCoverage.map(({ risk }) => rounded(risk)),
    line: { color: ARM_COLOURS[arm] },
    hovertemplate: "%{y:.1f}% wrong, of the surest %{x:.0f}%<extra></extra>",
  }));
  const about = { kind: "risk-coverage", title: "Risk against coverage", table: "calibration" };
  return data.length === 0 ? [] : [figureOf(study, about, "on the test problems", data, {
    height: 320,
    showlegend: true,
    legend: LEGEND_BELOW,
    xaxis: { title: { text: "Problems answered, surest first (%)" }, range: [0, 102] },
    yaxis: { title: { text: "Wrong answers (%)" }, rangemode: "tozero" },
  })];
}
