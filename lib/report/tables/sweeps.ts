/** Table 5: the sweeps of α and of the pruning rate. */
import { resultsOf, type Study } from "../../study/studies.ts";
import { GRIDS, sweepPoint, type SweptSetting } from "../../study/variations.ts";
import type { Table } from "../types.ts";
import { SETTING_TITLES } from "../words.ts";
import { choose, gridBlock, type MeasuredGrid, pointOf } from "./grid.ts";
import { publishedSweep } from "./published.ts";

/** The paper's grid and every other value that was run, for the largest study and any other with a sweep. */
export function sweepsOf(studies: readonly Study[], setting: SweptSetting): MeasuredGrid[] {
  const axes = [SETTING_TITLES[setting]];
  return studies.flatMap((study, i) => {
    const run = [...new Set(study.results.map(({ record }) => record.config[setting]))]
      .filter((value) => resultsOf(study, sweepPoint(study.base, setting, value)).length > 0);
    if (i > 0 && run.every((value) => value === 0 || value === study.base[setting])) return [];
    const points = [...new Set([...GRIDS[setting], ...run])].sort((a, b) => a - b)
      .map((value) => pointOf(study, sweepPoint(study.base, setting, value), axes, [String(value)]));
    return [{ study, axes, points, chosen: choose(points) }];
  });
}

export function table5(studies: readonly Study[]): Table {
  return {
    name: "table5",
    title: "Table 5. Sensitivity to α and to the pruning rate",
    caption:
      "The sub-network's answer accuracy. The best value is chosen on validation data, with the seeds that " +
      "all values have, and the others are then compared with it on the test data.",
    blocks: (["alpha", "pruningRate"] as const).flatMap((setting) => [
      ...sweepsOf(studies, setting).flatMap((grid) => {
        const usual = grid.points.find(({ values }) => values[0] === String(grid.study.base[setting]));
        return gridBlock(grid, grid.chosen ?? usual, grid.study === studies[0]);
      }),
      publishedSweep(setting),
    ]),
  };
}
