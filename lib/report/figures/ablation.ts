/** Table 4's paired differences, as a forest plot. */
import type { Data, Layout } from "plotly.js-dist-min";
import { contrastsOf } from "../../study/measures/contrasts.ts";
import { NETWORK_TITLES } from "../../study/measures/names.ts";
import { rounded } from "../../study/measures/score.ts";
import type { Study } from "../../study/studies.ts";
import { counted } from "../../support/plural.ts";
import type { Figure } from "../types.ts";
import { bracketed, points } from "../words.ts";
import { COLOURS, figureOf, LEGEND_BELOW } from "./style.ts";

/** There is none for fewer than two pairs of arms. */
export function ablationFigure(study: Study): Figure[] {
  const contrasts = contrastsOf(study);
  if (contrasts.length < 2) return [];
  const data = Object.values(NETWORK_TITLES).map((network, i): Data => {
    const own = contrasts.flatMap(({ comparisons }, row) =>
      comparisons[i] ? [{ ...comparisons[i], y: row + 0.15 + (i - (comparisons.length - 1) / 2) / 6 }] : []
    );
    return {
      type: "scatter",
      mode: "markers",
      name: network,
      x: own.map(({ difference }) => difference),
      y: own.map(({ y }) => rounded(y)),
      error_x: {
        type: "data",
        symmetric: false,
        array: own.map(({ difference, ci_high }) => rounded(ci_high - difference)),
        arrayminus: own.map(({ difference, ci_low }) => rounded(difference - ci_low)),
        thickness: 1.2,
        width: 0,
      },
      marker: { size: 8, color: COLOURS[i] },
      hovertext: own.map(({ difference, ci_low, ci_high, seeds, verdict }) =>
        `${points(difference)} points, 95% interval ${bracketed(ci_low, ci_high)}<br>${
          counted(seeds, "seed")
        }. ${verdict}`
      ),
      hoverinfo: "text",
    };
  });
  const layout: Partial<Layout> = {
    height: 40 + 68 * contrasts.length,
    margin: { l: 12 },
    xaxis: {
      title: { text: "Test answer accuracy, in points" },
      rangemode: "tozero",
      zeroline: true,
      zerolinecolor: "#333333",
    },
    yaxis: { visible: false, range: [contrasts.length - 0.5, -0.6] },
    annotations: contrasts.map(({ what, arms, comparisons: [{ seeds }] }, row) => ({
      text: `<b>${what}</b><br>${arms}, ${counted(seeds, "seed")}`,
      xref: "paper",
      x: 0,
      xanchor: "left",
      y: row - 0.3,
      align: "left",
      showarrow: false,
      bgcolor: "white",
      font: { size: 11 },
    })),
    legend: LEGEND_BELOW,
  };
  const about = { kind: "ablation", title: "Ablations: paired differences", table: "table4" };
  return [figureOf(study, about, "with 95% intervals", data, layout)];
}
