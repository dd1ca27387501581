/** Accuracy against the settings of a grid: a line for one setting, and a heat map for more. */
import type { Data, Layout } from "plotly.js-dist-min";
import { rounded, scoreOf } from "../score.ts";
import type { MeasuredGrid, Point } from "../tables/grid.ts";
import type { Figure } from "../types.ts";
import { capitalised, plotLabel, points as figure, studyTitle } from "../words.ts";
import { AXIS, BLUES, CARD, COLOURS, hoverOf, LEGEND_BELOW, titled, wrapped } from "./style.ts";

const SPLITS = ["validation", "test"] as const;

const label = (text: string): string => wrapped(text, 14).join("<br>");

function linePlot(
  { study, axes: [axis], points, chosen }: MeasuredGrid,
  title: string,
): Pick<Figure, "data" | "layout"> {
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
      line: { color: COLOURS[1 - i] },
      marker: { size: 8 },
      hovertext: scores.map((score, x) => hoverOf(`${points[x].name}, ${split}`, score)),
      hoverinfo: "text",
    };
  });
  const mark = (point: Point): string =>
    point === chosen ? "<br>chosen" : scoreOf(point.test)?.status === "diverged" ? "<br>△ diverged" : "";
  const layout: Partial<Layout> = {
    ...CARD,
    ...titled(title, `Measured, with 95% intervals: ${studyTitle(study)}`, 300),
    xaxis: {
      ...AXIS,
      title: { text: plotLabel(axis) },
      tickvals: points.map((_, x) => x),
      ticktext: points.map((point) => label(point.values[0]) + mark(point)),
      range: [-0.5, points.length - 0.5],
      showgrid: false,
    },
    yaxis: { ...AXIS, title: { text: "Answer accuracy (%)" } },
    legend: LEGEND_BELOW,
  };
  return { data, layout };
}

/** The first setting runs across, and each combination of the others has a row. */
function heatMap(
  { study, axes, points }: MeasuredGrid,
  split: "validation" | "test",
  title: string,
): Pick<Figure, "data" | "layout"> {
  const rowOf = ({ values }: Point): string => values.slice(1).join(", ");
  const columns = [...new Set(points.map(({ values }) => values[0]))];
  const rows = [...new Set(points.map(rowOf))];
  const cells = rows.map((row) =>
    columns.map((column) => {
      const point = points.find((one) => one.values[0] === column && rowOf(one) === row);
      const score = point ? scoreOf(point[split]) : null;
      const { value = null, ci_low, ci_high } = score ?? {};
      const text = value === null ? "" : `<b>${figure(value)}</b><br>${figure(ci_low!)}–${figure(ci_high!)}`;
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
    automargin: true,
    showgrid: false,
    zeroline: false,
  });
  const layout: Partial<Layout> = {
    ...CARD,
    ...titled(title, `Measured, in percent with 95% intervals: ${studyTitle(study)}`, 40 + 56 * rows.length),
    xaxis: { ...axis(axes[0], columns), range: [-0.5, columns.length - 0.5] },
    yaxis: { ...axis(axes.slice(1).join(", "), rows), range: [rows.length - 0.5, -0.5] },
  };
  return { data: [{ ...map, ...look } as Data], layout };
}

/** The points that have runs. There is no figure for fewer than two. */
export function sweepFigures(whole: MeasuredGrid, name: string, table: string): Figure[] {
  const grid = { ...whole, points: whole.points.filter(({ test }) => test.results.length > 0) };
  if (grid.points.length < 2) return [];
  if (grid.axes.length === 1) {
    const title = `Accuracy against ${grid.axes[0].replace("Pruning", "the pruning")}`;
    return [{ name, title, table, ...linePlot(grid, title) }];
  }
  return SPLITS.filter((split) => grid.points.some((point) => point[split].sample.size > 0)).map(
    (split, i) => {
      const title = `${capitalised(split)} answer accuracy`;
      return { name: i === 0 ? name : `${name}-${split}`, title, table, ...heatMap(grid, split, title) };
    },
  );
}
