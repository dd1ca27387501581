/** The appendix to Table 5: the sweeps of α and of the pruning rate. */
import { resultsOf, type Study } from "../../study/studies.ts";
import { GRIDS, sweepPoint, type SweptSetting } from "../../study/variations.ts";
import type { Table } from "../types.ts";
import { SETTING_TITLES } from "../words.ts";
import { gridBlock, gridOf, type MeasuredGrid, pointOf } from "./grid.ts";

export const SWEPT = Object.keys(GRIDS) as readonly SweptSetting[];

/** The paper's grid and every other value that was run. A study with no sweep has none, unless it leads. */
export function sweepIn(study: Study, setting: SweptSetting, isLead: boolean): MeasuredGrid[] {
  const axes = [SETTING_TITLES[setting]];
  const run = [...new Set(study.results.map(({ record }) => record.config[setting]))]
    .filter((value) => resultsOf(study, sweepPoint(study.base, setting, value)).length > 0);
  if (!isLead && run.every((value) => value === 0 || value === study.base[setting])) return [];
  const points = [...new Set([...GRIDS[setting], ...run])].sort((a, b) => a - b)
    .map((value) => pointOf(study, sweepPoint(study.base, setting, value), axes, [String(value)]));
  return [gridOf(study, axes, points)];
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
