/** Grids as tables: a user's sweeps, and the appendix to Table 5. */
import { comparison } from "../../study/measures/comparison.ts";
import {
  areOnSameProblems,
  type MeasuredGrid,
  type Point,
  sweepIn,
  SWEPT,
} from "../../study/measures/grid.ts";
import { CHOSEN } from "../../study/measures/measure.ts";
import type { Study } from "../../study/studies.ts";
import { measuredBlock } from "../block.ts";
import type { Block, Table } from "../types.ts";

/** Each point is tested against `anchor`. */
export function gridBlock(
  { study, axes, points, chosen }: MeasuredGrid,
  anchor: Point | null | undefined,
  showsMissing: boolean,
): Block[] {
  return measuredBlock(study, {
    columns: [axes.join(", "), "Validation", "Test"],
    rows: points.map((point) => ({
      name: point === chosen ? { text: point.name, detail: CHOSEN, tone: "strong" } : point.name,
      cells: [point.validation, point.test],
    })),
    comparisons: points.flatMap((point) =>
      anchor && point !== anchor && point.test.results[0] !== anchor.test.results[0] &&
        areOnSameProblems([point, anchor])
        ? comparison(`${point.name} − ${anchor.name.replace(/^Pruning/, "pruning")}`, [
          point.test,
          anchor.test,
        ])
        : []
    ),
    showsMissing,
  });
}

export function sweepTable(grids: readonly MeasuredGrid[]): Table {
  return {
    name: "sweep",
    title: "Sweeps",
    caption:
      "Answer accuracy, of the sub-network where there is one. The best point is chosen on validation data, with the " +
      "seeds that all points have. The others are then compared with it on the test data. Points on different problems are not compared.",
    blocks: grids.flatMap((grid) => gridBlock(grid, grid.chosen, true)),
  };
}

export function sensitivityTable(studies: readonly Study[]): Table {
  return {
    name: "table5",
    title: "Sweeps of α and of the pruning rate, with their tests",
    caption: "Each value is compared on the test problems with the one that validation data chose.",
    blocks: SWEPT.flatMap((setting) =>
      studies.flatMap((study, i) => sweepIn(study, setting, i === 0)).flatMap((grid) => {
        const usual = grid.points.find(({ values }) => values[0] === String(grid.study.base[setting]));
        return gridBlock(grid, grid.chosen ?? usual, grid.study === studies[0]);
      })
    ),
  };
}
