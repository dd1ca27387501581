/** Plots of the ablations and the sweeps, and learning curves, as Plotly's JSON. */
import type { Data, Layout } from "plotly.js-dist-min";
import type { Result } from "../study/results.ts";
import type { Study } from "../study/studies.ts";
import { ARM_NAMES, describeVariation } from "../study/variations.ts";
import type { EpochRecord } from "../store/record.ts";
import { DataFrame } from "./danfo.ts";
import { rounded, scoreOf } from "./score.ts";
import { contrastsOf } from "./tables/ablation.ts";
import { inOrder } from "./tables/runs.ts";
import type { Sweep } from "./tables/sweeps.ts";
import type { Figure } from "./types.ts";
import { NETWORK_TITLES, plotLabel, SETTING_TITLES, studyTitle } from "./words.ts";

/** Okabe and Ito's colours, which people with colour blindness can tell apart. */
const COLOURS = ["#0072b2", "#e69f00", "#009e73", "#333333", "#999999", "#cc79a7", "#d55e00", "#56b4e9"];

const AXIS = {
  gridcolor: "#e9ebef",
  linecolor: "#c5cad3",
  showline: true,
  zeroline: false,
  automargin: true,
} as const;

const LEGEND_ABOVE = { orientation: "h", x: 1, xanchor: "right", y: 1, yanchor: "bottom" } as const;

function frame(title: string, study: Study): Partial<Layout> {
  // Plotly does not wrap a subtitle, and one that lists many settings would run off the plot.
  const lines = `Measured: ${studyTitle(study)}`.match(/\S.{0,99}(?= |$)|\S+/g)!;
  return {
    title: {
      text: title,
      subtitle: { text: lines.map(plotLabel).join("<br>") },
      x: 0.02,
      font: { size: 15 },
    },
    font: { family: "system-ui, sans-serif", size: 12, color: "#1f2530" },
    height: 400,
    margin: { l: 56, r: 16, t: 76 + 28 * (lines.length - 1), b: 64 },
    paper_bgcolor: "white",
    plot_bgcolor: "white",
  };
}

/** Table 4's paired differences. There is none for fewer than two pairs of arms. */
export function ablationFigure(study: Study, name: string): Figure[] {
  const contrasts = contrastsOf(study);
  if (contrasts.length < 2) return [];
  const data = Object.values(NETWORK_TITLES).map((network, i): Data => {
    const points = contrasts.flatMap(({ comparisons }, row) =>
      comparisons[i] ? [{ ...comparisons[i], y: row + (i - (comparisons.length - 1) / 2) / 4 }] : []
    );
    return {
      type: "scatter",
      mode: "markers",
      name: network,
      x: points.map(({ difference }) => difference),
      y: points.map(({ y }) => y),
      error_x: {
        type: "data",
        symmetric: false,
        array: points.map(({ difference, ci_high }) => rounded(ci_high - difference)),
        arrayminus: points.map(({ difference, ci_low }) => rounded(difference - ci_low)),
        thickness: 1.2,
        width: 0,
      },
      marker: { size: 8, color: COLOURS[i] },
      text: points.map(({ verdict }) => verdict),
      hovertemplate: "%{x:+.1f}: %{text}",
    };
  });
  const title = "What each part adds, with 95% intervals";
  const layout: Partial<Layout> = {
    ...frame(title, study),
    height: 150 + 44 * contrasts.length,
    xaxis: {
      ...AXIS,
      title: { text: "Difference in test answer accuracy (points)" },
      rangemode: "tozero",
      zeroline: true,
      zerolinecolor: COLOURS[3],
    },
    yaxis: {
      ...AXIS,
      tickvals: contrasts.map((_, row) => row),
      ticktext: contrasts.map(({ what, arms, comparisons: [{ seeds }] }) =>
        `<b>${what}</b><br>${arms}, ${seeds} seed${seeds === 1 ? "" : "s"}`
      ),
      ticklabelstandoff: 8,
      range: [contrasts.length - 0.5, -0.5],
      showgrid: false,
    },
    legend: LEGEND_ABOVE,
  };
  return [{ name, title, table: "table4", data, layout }];
}

