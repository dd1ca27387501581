/** What all plots have in common. Plotly wraps no text, so each is laid out to be whole on a phone too. */
import type { Layout } from "plotly.js-dist-min";
import type { Run } from "../../store/record.ts";
import { wilsonInterval } from "../../support/interval.ts";
import type { ScoreRow } from "../types.ts";
import { bracketed, plotLabel, points } from "../words.ts";

/** Okabe and Ito's colours, which people with colour blindness can tell apart. */
export const COLOURS = [
  "#0072b2",
  "#e69f00",
  "#009e73",
  "#333333",
  "#999999",
  "#cc79a7",
  "#d55e00",
  "#56b4e9",
];

export const BLUES: [number, string][] = [[0, "#eef5fa"], [0.5, "#7dbbe0"], [1, "#00507d"]];

export const AXIS = {
  gridcolor: "#e9ebef",
  linecolor: "#c5cad3",
  showline: true,
  zeroline: false,
  automargin: true,
} as const;

/** A plot is a white card, whatever the theme of the page. */
export const CARD = {
  font: { family: "system-ui, sans-serif", size: 12, color: "#1f2530" },
  paper_bgcolor: "white",
  plot_bgcolor: "white",
} as const;

export const LEGEND_BELOW = {
  orientation: "h",
  x: 0,
  xanchor: "left",
  y: 0,
  yref: "container",
  yanchor: "bottom",
} as const;

/** The characters that fit into the narrowest plot, 300 pixels wide. */
const [TITLE_WIDTH, SMALL_WIDTH] = [38, 50];

/** The text as a label's lines, of at most `width` characters. */
export function wrapped(text: string, width: number = SMALL_WIDTH): string[] {
  return text.match(new RegExp(`\\S.{0,${width - 1}}(?= |$|(?<=\\w-))|\\S{1,${width}}`, "gu"))?.map(
    plotLabel,
  ) ?? [];
}

/** The title, the margins and the height of a plot whose drawing is `height` pixels high. */
export function titled(title: string, subtitle: string, height: number): Partial<Layout> {
  const [lines, small] = [wrapped(title, TITLE_WIDTH), wrapped(subtitle)];
  const text = [...lines, ...small.map((line) => `<span style="font-size:11px">${line}</span>`)].join("<br>");
  const top = 26 + 18 * (lines.length + small.length);
  return {
    title: {
      text,
      x: 0,
      y: 1,
      yanchor: "top",
      pad: { l: 8, t: lines.length + small.length > 1 ? 22 : 10 },
      font: { size: 14 },
    },
    margin: { l: 48, r: 12, t: top, b: 48 },
    height: top + height + 48,
  };
}

export const seedsText = (seeds: number): string => `${seeds} seed${seeds === 1 ? "" : "s"}`;

/** What a point says under the pointer. */
export function hoverOf(name: string, score: ScoreRow | null): string {
  const { value = null, ci_low = null, ci_high = null, seeds = null } = score ?? {};
  if (value === null || ci_low === null || ci_high === null) return "";
  return [
    ...wrapped(name, TITLE_WIDTH),
    `${points(value)}%, 95% interval ${bracketed(ci_low, ci_high)}`,
    seedsText(seeds ?? 1),
  ].join("<br>");
}

/** An accuracy on the run's validation problems, with Wilson's interval. */
export function validationText({ record }: Pick<Run, "record">, accuracy: number): string {
  const problems = record.scores.validation?.problems;
  const interval = problems && bracketed(...wilsonInterval(accuracy * problems / 100, problems));
  return `${points(accuracy)}%${interval ? `, 95% interval ${interval}` : ""}`;
}
