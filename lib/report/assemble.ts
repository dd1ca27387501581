/** Puts the report together. It needs danfo, so report.ts imports it on demand. */
import type { Result } from "../study/results.ts";
import { studiesOf } from "../study/studies.ts";
import { repeats, type Sweep } from "../study/sweeps.ts";
import { ablationFigure } from "./figures/ablation.ts";
import { curvesFigure } from "./figures/curves.ts";
import { sweepFigures } from "./figures/sweep.ts";
import { embeddingTable, table4 } from "./tables/ablation.ts";
import { table2, table3 } from "./tables/accuracy.ts";
import { table6 } from "./tables/cases.ts";
import { distractorTable } from "./tables/distractors.ts";
import { agreementTable, divergenceTable } from "./tables/divergence.ts";
import { equivalenceTable, generalisationTable, shortcutTable } from "./tables/generalisation.ts";
import { measureSweep, sweepTable } from "./tables/grid.ts";
import { runsTable } from "./tables/runs.ts";
import { settingsTable } from "./tables/settings.ts";
import { sweepsOf, table5 } from "./tables/sweeps.ts";
import type { Report } from "./types.ts";

const TABLES = [
  table2,
  table3,
  table4,
  table5,
  table6,
  embeddingTable,
  shortcutTable,
  divergenceTable,
  generalisationTable,
  distractorTable,
  equivalenceTable,
  agreementTable,
  settingsTable,
  runsTable,
];

const numbered = (name: string, i: number): string => i === 0 ? name : `${name}-${i + 1}`;

export function assemble(results: readonly Result[], sweeps: readonly Sweep[]): Report {
  const studies = studiesOf(results);
  const latest = sweeps.filter((sweep, i) => !sweeps.slice(i + 1).some((later) => repeats(later, sweep)));
  const grids = latest.toReversed().flatMap((sweep) => measureSweep(sweep, results));
  return {
    tables: [...grids.length > 0 ? [sweepTable(grids)] : [], ...TABLES.map((tableOf) => tableOf(studies))],
    figures: [
      ...grids.flatMap((grid, i) => sweepFigures(grid, numbered("sweep-plot", i), "sweep")),
      ...studies.flatMap((study, i) => ablationFigure(study, numbered("ablation", i))),
      ...([["alpha", "sweep-alpha"], ["pruningRate", "sweep-pruning"]] as const).flatMap(([setting, name]) =>
        sweepsOf(studies, setting).flatMap((sweep, i) => sweepFigures(sweep, numbered(name, i), "table5"))
      ),
      ...studies.map((study, i) => curvesFigure(study, numbered("curves", i))),
    ],
  };
}
