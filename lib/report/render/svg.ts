/**
 * The report's figures as SVG, for viewers that run no scripts, such as JupyterLab's. It draws what the files of
 * `figures/` make and no more: lines and points in stacked panels, and a heat map.
 */
import type { Plot } from "../types.ts";

const [WIDTH, LEFT, RIGHT, LINE] = [400, 60, 388, 15];

interface Bars {
  array: number[];
  arrayminus: number[];
}

interface Trace {
  name?: string;
  mode?: string;
  visible?: boolean | "legendonly";
  showlegend?: boolean;
  yaxis?: string;
  x?: number[];
  y?: (number | null)[];
  z?: (number | null)[][];
  text?: string[][];
  hovertext?: string[];
  error_x?: Bars;
  error_y?: Bars;
  line?: { color: string };
  marker?: { color?: string };
}

interface Axis {
  title?: { text: string };
  type?: "log";
  visible?: boolean;
  zeroline?: boolean;
  range?: [number, number];
  domain?: [number, number];
  tickvals?: number[];
  ticktext?: string[];
}

interface Scale {
  at(value: number): number;
  ticks: [value: number, text: string][];
}

/** A label's lines. Users' text in it is already escaped, so all its tags are ours. */
const linesOf = (label: string): string[] => label.split("<br>").map((line) => line.replace(/<[^>]*>/g, ""));

function words(label: string, x: number, y: number, attributes = 'text-anchor="middle"'): string {
  return linesOf(label).map((line, i) => `<text x="${x}" y="${y + LINE * i}" ${attributes}>${line}</text>`)
    .join("");
}

const stroke = (path: string, colour: string): string => `<path d="${path}" fill="none" stroke="${colour}"/>`;

function roundTicks(low: number, high: number, isLog: boolean): number[] {
  const decade = 10 ** Math.floor(Math.log10(isLog ? low : (high - low) / 5));
  const step = [1, 2, 5, 10].find((factor) => (high - low) / (factor * decade) <= 6)! * decade;
  const all = Array.from(
    { length: 24 },
    (_, i) =>
      isLog ? [1, 2, 5][i % 3] * decade * 10 ** Math.floor(i / 3) : (Math.ceil(low / step) + i) * step,
  );
  return all.map((tick) => Number(tick.toPrecision(6))).filter((tick) => tick >= low && tick <= high);
}

function scaleOf(axis: Axis, data: readonly number[], from: number, to: number): Scale {
  const isLog = axis.type === "log";
  const [place, unplace] = isLog ? [Math.log10, (x: number) => 10 ** x] : [Number, Number];
  const values = [...data, ...axis.zeroline ? [0] : []].map((value) => place(value)).filter(Number.isFinite);
  const [least, most] = values.length > 0 ? [Math.min(...values), Math.max(...values)] : [0, 1];
  const margin = (most - least || 1) / 20;
  const [low, high] = axis.range ?? [least - margin, most + margin];
  const ticks = axis.visible === false ? [] : axis.tickvals ?? roundTicks(unplace(low), unplace(high), isLog);
  return {
    at: (value) => Math.round(from + (to - from) * (place(value) - low) / (high - low)),
    ticks: ticks.map((value, i) => [value, axis.ticktext?.[i] ?? String(value)]),
  };
}

/** Each value with the ends of its bar. */
function reachOf(values: readonly (number | null)[] = [], bars?: Bars): number[][] {
  return values.map((value, i) =>
    value === null ? [] : [value - (bars?.arrayminus[i] ?? 0), value + (bars?.array[i] ?? 0)]
  );
}

const colourOf = ({ line, marker }: Trace): string => line?.color ?? marker?.color ?? "#333333";

