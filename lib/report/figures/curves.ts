/** Learning curves: a panel for each figure, and a line for each variation. */
import type { Data } from "plotly.js-dist-min";
import type { EpochRecord, Run } from "../../store/record.ts";
import type { Study } from "../../study/studies.ts";
import { ARM_NAMES, describeVariation } from "../../study/variations.ts";
import { inOrder } from "../tables/runs.ts";
import type { Figure } from "../types.ts";
import { studyTitle } from "../words.ts";
import { AXIS, CARD, COLOURS, LEGEND_BELOW, seedsText, titled, validationText, wrapped } from "./style.ts";

type Curve = (epoch: EpochRecord) => number | null | undefined;

/** As a share of the plot's height. */
const PANEL_GAP = 0.05;

const accuracyOf: Curve = ({ validation }) => validation?.subnetwork ?? validation?.source;
const nllOf: Curve = ({ nll }) => nll.source;

const CURVES: readonly [title: string, of: Curve][] = [
  ["Validation accuracy (%)", accuracyOf],
  ["Training NLL per node", nllOf],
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
      text: `${label}<br>epoch ${epoch}: ${value}<br>${seedsText(values.length)}${range}`,
    };
  });
  return {
    x: rows.map(({ epoch }) => epoch),
    y: rows.map(({ mean }) => mean),
    hovertext: rows.map(({ text }) => text),
  };
}

/** Each variation's mean over its seeds. Where there are many, those that are not arms start hidden. */
export function curvesFigure(study: Study, name: string): Figure {
  const arms: readonly string[] = ARM_NAMES;
  const place = (label: string): number => arms.includes(label) ? arms.indexOf(label) : arms.length;
  const variations = [...Map.groupBy(inOrder(study), ({ record }) => describeVariation(record.config))]
    .sort(([a], [b]) => place(a) - place(b));
  // Plain training has no KL, and a run may have no validation split.
  const panels = CURVES.filter(([, of]) =>
    of === nllOf || study.results.some(({ history }) => history.some((epoch) => Number.isFinite(of(epoch))))
  );
  const data = variations.flatMap(([variation, results], v) => {
    const label = wrapped(variation, 36).join("<br>");
    return panels.map(([, of], c): Data => ({
      type: "scatter",
      mode: study.base.epochs > 3 ? "lines" : "lines+markers",
      name: label,
      legendgroup: label,
      showlegend: of === nllOf,
      visible: v < COLOURS.length - 1 ? true : "legendonly",
      ...meanByEpoch(label, results, of),
      hoverinfo: "text",
      yaxis: c === 0 ? "y" : `y${c + 1}`,
      line: {
        color: COLOURS[v % COLOURS.length],
        width: v === 0 ? 2.5 : 1.5,
        dash: v < COLOURS.length ? "solid" : "dot",
      },
    }));
  });
  const stride = (1 + PANEL_GAP) / panels.length;
  const axes = panels.map(([text, of], c) => [`yaxis${c ? c + 1 : ""}`, {
    ...AXIS,
    title: { text, standoff: 6 },
    domain: [Math.max(0, 1 - (c + 1) * stride + PANEL_GAP), 1 - c * stride].map((edge) =>
      Number(edge.toFixed(4))
    ),
    ...of === nllOf && { type: "log", dtick: "D2", minorloglabels: "complete" },
  }]);
  const title = "Learning curves";
  const height = 190 * panels.length + 20 * Math.min(variations.length, COLOURS.length);
  const layout = {
    ...CARD,
    ...titled(title, `Measured, as means over seeds: ${studyTitle(study)}`, height),
    showlegend: true,
    legend: { ...LEGEND_BELOW, tracegroupgap: 0 },
    xaxis: {
      ...AXIS,
      title: { text: "Epoch" },
      ...study.base.epochs <= 6 && { dtick: 1 },
      anchor: panels.length > 1 ? `y${panels.length}` : "y",
    },
    ...Object.fromEntries(axes),
  };
  return { name, title, table: null, data, layout };
}
