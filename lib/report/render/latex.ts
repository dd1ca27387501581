/** A document that pdfLaTeX compiles as it is. Each `tabular` needs only booktabs, so it can be copied out. */
import type { Cell, Report, Table } from "../types.ts";
import { LEGEND } from "../words.ts";
import { blockTitle, comparisonGrids, type Grid, NOTHING, TITLE } from "./common.ts";

const SYMBOLS: Readonly<Record<string, string>> = {
  "\\": "\\textbackslash{}",
  "^": "\\textasciicircum{}",
  "~": "\\textasciitilde{}",
  "<": "$<$",
  ">": "$>$",
  "|": "$|$",
  // After \\, a bracket or a star would be read as its option.
  "[": "{[}",
  "]": "{]}",
  "*": "{*}",
  "α": "$\\alpha$",
  "△": "$\\triangle$",
  "±": "$\\pm$",
  "×": "$\\times$",
  "−": "$-$",
  "–": "--",
  "“": "``",
  "”": "''",
};

/** pdfLaTeX stops at a character that its fonts lack, so those are given by their code points. */
function escape(text: string): string {
  return text.replace(/\p{Cc}+/gu, " ").replace(
    /[^\w (),./:;?!'"`=+@À-ÏÑ-ÖØ-Ýß-ïñ-öø-ý-]|_|-(?=-)/gu,
    (character) => {
      if (character === "-") return "-{}";
      if ("#$%&_{}".includes(character)) return `\\${character}`;
      return SYMBOLS[character] ?? `(U+${character.codePointAt(0)!.toString(16).toUpperCase()})`;
    },
  );
}

function cellText({ text, detail, tone }: Cell, column: number): string {
  const main = tone === "strong" ? `\\textbf{${escape(text)}}` : escape(text);
  if (!detail) return main;
  return `\\begin{tabular}[t]{@{}${column === 0 ? "l" : "r"}@{}}${main}\\\\[-2pt]{\\scriptsize ${
    escape(detail)
  }}\\end{tabular}`;
}

function gridText({ columns, rows }: Grid): string {
  const line = (cells: Cell[]): string => `${cells.map(cellText).join(" & ")} \\\\`;
  const kind = rows.length > 20 ? "longtable" : "tabular";
  const body = [
    `\\begin{${kind}}{l${"r".repeat(columns.length - 1)}}`,
    "\\toprule",
    line(columns),
    "\\midrule",
    rows.map(line).join(rows.flat().some(({ detail }) => detail) ? " \\addlinespace[3pt]\n" : "\n"),
    "\\bottomrule",
    `\\end{${kind}}`,
  ];
  return (kind === "tabular" ? ["\\fitted{%", ...body, "}"] : ["{\\footnotesize", ...body, "}"]).join("\n");
}

function tableText({ title, caption, blocks }: Table): string {
  const parts = blocks.flatMap((block) => [
    `\\subsubsection*{${escape(blockTitle(block))}}\n${escape(block.notes.join(" "))}`,
    ...[block, ...comparisonGrids(block)].map(gridText),
  ]);
  return [`\\section*{${escape(title)}}\n${escape(caption)}`, ...parts.length > 0 ? parts : [escape(NOTHING)]]
    .join("\n\n");
}

const PREAMBLE = String.raw`\documentclass{article}
\usepackage[margin=2cm]{geometry}
\usepackage{booktabs,graphicx,longtable}
\setlength{\parindent}{0pt}
\setlength{\parskip}{4pt}
% Centres a table, and shrinks it if it is wider than the page.
\newcommand{\fitted}[1]{\nopagebreak\begin{center}\small
  \resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{#1}\end{center}}
\begin{document}`;

export function reportLatex({ tables }: Report): string {
  return [
    PREAMBLE,
    `{\\LARGE ${TITLE}}`,
    ...LEGEND.map(escape),
    ...tables.map(tableText),
    "\\end{document}\n",
  ].join("\n\n");
}
