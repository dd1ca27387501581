/** The curves of one run. */
import type { Data, Layout } from "plotly.js-dist-min";
import type { EpochRecord, Run } from "../../store/record.ts";
import { NETWORK_TITLES } from "../../study/measures/names.ts";
import { COLOURS, LEGEND_BELOW, validationText } from "../figures/style.ts";
import type { Plot } from "../types.ts";
import { plotOf } from "./plot.ts";

/** A loss, and the epochs that had passed when it was taken. */
export type Point = readonly [epochs: number, loss: number];

const MOST_POINTS = 300;

export function lossPoints(history: readonly EpochRecord[]): Point[] {
  return history.flatMap(({ epoch, batchLosses }) =>
    batchLosses.map((loss, i): Point => [epoch - 1 + (i + 1) / batchLosses.length, loss])
  );
}

/** Means over neighbouring points, so that a long run's figure stays small. */
export function thinned(points: readonly Point[]): { x: number[]; y: number[] } {
  const size = Math.ceil(points.length / MOST_POINTS);
  const groups = [...Map.groupBy(points, (_, i) => Math.floor(i / size)).values()];
  const [x, y] = [0, 1].map((side) =>
    groups.map((group) => Number((group.reduce((sum, p) => sum + p[side], 0) / group.length).toPrecision(4)))
  );
  return { x, y };
}

export function curvesPlot(title: string, run: Run): Plot {
  const { history, record: { config: { seed } } } = run;
  const epochs = Math.max(1, history.length);
  const byEpoch = (
    name: string,
    color: string,
    of: (record: EpochRecord) => number | null | undefined,
  ): Data => ({
    type: "scatter",
    mode: "lines+markers",
    name,
    x: history.map(({ epoch }) => epoch),
    y: history.map((record) => of(record) ?? null),
    line: { color },
    showlegend: history.some((record) => typeof of(record) === "number"),
  });
  const accuracies = (["source", "subnetwork"] as const).map((network, i) => ({
    ...byEpoch(NETWORK_TITLES[network], COLOURS[i], ({ validation }) => validation?.[network]),
    yaxis: "y2",
    hovertext: history.map(({ epoch, validation }) =>
      `epoch ${epoch}: ${validationText(run, validation?.[network] ?? 0)}<br>${
        NETWORK_TITLES[network]
      }, seed ${seed}`
    ),
    hoverinfo: "text",
  }));
  const data = [
    {
      type: "scatter",
      mode: "lines",
      name: "loss",
      ...thinned(lossPoints(history)),
      line: { color: "#667085", width: 1.2 },
    },
    byEpoch("KL per node", COLOURS[3], ({ kl }) => kl),
    ...accuracies,
  ] as Data[];
  const time: Layout["xaxis"] = {
    title: { text: "Epoch" },
    range: [0, 1.03 * epochs],
    dtick: Math.ceil(epochs / 8),
  };
  return plotOf(title, data, {
    height: 420,
    showlegend: true,
    legend: LEGEND_BELOW,
    xaxis: { ...time, anchor: "y2" },
    yaxis: {
      type: "log",
      dtick: "D2",
      minorloglabels: "complete",
      domain: [0.53, 1],
      title: { text: "Training loss" },
    },
    yaxis2: { domain: [0, 0.47], range: [-2, 102], title: { text: "Validation accuracy (%)" } },
  });
}
