/** Puts the report together. It needs danfo, so report.ts imports it on demand. */
import type { Result } from "../study/results.ts";
import { studiesOf } from "../study/studies.ts";
import { ablationFigure, curvesFigure, sweepFigure } from "./figures.ts";
import { embeddingTable, table4 } from "./tables/ablation.ts";
import { table2, table3 } from "./tables/accuracy.ts";
import { agreementTable, divergenceTable } from "./tables/divergence.ts";
import { equivalenceTable, generalisationTable, shortcutTable } from "./tables/generalisation.ts";
import { runsTable } from "./tables/runs.ts";
import { settingsTable } from "./tables/settings.ts";
import { sweepsOf, table5 } from "./tables/sweeps.ts";
import type { Report } from "./types.ts";

const TABLES = [
  table2,
  table3,
  table4,
  table5,
  embeddingTable,
  shortcutTable,
  divergenceTable,
  generalisationTable,
  equivalenceTable,
  agreementTable,
  settingsTable,
  runsTable,
];

const numbered = (name: string, i: number): string => i === 0 ? name : `${name}-${i + 1}`;

export function assemble(results: readonly Result[]): Report {
  const studies = studiesOf(results);
  return {
    tables: TABLES.map((tableOf) => tableOf(studies)),
    figures: [
      ...studies.flatMap((study, i) => ablationFigure(study, numbered("ablation", i))),
      ...([["alpha", "sweep-alpha"], ["pruningRate", "sweep-pruning"]] as const).flatMap(([setting, name]) =>
        sweepsOf(studies, setting).flatMap((sweep, i) => sweepFigure(sweep, numbered(name, i)))
      ),
      ...studies.map((study, i) => curvesFigure(study, numbered("curves", i))),
    ],
  };
}
