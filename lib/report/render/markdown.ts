import type { Cell, Report, Table } from "../types.ts";
import { LEGEND } from "../words.ts";
import { blockTitle, comparisonGrids, type Grid, NOTHING, TITLE } from "./common.ts";

/** Square brackets alone make no link, so they stay as they are unless one would follow. */
const escape = (text: string): string =>
  text.replace(/[\\`*_|~$]|<(?! )|&(?=\S)|(?<=\])[(\[:]/g, "\\$&").replace(/\p{Cc}+/gu, " ");

function cellText({ text, detail, tone }: Cell): string {
  const main = tone === "strong" ? `**${escape(text)}**` : escape(text);
  return !detail ? main : `${main} ${detail.startsWith("[") ? escape(detail) : `(${escape(detail)})`}`;
}

/** The columns are padded, so that it reads well in a terminal too. */
function gridText({ columns, rows }: Grid): string {
  const [header, ...body] = [columns, ...rows].map((row) => row.map(cellText));
  const widths = header.map((_, i) => Math.max(3, ...[header, ...body].map((row) => row[i].length)));
  const rule = widths.map((width) => "-".repeat(width));
  return [header, rule, ...body].map((row) =>
    `| ${row.map((text, i) => text.padEnd(widths[i])).join(" | ")} |`
  ).join("\n");
}

/** One table as Markdown. */
export function tableMarkdown({ title, caption, blocks }: Table): string {
  const parts = blocks.flatMap((block) => [
    `### ${escape(blockTitle(block))}`,
    ...block.notes.length > 0 ? [escape(block.notes.join(" "))] : [],
    ...[block, ...comparisonGrids(block)].map(gridText),
  ]);
  return [`## ${escape(title)}`, escape(caption), ...parts.length > 0 ? parts : [NOTHING]].join("\n\n");
}

export function reportMarkdown({ tables }: Report): string {
  return `${[`# ${TITLE}`, ...LEGEND, ...tables.map(tableMarkdown)].join("\n\n")}\n`;
}
