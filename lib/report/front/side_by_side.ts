/** One of the paper's tables as a block: each published column, and then a column for each set-up that ran it. */
import type { Scored } from "../../study/measures/arms.ts";
import type { Measure } from "../../study/measures/measure.ts";
import { datasetTitle } from "../../study/measures/names.ts";
import { scoreOf, type ScoreRow } from "../../study/measures/score.ts";
import type { Setup } from "../../study/setups.ts";
import { plainBlock, shortCellOf } from "../block.ts";
import type { Block, Cell } from "../types.ts";

/** A set-up of the front page. */
export interface Featured extends Setup {
  /** Such as `(a)`. */
  letter: string;
  title: string;
}

export interface Row {
  name: string;
  /** Its name among the published scores, if that is another. */
  model?: string;
  /** Null where the row does not apply to the set-up. */
  measureIn(setup: Featured, scored: Scored): Measure | null;
  /** A baseline's row marks the scores of plain training. */
  marksPlain?: boolean;
}

export interface Layout {
  corner: string;
  published: readonly ScoreRow[];
  /** The paper's rows. All are shown. */
  rows: readonly Row[];
  /** Rows that the paper does not have. Only those that were run are shown. */
  ours?: readonly Row[];
  columnsOf(setup: Featured): readonly Scored[];
  /** What ends the heading of a published column. */
  suffixOf?(score: ScoreRow): string;
}

function cellIn(row: Row, setup: Featured, scored: Scored): Cell {
  const measure = row.measureIn(setup, scored), cell = shortCellOf(measure && scoreOf(measure));
  const isMarked = row.marksPlain && !cell.tone && measure?.subject.config.variant === "single";
  return isMarked ? { ...cell, text: `${cell.text}†` } : cell;
}

export function sideBySide(setups: readonly Featured[], layout: Layout): Block {
  const { corner, published, rows, ours = [], columnsOf, suffixOf } = layout;
  const all = [...rows, ...ours], isRun = ({ tone, detail }: Cell): boolean => tone !== "quiet" || !!detail;
  const headingOf = (score: ScoreRow): string =>
    `${datasetTitle(score.dataset)} ${score.split}${suffixOf?.(score) ?? ""}`;
  const quoted = [...Map.groupBy(published, headingOf)].map(([group, scores]) => ({
    heading: { text: "published", group, tone: "quoted" } as Cell,
    cells: all.map(({ name, model = name }) =>
      shortCellOf(scores.find((one) => one.model === model) ?? null)
    ),
  }));
  const measured = setups.flatMap((setup) =>
    columnsOf(setup).map((scored) => ({
      heading: { text: setup.letter, detail: setup.title, group: scored.heading },
      cells: all.map((row) => cellIn(row, setup, scored)),
    }))
  ).filter(({ cells }, i) => i === 0 || cells.some(isRun));
  const columns = [...Map.groupBy([...quoted, ...measured], ({ heading }) => heading.group).values()].flat();

  const lines = all.map(({ name }, i) => [{ text: name }, ...columns.map(({ cells }) => cells[i])]);
  const added = lines.slice(rows.length).filter((cells) => cells.slice(1).some(isRun));
  return {
    ...plainBlock([{ text: corner }, ...columns.map(({ heading }) => heading)], [
      ...lines.slice(0, rows.length),
      ...added.length > 0 ? [[{ text: "Ours, not in the paper" }], ...added] : [],
    ]),
    scores: [...published],
  };
}