function seriesOf(trace: Trace, across: Scale, up: Scale): string {
  const { x = [], y = [], mode = "", hovertext = [] } = trace;
  const [wide, tall] = [reachOf(x, trace.error_x), reachOf(y, trace.error_y)];
  const shown = [...x.keys()].filter((i) => y[i] !== null && Number.isFinite(up.at(y[i]!)));
  const line = shown.map((i) => `${shown.includes(i - 1) ? "L" : "M"}${across.at(x[i])} ${up.at(y[i]!)}`);
  const points = shown.map((i) => {
    const [left, top] = [across.at(x[i]), up.at(y[i]!)];
    const bars = `M${across.at(wide[i][0])} ${top}H${across.at(wide[i][1])}M${left} ${up.at(tall[i][0])}V${
      up.at(tall[i][1])
    }`;
    const hover = `<title>${linesOf(hovertext[i] ?? "").join("\n")}</title>`;
    return `${stroke(bars, colourOf(trace))}<circle cx="${left}" cy="${top}" r="4" fill="${
      colourOf(trace)
    }">${hover}</circle>`;
  });
  return (mode.includes("lines") ? stroke(line.join(""), colourOf(trace)) : "") +
    (mode.includes("markers") ? points.join("") : "");
}

function cellsOf({ z = [], text = [] }: Trace, across: Scale, up: Scale): string {
  const values = z.flat().filter((value) => value !== null);
  const [least, most] = [Math.min(...values), Math.max(...values)];
  return z.flatMap((row, j) =>
    row.map((value, i) => {
      if (value === null) return "";
      const strength = (0.1 + 0.5 * (value - least) / (most - least || 1)).toFixed(2);
      const box = `M${across.at(i - 0.48)} ${up.at(j - 0.48)}H${across.at(i + 0.48)}V${up.at(j + 0.48)}H${
        across.at(i - 0.48)
      }z`;
      return `<path d="${box}" fill="#0072b2" opacity="${strength}"/>${
        words(text[j][i], across.at(i), up.at(j) - 3)
      }`;
    })
  ).join("");
}

export function svgOf(plot: Plot): string {
  const traces = (plot.data as Trace[]).filter(({ visible }) => visible !== "legendonly");
  const layout = plot.layout as Record<`${"x" | "y"}axis${string}`, Axis>;
  const { title, height = 400, annotations = [] } = plot.layout;
  const top = 16 + LINE * linesOf(title?.text ?? "").length, bottom = height - 72;
  const left = traces[0]?.z ? 2 * LEFT : LEFT;
  const across = scaleOf(
    layout.xaxis,
    traces.flatMap(({ x, error_x }) => reachOf(x, error_x).flat()),
    left,
    RIGHT,
  );

  const panels = [...Map.groupBy(traces, ({ yaxis = "y" }) => yaxis)].map(([name, own]) => {
    const axis = layout[`yaxis${name.slice(1)}`];
    const [from, to] = (axis.domain ?? [0, 1]).map((edge) => Math.round(bottom - edge * (bottom - top)));
    const up = scaleOf(axis, own.flatMap(({ y, error_y }) => reachOf(y, error_y).flat()), from, to);
    return [
      ...up.ticks.map(([value, text]) =>
        stroke(`M${left} ${up.at(value)}H${RIGHT}`, "#e9ebef") +
        words(text, left - 6, up.at(value) + 4, 'text-anchor="end"')
      ),
      stroke(`M${left} ${from}H${RIGHT}`, "#c5cad3"),
      layout.xaxis.zeroline ? stroke(`M${across.at(0)} ${from}V${to}`, "#999999") : "",
      `<g transform="rotate(-90)">${words(axis.title?.text ?? "", -(from + to) / 2, 14)}</g>`,
      ...own.map((trace) => trace.z ? cellsOf(trace, across, up) : seriesOf(trace, across, up)),
      ...annotations.map(({ text = "", y }) => words(text, 8, up.at(Number(y)) - 4, 'font-size="11"')),
    ].join("");
  });
  const named = traces.filter(({ name, showlegend }) => name && showlegend !== false);
  const parts = [
    words(title?.text ?? "", 8, 18, ""),
    ...panels,
    ...across.ticks.map(([value, text]) => words(text, across.at(value), bottom + 16)),
    words(layout.xaxis.title?.text ?? "", (left + RIGHT) / 2, bottom + 56),
    ...named.map((trace, i) =>
      words(`● ${linesOf(trace.name!).join(" ")}`, left, height + LINE * i, `fill="${colourOf(trace)}"`)
    ),
  ];
  return `<svg viewBox="0 0 ${WIDTH} ${height + LINE * named.length}" font-size="12" fill="#1f2530">${
    parts.join("\n")
  }</svg>`;
}
