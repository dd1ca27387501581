/** What the notebooks' figures have in common. */
import type { Data, Layout } from "plotly.js-dist-min";
import type { Plot } from "../types.ts";
import { plotLabel } from "../words.ts";
import type { Bundle } from "./output.ts";

export const [BLUE, AMBER, GREEN] = ["#0072b2", "#e69f00", "#009e73"];

export const BLUES: [number, string][] = [[0, "#eef5fa"], [0.5, "#7dbbe0"], [1, "#00507d"]];

const AXIS = { automargin: true, zeroline: false, gridcolor: "#e9ebef", title: { standoff: 8 } };

export const TEMPLATE: Layout["template"] = {
  layout: {
    font: { family: "system-ui, sans-serif", color: "#1f2530" },
    title: { x: 0.02, font: { size: 15 } },
    colorway: [BLUE, AMBER, GREEN],
    margin: { t: 64, r: 16, b: 40, l: 48 },
    xaxis: AXIS,
    yaxis: AXIS,
  },
};

export function plotOf(title: string, data: Data[], layout: Partial<Layout>): Plot {
  return { data, layout: { template: TEMPLATE, title: { text: plotLabel(title) }, height: 360, ...layout } };
}

/** Plotly's JSON for viewers that can draw it, a picture for the others, and words for those with neither. */
export function plotBundle({ data, layout }: Plot, picture: string | null = null): Bundle {
  const config = { displaylogo: false, showSendToCloud: false };
  return {
    "application/vnd.plotly.v1+json": JSON.parse(JSON.stringify({ data, layout, config })),
    ...picture !== null && { "image/png": picture },
    "text/plain": `${layout.title?.text ?? "A figure"} (to see it, open the notebook with the lab command)`,
  };
}
