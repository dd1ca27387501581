/** Figures of data, masks and hidden states. */
import type { Data } from "plotly.js-dist-min";
import type { Matrix } from "../../solving/run_inspection.ts";
import type { EncoderInspection } from "../../solving/encoder_inspection.ts";
import type { Run } from "../../store/record.ts";
import { armOf } from "../../study/variations.ts";
import { ARM_COLOURS, BLUES, COLOURS, LEGEND_BELOW } from "../figures/style.ts";
import type { Plot } from "../types.ts";
import { plotLabel } from "../words.ts";
import { AMBER, BLUE, plotOf } from "./plot.ts";

const MOST_CATEGORIES = 20;

function commonest(names: readonly string[]): string[] {
  return [...Map.groupBy(names, (name) => name)].sort(([, a], [, b]) => b.length - a.length)
    .slice(0, MOST_CATEGORIES).map(([name]) => name);
}

/** How often each pair of a row and a column occurs. Both are in alphabetical order, so two plots compare. */
export function countsPlot(title: string, pairs: readonly (readonly [string, string])[]): Plot {
  const [rows, columns] = [0, 1].map((side) => commonest(pairs.map((pair) => pair[side])).sort());
  const z = rows.map((row) =>
    columns.map((c) => pairs.filter(([y, x]) => y === row && x === c).length || null)
  );
  const heatmap = {
    type: "heatmap",
    x: columns.map(plotLabel),
    y: rows.map(plotLabel),
    z,
    zmin: 0,
    xgap: 2,
    ygap: 2,
  };
  const look = { colorscale: BLUES, showscale: false, texttemplate: "%{z}", hoverongaps: false };
  return plotOf(title, [{ ...heatmap, ...look } as Data], {
    height: 40 + 21 * rows.length,
    xaxis: { type: "category", showgrid: false, dtick: 1, tickangle: -90, tickfont: { size: 10 } },
    yaxis: { type: "category", showgrid: false, autorange: "reversed", dtick: 1 },
  });
}

/** The share of each matrix that is pruned, with a bar for each run. */
export function sparsityPlot(runs: Readonly<Record<string, Run>>): Plot {
  const arms = Object.values(runs).map(({ record }) => armOf(record.config));
  const colours = new Set(arms).size === arms.length ? arms.map((arm) => ARM_COLOURS[arm]) : COLOURS;
  const data = Object.entries(runs).map(([name, { record: { sparsity } }], i): Data => {
    const matrices = Object.keys(sparsity).sort();
    return {
      type: "bar",
      orientation: "h",
      name: plotLabel(name),
      marker: { color: colours[i % colours.length] },
      y: matrices.map((matrix) => matrix.replace(/\.weight$/, "")),
      x: matrices.map((matrix) => Number((100 * sparsity[matrix]).toFixed(1))),
    };
  });
  const bars = Math.max(0, ...Object.values(runs).map(({ record }) => Object.keys(record.sparsity).length));
  return plotOf("Sparsity by matrix", data, {
    height: 60 + bars * (12 + 4 * data.length),
    showlegend: true,
    legend: LEGEND_BELOW,
    xaxis: { title: { text: "Weights pruned (%)" }, rangemode: "tozero" },
    yaxis: { autorange: "reversed", dtick: 1, tickfont: { size: 11 } },
  });
}

const BINS = 60;
const CORNER = 32;

/** A histogram of the matrix's weights, kept and pruned, beside a corner of its mask. */
export function maskPlot({ name, columns, values, kept }: Matrix): Plot {
  const reach = values.reduce((most, value) => Math.max(most, Math.abs(value)), 0) || 1;
  const x = Array.from(
    { length: BINS },
    (_, bin) => Number((reach * ((2 * bin + 1) / BINS - 1)).toPrecision(4)),
  );
  const bars = [true, false].map((side): Data => {
    const y = x.map(() => 0);
    values.forEach((value, i) => {
      if (kept[i] === side) y[Math.min(BINS - 1, Math.floor(BINS * (value / reach + 1) / 2))]++;
    });
    return { type: "bar", name: side ? "kept" : "pruned", x, y, marker: { color: side ? BLUE : AMBER } };
  });
  const z = Array.from(
    { length: Math.min(CORNER, values.length / columns) },
    (_, row) => kept.slice(row * columns, row * columns + Math.min(CORNER, columns)).map(Number),
  );
  const mask = { type: "heatmap", z, zmin: 0, zmax: 1, xgap: 1, ygap: 1, xaxis: "x2", yaxis: "y2" };
  const look = { colorscale: [[0, AMBER], [1, BLUE]], showscale: false, hoverinfo: "skip" };
  return plotOf(`The mask of ${name}`, [...bars, { ...mask, ...look } as Data], {
    barmode: "stack",
    bargap: 0.05,
    legend: { ...LEGEND_BELOW, traceorder: "normal" },
    xaxis: { domain: [0, 0.6], title: { text: "Weight" } },
    yaxis: { title: { text: "Count" } },
    xaxis2: {
      domain: [0.67, 1],
      anchor: "y2",
      showgrid: false,
      title: { text: "A corner" },
    },
    yaxis2: { anchor: "x2", autorange: "reversed", showgrid: false },
  });
}

/** The cosine between each two vectors, once their mean is taken away: hidden states share a large part. */
export function similarities(vectors: readonly (readonly number[])[]): number[][] {
  const mean = vectors[0].map((_, k) => vectors.reduce((sum, vector) => sum + vector[k], 0) / vectors.length);
  const units = vectors.map((vector) => {
    const centred = vector.map((value, k) => value - mean[k]), length = Math.hypot(...centred) || 1;
    return centred.map((value) => value / length);
  });
  return units.map((a) => units.map((b) => Number(a.reduce((sum, x, k) => sum + x * b[k], 0).toFixed(2))));
}

/** The tokens' similarities in the first and the last layer. The two that frame the text are left out. */
export function statesPlot({ tokens, states }: EncoderInspection): Plot {
  const ticktext = tokens.slice(1, -1).map(({ text }) => plotLabel(text)), last = states.length - 1;
  const ticks = { tickvals: [...ticktext.keys()], ticktext, tickfont: { size: 10 }, showgrid: false };
  const data = [0, last].map((layer, i) =>
    ({
      type: "heatmap",
      z: similarities(states[layer].slice(1, -1)),
      zmin: 0,
      zmax: 1,
      colorscale: BLUES,
      showscale: i === 1,
      colorbar: { thickness: 10, outlinewidth: 0 },
      yaxis: i ? "y2" : "y",
    }) as Data
  );
  return plotOf("How alike the tokens' states are", data, {
    height: 120 + 24 * ticktext.length,
    xaxis: { ...ticks, tickangle: -90, anchor: "y2" },
    yaxis: { ...ticks, autorange: "reversed", domain: [0.51, 1], title: { text: "The embedding" } },
    yaxis2: { ...ticks, autorange: "reversed", domain: [0, 0.49], title: { text: `After layer ${last}` } },
  });
}
