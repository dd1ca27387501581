/** Learning curves: a panel for each figure, and a line for each variation. */
import type { Data } from "plotly.js-dist-min";
import type { EpochRecord, Run } from "../../store/record.ts";
import { inOrder } from "../../study/measures/runs.ts";
import type { Study } from "../../study/studies.ts";
import { ARM_NAMES, describeVariation } from "../../study/variations.ts";
import { counted } from "../../support/plural.ts";
import type { Figure } from "../types.ts";
import { ARM_COLOURS, COLOURS, figureOf, LEGEND_BELOW, validationText, wrapped } from "./style.ts";

type Curve = (epoch: EpochRecord) => number | null | undefined;

/** As a share of the plot's height. */
const PANEL_GAP = 0.05;

const MOST_SHOWN = 7;

const accuracyOf: Curve = ({ validation }) => validation?.subnetwork ?? validation?.source;
const nllOf: Curve = ({ nll }) => nll.source;

const CURVES: readonly [title: string, of: Curve][] = [
  ["Validation (%)", accuracyOf],
  ["Training NLL", nllOf],
  ["KL per node", ({ kl }) => kl],
];

/** Each epoch's mean over the seeds. Its hover text has the seeds' range, and for an accuracy the problems' interval. */
function meanByEpoch(
  label: string,
  runs: readonly Run[],
  of: Curve,
): { x: number[]; y: number[]; hovertext: string[] } {
  const epochs = Map.groupBy(
    runs.flatMap(({ history }) => history).filter((one) => Number.isFinite(of(one))),
    ({ epoch }) => epoch,
  );
  const short = (value: number): number => Number(value.toPrecision(3));
  const rows = [...epochs].map(([epoch, records]) => {
    const values = records.map((record) => of(record)!);
    const mean = Number((values.reduce((sum, value) => sum + value) / values.length).toPrecision(5));
    const range = values.length > 1
      ? `, from ${short(Math.min(...values))} to ${short(Math.max(...values))}`
      : "";
    const value = of === accuracyOf ? validationText(runs[0], mean) : short(mean);
    return {
      epoch,
      mean,
      text: `${label}<br>epoch ${epoch}: ${value}<br>${counted(values.length, "seed")}${range}`,
    };
  });
  return {
    x: rows.map(({ epoch }) => epoch),
    y: rows.map(({ mean }) => mean),
    hovertext: rows.map(({ text }) => text),
  };
}

/** Each variation's mean over its seeds. Where there are many, those that are not arms start hidden. */
export function curvesFigure(study: Study): Figure[] {
  const arms: readonly string[] = ARM_NAMES;
  const place = (label: string): number => arms.includes(label) ? arms.indexOf(label) : arms.length;
  const own = inOrder(study).filter(({ record }) => record.config.fold === study.base.fold);
  // The folds of a cross-validation are drawn only where there is nothing else.
  const runs = own.length > 0 ? own : inOrder(study);
  const variations = [...Map.groupBy(runs, ({ record }) => describeVariation(record.config))]
    .sort(([a], [b]) => place(a) - place(b));
  // Plain training has no KL, and a run may have no validation split.
  const panels = CURVES.filter(([, of]) =>
    of === nllOf || study.results.some(({ history }) => history.some((epoch) => Number.isFinite(of(epoch))))
  );
  const data = variations.flatMap(([variation, results], v) => {
    const label = wrapped(variation, 36).join("<br>"), arm = ARM_NAMES[place(variation)];
    return panels.map(([, of], c): Data => ({
      type: "scatter",
      mode: study.base.epochs > 3 ? "lines" : "lines+markers",
      name: label,
      legendgroup: label,
      showlegend: of === nllOf,
      visible: v < MOST_SHOWN ? true : "legendonly",
      ...meanByEpoch(label, results, of),
      hoverinfo: "text",
      yaxis: c === 0 ? "y" : `y${c + 1}`,
      line: arm
        ? { color: ARM_COLOURS[arm], width: arm === "scr" ? 2.5 : 1.5 }
        : { color: COLOURS[v % COLOURS.length], width: 1.5, dash: "dot" },
    }));
  });
  const stride = (1 + PANEL_GAP) / panels.length;
  const axes = panels.map(([text, of], c) => [`yaxis${c ? c + 1 : ""}`, {
    title: { text },
    domain: [Math.max(0, 1 - (c + 1) * stride + PANEL_GAP), 1 - c * stride].map((edge) =>
      Number(edge.toFixed(4))
    ),
    ...of === nllOf && { type: "log", dtick: "D2", minorloglabels: "complete" },
  }]);
  const layout = {
    height: 170 * panels.length + 20 * Math.min(variations.length, 2 * MOST_SHOWN),
    showlegend: true,
    legend: { ...LEGEND_BELOW, tracegroupgap: 0 },
    xaxis: {
      title: { text: "Epoch" },
      ...study.base.epochs <= 6 && { dtick: 1 },
      anchor: panels.length > 1 ? `y${panels.length}` : "y",
    },
    ...Object.fromEntries(axes),
  };
  const about = { kind: "curves", title: "Learning curves", table: null };
  return [figureOf(study, about, "as means over seeds", data, layout)];
}
