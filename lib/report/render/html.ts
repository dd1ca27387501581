/** One page that needs no network: Plotly is inlined, and its policy forbids every request. */
import type { Block, Cell, Figure, Report, Table } from "../types.ts";
import { capitalised, LEGEND } from "../words.ts";
import { comparisonGrids, type Grid, NOTHING, TITLE } from "./common.ts";
import { PAGE_STYLE, TABLE_STYLE } from "./style.ts";
import { svgOf } from "./svg.ts";

const POLICY =
  "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data: blob:";

const escape = (text: string): string =>
  text.replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);

const paragraph = (text: string): string => text && `<p>${escape(text)}</p>`;

function cellHtml({ text, detail, tone }: Cell, scope?: "col" | "row"): string {
  const content = `${tone ? `<span class="${tone}">${escape(text)}</span>` : escape(text)}${
    detail ? `<small>${escape(detail)}</small>` : ""
  }`;
  return scope ? `<th scope="${scope}">${content}</th>` : `<td>${content}</td>`;
}

function gridHtml({ columns, rows }: Grid, kind: string): string {
  const body = rows.map((row) =>
    `<tr>${row.map((cell, i) => cellHtml(cell, i === 0 ? "row" : undefined)).join("")}</tr>`
  );
  const header = columns.map((cell) => cellHtml(cell, "col")).join("");
  return `<table class="${kind}"><thead><tr>${header}</tr></thead><tbody>\n${
    body.join("\n")
  }\n</tbody></table>`;
}

function blockHtml(block: Block): string {
  return [
    `<div class="block ${block.origin}"><h3><span class="origin">${block.origin}</span> ${
      escape(block.heading)
    }</h3>`,
    paragraph(block.notes.join(" ")),
    gridHtml(block, block.scores.length > 0 ? "scores" : "list"),
    ...comparisonGrids(block).map((grid) => gridHtml(grid, "comparisons")),
    "</div>",
  ].join("\n");
}

/** Measured blocks stand on the left, and the published ones that follow them on their right. */
function tableBody({ title, caption, blocks }: Table): string {
  const rows: Block[][] = [];
  for (const block of blocks) {
    if (rows.length === 0 || (block.origin === "measured" && rows.at(-1)!.at(-1)!.origin === "published")) {
      rows.push([]);
    }
    rows.at(-1)!.push(block);
  }
  const stacks = (row: Block[]): string[] =>
    [...Map.groupBy(row, ({ origin }) => origin)].map(([origin, own]) =>
      `<div class="stack${origin === "published" ? " aside" : ""}">${own.map(blockHtml).join("\n")}</div>`
    );
  const body = rows.map((row) => `<div class="row">${stacks(row).join("\n")}</div>`).join("\n");
  return `<h2>${escape(title)}</h2>\n${paragraph(caption)}\n${body || paragraph(NOTHING)}`;
}

/** One table as a piece of HTML with its own style, for a notebook or a page of your own. */
export function tableHtml(table: Table): string {
  return `<div class="scr"><style>${TABLE_STYLE}</style>\n${tableBody(table)}</div>`;
}

function figuresHtml(figures: readonly Figure[]): string {
  const plots = figures.map((figure) =>
    `<figure aria-label="${escape(figure.title)}"><div class="plot" id="plot-${figure.name}">${
      svgOf(figure)
    }</div></figure>`
  );
  return plots.length > 0 ? `<div class="row">${plots.join("\n")}</div>` : "";
}

export async function reportHtml({ tables, figures }: Report): Promise<string> {
  const { default: plotly } = await import("plotly.js-dist-min/plotly.min.js", { with: { type: "text" } });
  const figuresOf = (name: string | null): string =>
    figuresHtml(figures.filter(({ table }) => table === name));
  const sections = tables.map((table) => ({
    name: table.name,
    html: tableBody(table) + figuresOf(table.name),
  }));
  const curves = paragraph(
    "Accuracy is the sub-network's, where there is one, and the likelihood the source's. Click a name to show or hide its curves.",
  );
  sections.splice(-1, 0, { name: "curves", html: `<h2>Learning curves</h2>\n${curves}${figuresOf(null)}` });
  const links = sections.map(({ name }) =>
    `<a href="#${name}">${capitalised(name.replace(/\d/, " $&"))}</a>`
  );
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<link rel="icon" href="data:,">
<title>${TITLE}</title>
<style>${TABLE_STYLE}${PAGE_STYLE}</style>
</head>
<body class="scr">
<header><h1>${TITLE}</h1>
${
    paragraph(
      "Blue blocks were measured from the runs listed at the end. Amber blocks are published figures, quoted as they are.",
    )
  }
${LEGEND.map(paragraph).join("\n")}</header>
<nav>${links.join("")}</nav>
<main>
${sections.map(({ name, html }) => `<section id="${name}">${html}</section>`).join("\n")}
</main>
<script>${plotly}</script>
<script>
for (const { name, data, layout } of ${JSON.stringify(figures).replaceAll("<", "\\u003c")}) {
  document.getElementById("plot-" + name).replaceChildren();
  Plotly.newPlot("plot-" + name, data, layout, { responsive: true, displaylogo: false, showSendToCloud: false });
}
</script>
</body>
</html>
`;
}
