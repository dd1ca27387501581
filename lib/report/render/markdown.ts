import type { Cell, Page, Table } from "../types.ts";
import { comparisonGrids, flatColumns, type Grid, NOTHING } from "./common.ts";

/** Square brackets alone make no link, so they stay as they are unless one would follow. */
const escape = (text: string): string =>
  text.replace(/[\\`*_|~$]|<(?! )|&(?=\S)|(?<=\])[(\[:]/g, "\\$&").replace(/\p{Cc}+/gu, " ");

function cellText({ text, detail, tone }: Cell): string {
  const main = tone === "strong" ? `**${escape(text)}**` : escape(text);
  return !detail
    ? main
    : `${main} ${/^[[(±]/.test(detail) || text.endsWith(")") ? escape(detail) : `(${escape(detail)})`}`;
}

/** The columns are padded, so that it reads well in a terminal too. */
function gridText({ columns, rows }: Grid): string {
  const [header, ...body] = [flatColumns(columns), ...rows].map((row) =>
    columns.map((_, i) => row.length > 1 ? cellText(row[i]) : i === 0 ? `_${cellText(row[0])}_` : "")
  );
  const widths = header.map((_, i) => Math.max(3, ...[header, ...body].map((row) => row[i].length)));
  const rule = widths.map((width) => "-".repeat(width));
  return [header, rule, ...body].map((row) =>
    `| ${row.map((text, i) => text.padEnd(widths[i])).join(" | ")} |`
  ).join("\n");
}

function tableText({ title, caption, blocks }: Table): string {
  const parts = blocks.flatMap((block) => [
    block.heading && `### ${escape(block.heading)}`,
    escape(block.notes.join(" ")),
    ...[block, ...comparisonGrids(block)].map(gridText),
  ]).filter(Boolean);
  return [`## ${escape(title)}`, escape(caption), ...parts.length > 0 ? parts : [NOTHING]].join("\n\n");
}

const listText = (items: readonly string[]): string => items.map((item) => `- ${item}`).join("\n");

/** The set-ups, the tables, links to the plots, and the notes. */
export function pageMarkdown({ setups, tables, figures, notes }: Page): string {
  const plots = figures.map(({ name, title, subtitle }) =>
    `[${escape(title).replace(/[[\]]/g, "\\$&")}](plots/${name}.png). ${escape(subtitle)}`
  );
  return [
    listText(setups.map(escape)),
    ...tables.map(tableText),
    ...plots.length > 0
      ? ["## Plots", "`report.html` shows these, and `export --plots` draws their files.", listText(plots)]
      : [],
    "## Notes",
    listText(notes.map(escape)),
  ].filter(Boolean).join("\n\n");
}