/** Validation and test accuracy against the setting. There is none for a sweep of fewer than two runs. */
export function sweepFigure({ study, setting, points: all, chosen }: Sweep, name: string): Figure[] {
  const points = all.filter(({ test }) => test.results.length > 0);
  if (points.length < 2) return [];
  const data = (["validation", "test"] as const).map((split, i): Data => {
    const scores = points.map((point) => scoreOf(point[split]));
    const reach = (end: "ci_low" | "ci_high"): number[] =>
      scores.map((score) => rounded(Math.abs((score?.[end] ?? 0) - (score?.value ?? 0))));
    return {
      type: "scatter",
      mode: "lines+markers",
      name: split,
      // Side by side, so that the intervals do not hide each other.
      x: points.map((_, x) => x + (i - 0.5) / 10),
      y: scores.map((score) => score?.value ?? null),
      error_y: {
        type: "data",
        symmetric: false,
        array: reach("ci_high"),
        arrayminus: reach("ci_low"),
        thickness: 1.2,
      },
      line: { color: COLOURS[1 - i] },
      marker: { size: 8 },
      hovertemplate: "%{y:.1f}%",
    };
  });
  const ticktext = points.map((point) =>
    `${point.value}${
      point === chosen ? "<br>chosen" : scoreOf(point.test)?.status === "diverged" ? "<br>△ diverged" : ""
    }`
  );
  const title = `Accuracy against ${setting === "alpha" ? "α" : "the pruning rate"}, with 95% intervals`;
  const layout: Partial<Layout> = {
    ...frame(title, study),
    xaxis: {
      ...AXIS,
      title: { text: SETTING_TITLES[setting] },
      tickvals: points.map((_, x) => x),
      ticktext,
      range: [-0.5, points.length - 0.5],
      showgrid: false,
    },
    yaxis: { ...AXIS, title: { text: "Sub-network's answer accuracy (%)" } },
    legend: LEGEND_ABOVE,
  };
  return [{ name, title, table: "table5", data, layout }];
}

/** As a share of the plot's width. */
const PANEL_GAP = 0.095;

const nllOf = ({ nll }: EpochRecord): number => nll.source;

const CURVES: readonly [title: string, of: (epoch: EpochRecord) => number | null | undefined][] = [
  ["Validation answer accuracy (%)", ({ validation }) => validation?.subnetwork ?? validation?.source],
  ["Training NLL per node", nllOf],
  ["KL between the networks, per node", ({ kl }) => kl],
];

function meanByEpoch(results: readonly Result[], of: typeof CURVES[number][1]): { x: number[]; y: number[] } {
  const rows = results.flatMap(({ history }) =>
    history.map((record) => ({ epoch: record.epoch, value: of(record) }))
  )
    .filter(({ value }) => Number.isFinite(value));
  const means = rows.length > 0
    ? new DataFrame(rows).groupby(["epoch"]).col(["value"]).mean().values as number[][]
    : [];
  return { x: means.map(([epoch]) => epoch), y: means.map(([, mean]) => Number(mean.toPrecision(5))) };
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
  const data = variations.flatMap(([variation, results], v) =>
    panels.map(([, of], c): Data => ({
      type: "scatter",
      mode: study.base.epochs > 3 ? "lines" : "lines+markers",
      name: plotLabel(variation),
      legendgroup: plotLabel(variation),
      showlegend: of === nllOf,
      visible: v < COLOURS.length - 1 ? true : "legendonly",
      ...meanByEpoch(results, of),
      xaxis: c === 0 ? "x" : `x${c + 1}`,
      yaxis: c === 0 ? "y" : `y${c + 1}`,
      line: {
        color: COLOURS[v % COLOURS.length],
        width: v === 0 ? 2.5 : 1.5,
        dash: v < COLOURS.length ? "solid" : "dot",
      },
    }))
  );
  const stride = (1 + PANEL_GAP) / panels.length;
  const axes = panels.flatMap(([text, of], c) => [
    [`xaxis${c ? c + 1 : ""}`, {
      ...AXIS,
      title: { text: "Epoch" },
      ...study.base.epochs <= 6 && { dtick: 1 },
      domain: [c * stride, (c + 1) * stride - PANEL_GAP].map(rounded),
      anchor: `y${c ? c + 1 : ""}`,
    }],
    [`yaxis${c ? c + 1 : ""}`, {
      ...AXIS,
      title: { text, standoff: 6 },
      anchor: `x${c ? c + 1 : ""}`,
      ...of === nllOf && { type: "log", dtick: "D2", minorloglabels: "complete" },
    }],
  ]);
  const title = "Learning curves, as means over seeds";
  const layout = {
    ...frame(title, study),
    height: 440,
    legend: { tracegroupgap: 0 },
    ...Object.fromEntries(axes),
  };
  return { name, title, table: null, data, layout };
}
