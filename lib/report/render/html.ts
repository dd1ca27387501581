/** One page that needs no network: Plotly is inlined, and its policy forbids every request. */
import { untitled } from "../figures/style.ts";
import type { Block, Cell, Figure, Page, Table } from "../types.ts";
import { comparisonGrids, type Grid, groupsOf, TITLE } from "./common.ts";
import { STYLE } from "./style.ts";

const POLICY =
  "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data: blob:";

/** A plot is drawn once its part of the page is open, when it has a width. */
const DRAW = `function draw() {
  for (const { name, data, layout } of figures) {
    const place = document.getElementById("plot-" + name);
    if (place.data || place.closest("details:not([open])")) continue;
    place.replaceChildren();
    Plotly.newPlot(place, data, layout, { responsive: true, displaylogo: false, showSendToCloud: false });
  }
}
draw();
addEventListener("toggle", draw, true);`;

const escape = (text: string): string =>
  text.replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);

const each = <T>(items: readonly T[], html: (item: T, i: number) => string): string =>
  items.map(html).join("");
const element = (tag: string, text: string): string => text && `<${tag}>${escape(text)}</${tag}>\n`;

function cellHtml({ text, detail, tone }: Cell, tag: string, attributes = ""): string {
  const small = detail ? ` <small>${escape(detail.replace("± ", "±"))}</small>` : "";
  const look = tone ?? (/\S{17}|[-+*/()\d.]{9}/.test(text) && "long");
  return `<${tag}${attributes}${look ? ` class="${look}"` : ""}><span>${
    escape(text)
  }</span>${small}</${tag}>`;
}

function gridHtml({ columns, rows }: Grid, kind: string): string {
  const groups = each(
    groupsOf(columns),
    ({ text, span }) => cellHtml({ text }, text ? "th" : "td", ` colspan="${span}"`),
  );
  const header = each(columns, (cell) => cellHtml(cell, "th", ' scope="col"'));
  const tints = each(columns, ({ tone }) => tone === "quoted" ? '<col class="quoted">' : "<col>");
  const body = each(
    rows,
    ([name, ...cells]) =>
      cells.length === 0
        ? `<tr class="part">${cellHtml(name, "th", ` colspan="${columns.length}"`)}</tr>\n`
        : `<tr>${cellHtml(name, "th", ' scope="row"')}${each(cells, (cell) => cellHtml(cell, "td"))}</tr>\n`,
  );
  return `<div class="scroll"><table class="${kind}">${tints}<thead>${
    groups && `<tr class="groups">${groups}</tr>`
  }<tr>${header}</tr></thead><tbody>\n${body}</tbody></table></div>`;
}

function blockHtml(block: Block): string {
  const kind = block.columns.some(({ group }) => group)
    ? "paper"
    : block.scores.length > 0
    ? "scores"
    : "list";
  return `<div class="block">${element("h3", block.heading)}${element("p", block.notes.join(" "))}${
    gridHtml(block, kind)
  }${each(comparisonGrids(block), (grid) => gridHtml(grid, "comparisons"))}</div>\n`;
}

const tableHtml = ({ caption, blocks }: Table): string =>
  `${element("p", caption)}<div class="row">${each(blocks, blockHtml)}</div>`;

/** Titles are the page's own text, which wraps at any width. */
function figuresHtml(figures: readonly Figure[]): string {
  const plots = each(
    figures,
    ({ name, title, subtitle }) =>
      `<figure><figcaption>${element("b", title)}${
        element("small", subtitle)
      }</figcaption><div class="plot" id="plot-${name}">` +
      "<p>This viewer runs no scripts. To see the plot, press Trust HTML in JupyterLab, or open the file in a browser.</p></div></figure>\n",
  );
  return plots && `<div class="plots">${plots}</div>`;
}

export async function reportHtml(front: Page, appendix: Page): Promise<string> {
  const { default: plotly } = await import("plotly.js-dist-min/plotly.min.js", { with: { type: "text" } });
  const list = (items: readonly string[]): string => `<ul>${each(items, (item) => element("li", item))}</ul>`;
  const fold = (id: string, title: string, html: string): string =>
    html && `<details id="${id}">${element("summary", title)}${html}</details>\n`;
  const isSweep = ({ table }: Figure): boolean => table === "sweep";
  const sections = [
    ...front.tables.map((table) => [
      table.name,
      table.title,
      tableHtml(table) + figuresHtml(table.name === "sweep" ? front.figures.filter(isSweep) : []),
    ]),
    ["plots", "Plots", figuresHtml(front.figures.filter((figure) => !isSweep(figure)))],
    ["notes", "Notes", list(front.notes)],
    [
      "appendix",
      "Appendix",
      element("p", appendix.notes.join(" ")) +
      each(appendix.tables, (table) => fold(table.name, table.title, tableHtml(table))) +
      fold("other-plots", "The other plots", figuresHtml(appendix.figures)),
    ],
  ].filter(([, , html]) => html);
  const label = (id: string): string =>
    id[0].toUpperCase() + id.slice(1).replace(/\d/, " $&").replace("-", " ");
  const figures = [...front.figures, ...appendix.figures].map((figure) => ({
    name: figure.name,
    ...untitled(figure),
  }));
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<link rel="icon" href="data:,">
<title>${TITLE}</title>
<style>${STYLE}</style>
</head>
<body>
<header><h1>${TITLE}</h1>
<p>The paper's published figures, and beside them ours. Each of our columns is one set-up.</p>${
    list(front.setups)
  }</header>
<nav>${each(sections, ([id]) => `<a href="#${id}">${label(id)}</a>`)}</nav>
<main>
${
    each(sections, ([id, title, html]) =>
      `<section id="${id}">${element("h2", title)}${html}</section>\n`)
  }</main>
<script>${plotly}</script>
<script>
const figures = ${JSON.stringify(figures).replaceAll("<", "\\u003c")};
${DRAW}
</script>
</body>
</html>
`;
}
