/**
 * The loss curve while it grows, as SVG. JupyterLab's Plotly extension draws an output once and ignores its
 * updates, so Plotly takes over only when the run has ended.
 */
import { type Point, thinned } from "./curves.ts";
import type { Rich } from "./html.ts";
import { BLUE } from "./plot.ts";

const [LEFT, RIGHT, TOP, BOTTOM] = [56, 360, 12, 170];

/** The loss on a logarithmic axis of whole decades, against the run's epochs. */
export function sketch(points: readonly Point[], epochs: number): Rich {
  const { x: times, y: losses } = thinned(points.filter(([, loss]) => loss > 0));
  const low = Math.floor(Math.log10(Math.min(0.1, ...losses)));
  const high = Math.ceil(Math.log10(Math.max(1, ...losses)));
  const x = (epoch: number): number => Math.round(LEFT + (RIGHT - LEFT) * epoch / epochs);
  const y = (loss: number): number =>
    Math.round(BOTTOM - (BOTTOM - TOP) * (Math.log10(loss) - low) / (high - low));
  const word = (text: string | number, left: number, top: number, anchor: string): string =>
    `<text x="${left}" y="${top}" text-anchor="${anchor}" fill="currentColor" font-size="12">${text}</text>`;

  const decades = Array.from({ length: high - low + 1 }, (_, i) => Number(`1e${low + i}`));
  const parts = [
    ...decades.map((loss) => `<path d="M${LEFT} ${y(loss)}H${RIGHT}" stroke="#8885"/>`),
    ...decades.map((loss) => word(loss, LEFT - 8, y(loss) + 4, "end")),
    word("Training loss", LEFT, BOTTOM + 18, "start"),
    word(`epoch ${epochs}`, RIGHT, BOTTOM + 18, "end"),
    `<polyline fill="none" stroke="${BLUE}" points="${times.map((time, i) => [x(time), y(losses[i])])}"/>`,
  ];
  const html = `<svg viewBox="0 0 ${RIGHT + 8} ${BOTTOM + 26}" style="width:100%;max-width:480px">${
    parts.join("")
  }</svg>`;
  return { html, text: `Training loss: ${losses.at(-1) ?? "none yet"}` };
}
