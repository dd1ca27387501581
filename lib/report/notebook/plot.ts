/** What the notebooks' figures have in common. */
import type { Plot } from "../types.ts";
import type { Bundle } from "./output.ts";

export { plotOf, TEMPLATE } from "../figures/style.ts";

export const [BLUE, AMBER, GREEN] = ["#0072b2", "#e69f00", "#009e73"];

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
