/** Tables that paste into a paper, which then needs only booktabs, and a document of them for pdfLaTeX. */
import type { Cell, Page, Table } from "../types.ts";
import { comparisonGrids, type Grid, groupsOf, NOTHING, TITLE } from "./common.ts";

/** A float cannot break across pages, so a table with more lines than this goes on in another. */
const MOST_LINES = 48;
/** A column with a longer text than this is set as paragraphs. */
const LONG_TEXT = 52;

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
  "†": "$^\\dagger$",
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

function cellText({ text, detail, tone }: Cell): string {
  const main = tone === "strong" ? `\\textbf{${escape(text)}}` : escape(text);
  return detail ? `${main} {\\tiny ${escape(detail.replace("± ", "±"))}}` : main;
}

function gridText({ columns, rows }: Grid): string {
  let at = 1;
  const groups = groupsOf(columns).map(({ text, span }) => ({
    heading: `\\multicolumn{${span}}{c}{\\shortstack{${
      escape(text).replace(/ (?=\S+$)/, span > 2 ? " " : "\\\\")
    }}}`,
    rule: (at += span, text && `\\cmidrule(lr){${at - span}-${at - 1}}`),
  }));
  const lengthOf = (cell?: Cell): number => (cell?.text.length ?? 0) + (cell?.detail?.length ?? 0) * 0.7;
  const kinds = columns.map((_, i) =>
    rows.some((row) => lengthOf(row[i]) > LONG_TEXT) ? "p{0.42\\linewidth}" : "l"
  );
  const line = (cells: readonly Cell[]): string =>
    cells.length > 1
      ? `${cells.map(cellText).join(" & ")} \\\\`
      : `\\midrule\n\\multicolumn{${columns.length}}{@{}l}{\\emph{${cellText(cells[0])}}} \\\\`;
  return [
    `\\begin{tabular}[t]{@{}${kinds.join("")}@{}}`,
    "\\toprule",
    ...groups.length > 0
      ? [`${groups.map(({ heading }) => heading).join(" & ")} \\\\`, groups.map(({ rule }) => rule).join("")]
      : [],
    // The notes tell what each set-up's letter stands for.
    line(columns.map((cell) => cell.group ? { text: cell.text } : cell)),
    "\\midrule",
    ...rows.map(line),
    "\\bottomrule",
    "\\end{tabular}\\par\\medskip",
  ].join("\n");
}

function tableText({ name, title, caption, blocks }: Table, notes: readonly string[] = []): string {
  const floats: string[][] = [[]];
  let lines = 0;
  for (const block of blocks) {
    let heading = [block.heading, block.notes.join(" ")].filter(Boolean).map((text) =>
      `${escape(text)}\\par\n`
    ).join("");
    for (const { columns, rows } of [block, ...comparisonGrids(block)]) {
      for (const part of Map.groupBy(rows, (_, i) => Math.floor(2 * i / MOST_LINES)).values()) {
        if ((lines += 1.5 * part.length + 4) > MOST_LINES) (floats.push([]), lines = 1.5 * part.length + 4);
        floats.at(-1)!.push(heading + gridText({ columns, rows: part }));
        heading = "";
      }
    }
  }
  return floats.map((grids, i) =>
    [
      "\\begin{table*}[htbp]",
      ...i > 0 ? [] : [
        `\\caption{${escape(`${title.replace(/^Table \d\. /, "").replace(/\w$/, "$&.")} ${caption}`)}}`,
        `\\label{tab:scr-${name}}`,
      ],
      "\\medskip\\centering\\footnotesize\\setlength{\\tabcolsep}{3pt}",
      ...grids.length > 0 ? grids : [escape(NOTHING)],
      ...i < floats.length - 1 ? [] : notes.map((note) => `{\\raggedright\\scriptsize ${escape(note)}\\par}`),
      "\\end{table*}",
    ].join("\n")
  ).join("\n\n");
}

/** The page's tables, with its set-ups and notes under the last. */
export function pageLatex({ setups, tables, notes }: Page): string {
  return tables.map((table, i) => tableText(table, i === tables.length - 1 ? [...setups, ...notes] : []))
    .join("\n\n");
}

/** The paper's tables keep their numbers, and the others get letters. */
export function documentLatex({ setups, tables, notes }: Page): string {
  const letters = [..."ABC"];
  return [
    "\\documentclass{article}\n\\usepackage[margin=2cm]{geometry}\n\\usepackage{booktabs}",
    `\\setlength{\\parindent}{0pt}\n\\setlength{\\parskip}{4pt}\n\\begin{document}\n\\section*{${TITLE}}`,
    ...[...setups, ...notes].map(escape),
    ...tables.map((table) =>
      `\\renewcommand{\\thetable}{${table.name.match(/\d/) ?? letters.shift()}}\n${tableText(table)}`
    ),
    "\\end{document}\n",
  ].join("\n\n");
}
