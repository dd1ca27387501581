/** What all plots have in common. Plotly wraps no text, so each is laid out to be whole on a phone too. */
import type { Data, Layout } from "plotly.js-dist-min";
import type { ArmName } from "../../config/arms.ts";
import type { Run } from "../../store/record.ts";
import type { ScoreRow } from "../../study/measures/score.ts";
import { baselineOf } from "../../study/setups.ts";
import type { Study } from "../../study/studies.ts";
import { wilsonInterval } from "../../support/interval.ts";
import { counted } from "../../support/plural.ts";
import type { Figure, Plot } from "../types.ts";
import { bracketed, plotLabel, points, studyTitle } from "../words.ts";

/** An arm has one colour in every plot. They are Okabe and Ito's, which people with colour blindness can tell apart. */
export const ARM_COLOURS: Readonly<Record<ArmName, string>> = {
  "scr": "#0072b2",
  "equal-steps": "#e69f00",
  "plain": "#999999",
  "without-pruning": "#009e73",
  "without-mutual-learning": "#cc79a7",
  "dropout-consistency": "#56b4e9",
  "released": "#d55e00",
};

/** For all that is not an arm, such as the two networks or the two splits. */
export const COLOURS = ["#a58ad6", "#222222", "#882255", "#999933", "#44aa99", "#332288", "#8c510a"];

export const BLUES: [number, string][] = [[0, "#eef5fa"], [0.5, "#7dbbe0"], [1, "#00507d"]];

const AXIS = { automargin: true, zeroline: false, gridcolor: "#e9ebef", title: { standoff: 8 } };

/** A plot is a white card, whatever the theme of the page. */
const CARD = {
  font: { family: "system-ui, sans-serif", size: 12, color: "#1f2530" },
  paper_bgcolor: "white",
  plot_bgcolor: "white",
} as const;

export const TEMPLATE: Layout["template"] = {
  layout: {
    ...CARD,
    title: { x: 0.02, font: { size: 14 } },
    colorway: Object.values(ARM_COLOURS),
    margin: { t: 64, r: 16, b: 40, l: 48 },
    xaxis: AXIS,
    yaxis: AXIS,
  },
};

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

/** Every plot of the kit's is made here. `height` is that of the drawing, below the title. */
export function plotOf(title: string, data: Data[], given: Partial<Layout>, subtitle = ""): Plot {
  const { height = 260, margin, ...layout } = given;
  const lines = [
    ...wrapped(title, TITLE_WIDTH),
    ...wrapped(subtitle).map((line) => `<span style="font-size:11px">${line}</span>`),
  ];
  const top = 26 + 18 * lines.length, pad = { l: 8, t: lines.length > 1 ? 22 : 10 };
  return {
    data,
    layout: {
      template: TEMPLATE,
      ...CARD,
      title: { text: lines.join("<br>"), x: 0, y: 1, yanchor: "top", pad, font: { size: 14 } },
      margin: { l: 48, r: 12, t: top, b: 48, ...margin },
      height: top + height + 48,
      ...layout,
    },
  };
}

/** The plot for a page that gives the title itself. The room that is left is for Plotly's buttons. */
export function untitled({ data, layout: { title: _, margin, height, ...layout } }: Plot): Plot {
  return { data, layout: { ...layout, margin: { ...margin, t: 26 }, height: height! - margin!.t! + 26 } };
}

/** A figure of the report. Its name is in three parts until the report keeps those that it needs. */
export function figureOf(
  study: Study,
  { kind, title, table }: { kind: string; title: string; table: string | null },
  how: string,
  data: Data[],
  layout: Partial<Layout>,
): Figure {
  const { base: { preset, epochs }, dataset, changes } = study, baseline = baselineOf(study);
  const model = baseline === null || baseline.toLowerCase() === preset ? "" : ` ${baseline}`;
  const others = changes.filter((change) => !change.startsWith("epochs"));
  const setup = `${preset}${model} ${dataset.replace(/ \(.*/, "")} ${counted(epochs, "epoch")}`;
  const name = [kind, setup, `${others}`].map((part) => part.replaceAll("/", " ")).join("/");
  const subtitle = `Measured, ${how}: ${studyTitle(study)}`;
  return { name, title, subtitle, table, ...plotOf(title, data, layout, subtitle) };
}

/** What a point says under the pointer. */
export function hoverOf(name: string, score: ScoreRow | null): string {
  const { value = null, ci_low = null, ci_high = null, seeds = null } = score ?? {};
  if (value === null || ci_low === null || ci_high === null) return "";
  return [
    ...wrapped(name, TITLE_WIDTH),
    `${points(value)}%, 95% interval ${bracketed(ci_low, ci_high)}`,
    counted(seeds ?? 1, "seed"),
  ].join("<br>");
}

/** An accuracy on the run's validation problems, with Wilson's interval. */
export function validationText({ record }: Pick<Run, "record">, accuracy: number): string {
  const problems = record.scores.validation?.problems;
  const interval = problems && bracketed(...wilsonInterval(accuracy * problems / 100, problems));
  return `${points(accuracy)}%${interval ? `, 95% interval ${interval}` : ""}`;
}
