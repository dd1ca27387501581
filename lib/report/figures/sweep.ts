/** Accuracy against the settings of a grid: a line for one setting, and a heat map for more. */
import type { Data, Layout } from "plotly.js-dist-min";
import type { MeasuredGrid, Point } from "../../study/measures/grid.ts";
import { rounded, scoreOf } from "../../study/measures/score.ts";
import type { Figure, Plot } from "../types.ts";
import { capitalised, plotLabel, points as figure } from "../words.ts";
import { BLUES, COLOURS, figureOf, hoverOf, LEGEND_BELOW, wrapped } from "./style.ts";

const SPLITS = ["validation", "test"] as const;

/** More columns than this leave no room for a figure on a phone. */
const MOST_ACROSS = 5;

const label = (text: string): string => wrapped(text, 14).join("<br>");

function linePlot({ axes: [axis], points, chosen }: MeasuredGrid): Plot {
  const data = SPLITS.map((split, i): Data => {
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
      line: { color: COLOURS[i] },
      marker: { size: 8 },
      hovertext: scores.map((score, x) => hoverOf(`${points[x].name}, ${split}`, score)),
      hoverinfo: "text",
    };
  });
  const mark = (point: Point): string =>
    point === chosen ? "<br>chosen" : scoreOf(point.test)?.status === "diverged" ? "<br>△ diverged" : "";
  const layout: Partial<Layout> = {
    height: 300,
    xaxis: {
      title: { text: plotLabel(axis) },
      tickvals: points.map((_, x) => x),
      ticktext: points.map((point) => label(point.values[0]) + mark(point)),
      range: [-0.5, points.length - 0.5],
      showgrid: false,
    },
    yaxis: { title: { text: "Answer accuracy (%)" } },
    legend: LEGEND_BELOW,
  };
  return { data, layout };
}

/** The first setting with few enough values runs across, and each combination of the others has a row. */
function heatMap({ axes, points }: MeasuredGrid, split: "validation" | "test"): Plot {
  const valuesOf = (axis: number): string[] => [...new Set(points.map(({ values }) => values[axis]))];
  const across = Math.max(0, axes.findIndex((_, axis) => valuesOf(axis).length <= MOST_ACROSS));
  const rowOf = ({ values }: Point): string => values.toSpliced(across, 1).join(", ");
  const columns = valuesOf(across);
  const rows = [...new Set(points.map(rowOf))];
  const cells = rows.map((row) =>
    columns.map((column) => {
      const point = points.find((one) => one.values[across] === column && rowOf(one) === row);
      const score = point ? scoreOf(point[split]) : null;
      const { value = null, ci_low, ci_high } = score ?? {};
      const reach = columns.length > MOST_ACROSS ? "" : `<br>±${figure((ci_high! - ci_low!) / 2)}`;
      const text = value === null ? "" : `<b>${figure(value)}</b>${reach}`;
      return { value, text, hover: hoverOf(point?.name ?? "", score) };
    })
  );
  const each = <Key extends "value" | "text" | "hover">(key: Key): (typeof cells)[0][0][Key][][] =>
    cells.map((row) => row.map((cell) => cell[key]));
  const map = {
    type: "heatmap",
    z: each("value"),
    text: each("text"),
    hovertext: each("hover"),
    texttemplate: "%{text}",
    textfont: { size: Math.min(12, 56 / columns.length) },
  };
  const look = {
    hoverinfo: "text",
    hoverongaps: false,
    colorscale: BLUES,
    showscale: false,
    xgap: 2,
    ygap: 2,
  };
  const axis = (text: string, names: readonly string[]): Layout["xaxis"] => ({
    title: { text: wrapped(text, 24).join("<br>") },
    tickvals: [...names.keys()],
    ticktext: names.map(label),
    showgrid: false,
  });
  const layout: Partial<Layout> = {
    height: 40 + 56 * rows.length,
    xaxis: { ...axis(axes[across], columns), range: [-0.5, columns.length - 0.5] },
    yaxis: { ...axis(axes.toSpliced(across, 1).join(", "), rows), range: [rows.length - 0.5, -0.5] },
  };
  return { data: [{ ...map, ...look } as Data], layout };
}

/** The points that have runs. There is no figure for fewer than two. */
export function sweepFigures(whole: MeasuredGrid, kind: string, table: string): Figure[] {
  const grid = { ...whole, points: whole.points.filter(({ test }) => test.results.length > 0) };
  if (grid.points.length < 2) return [];
  const made = (kind: string, title: string, { data, layout }: Plot): Figure => {
    const found = figureOf(grid.study, { kind, title, table }, "with 95% intervals", data, layout);
    // A user's sweeps of one set-up differ in what they vary.
    return table === "sweep" ? { ...found, name: found.name.replace("/", `/${grid.axes} `) } : found;
  };
  if (grid.axes.length === 1) {
    return [made(kind, `Accuracy against ${grid.axes[0].replace("Pruning", "the pruning")}`, linePlot(grid))];
  }
  return SPLITS.filter((split) => grid.points.some((point) => point[split].sample.size > 0)).map((split, i) =>
    made(
      i === 0 ? kind : `${kind}-${split}`,
      `${capitalised(split)} answer accuracy (%)`,
      heatMap(grid, split),
    )
  );
}
