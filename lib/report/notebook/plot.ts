/** What the notebooks' figures have in common. */
import type { Data, Layout } from "plotly.js-dist-min";
import { CARD, titled } from "../figures/style.ts";
import type { Plot } from "../types.ts";
import type { Bundle } from "./output.ts";

export const [BLUE, AMBER, GREEN] = ["#0072b2", "#e69f00", "#009e73"];

const AXIS = { automargin: true, zeroline: false, gridcolor: "#e9ebef", title: { standoff: 8 } };

export const TEMPLATE: Layout["template"] = {
  layout: {
    ...CARD,
    title: { x: 0.02, font: { size: 14 } },
    colorway: [BLUE, AMBER, GREEN],
    margin: { t: 64, r: 16, b: 40, l: 48 },
    xaxis: AXIS,
    yaxis: AXIS,
  },
};

/** `height` is that of the drawing, below the title. */
export function plotOf(
  title: string,
  data: Data[],
  { height = 260, margin, ...layout }: Partial<Layout>,
): Plot {
  const frame = titled(title, "", height);
  return {
    data,
    layout: { template: TEMPLATE, ...CARD, ...frame, margin: { ...frame.margin, ...margin }, ...layout },
  };
}

/** Plotly's JSON for viewers that can draw it, a picture for the others, and words for those with neither. */
export function plotBundle({ data, layout }: Plot, picture: string | null = null): Bundle {
  const config = { displaylogo: false, showSendToCloud: false };
  return {
    "application/vnd.plotly.v1+json": JSON.parse(JSON.stringify({ data, layout, config })),
    ...picture !== null && { "image/png": picture },
    "text/plain": `${
      layout.title?.text?.replace(/<[^>]*>/g, " ").replace(/ +/g, " ").trim() ?? "A figure"
    } (to see it, open the notebook with the lab command)`,
  };
}
