/** The pages that a report is shown as: its front page, its appendix, and excerpts. */
import { InputError } from "../support/errors.ts";
import { didYouMean } from "../support/suggest.ts";
import type { Figure, Page, Report, Table } from "./types.ts";

const isPapers = ({ name }: Table): boolean => /^table[2-5]$/.test(name);

/** The paper's tables carry the tests of their first set-up, which the front page leaves to the appendix. */
export function withoutTests(page: Page): Page {
  const bare = (table: Table): Table => ({
    ...table,
    blocks: table.blocks.map((block) => ({ ...block, comparisons: [] })),
  });
  return { ...page, tables: page.tables.map((table) => isPapers(table) ? bare(table) : table) };
}

/** All that the front page lacks. The tables that go with the paper's are named as `appendix-table2` is. */
export function appendixOf({ front, tables, figures }: Report): Page {
  return {
    setups: [],
    tables: tables.filter((table) => table.blocks.length > 0 && !front.tables.includes(table))
      .map((table) =>
        front.tables.some(({ name }) => name === table.name)
          ? { ...table, name: `appendix-${table.name}` }
          : table
      ),
    figures: figures.filter((figure) => !front.figures.includes(figure)),
    notes: ["A 95% interval stands in brackets, and sd is the standard deviation over seeds."],
  };
}

/** The tables of these names, with the notes that they need. An error names `others` as choices too. */
export function excerptOf(report: Report, names: readonly string[], others: readonly Figure[] = []): Page {
  const { front } = report, appendix = appendixOf(report);
  const all = [...front.tables, ...appendix.tables, ...report.tables];
  const tables = names.map((name) => {
    const found = all.find((table) => table.name === name);
    if (found) return found;
    const known = [...new Set([...all, ...others].map((part) => part.name))];
    throw new InputError(
      `The report has no "${name}".${didYouMean(name, known)} It has ${known.join(", ")}.`,
    );
  });
  const hasSetups = tables.some((table) => isPapers(table) || table.name === "equal-steps");
  return {
    setups: hasSetups ? front.setups : [],
    tables,
    figures: [],
    notes: hasSetups ? front.notes : appendix.notes,
  };
}

/** The table or the figure of this name, or else the first figure of this kind. */
export function partOf(report: Report, name: string): Page | Figure {
  const { figures, tables } = report, isTable = tables.some((table) => table.name === name);
  const figure = figures.find((one) => one.name === name) ??
    figures.find((one) => one.name.startsWith(`${name}-`));
  return figure && !isTable ? figure : excerptOf(report, [name], figures);
}
