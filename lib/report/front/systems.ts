/** The rows of ensembles and of other people's systems, under Table 2. */
import { datasetTitle } from "../../study/measures/names.ts";
import { noteOf, scoresOf } from "../../study/measures/systems.ts";
import type { System } from "../../study/systems.ts";
import { plainBlock, shortCellOf } from "../block.ts";
import type { Block } from "../types.ts";

export function systemsBlock(systems: readonly System[]): Block[] {
  const all = systems.map(scoresOf), splits = [...new Set(all.flat().map(({ split }) => split))].sort();
  const rows = systems.map((system, i) => [
    { text: system.name, detail: noteOf(system) },
    { text: datasetTitle(system.dataset) },
    ...splits.map((split) => shortCellOf(all[i].find((score) => score.split === split) ?? null)),
  ]);
  const columns = ["Ensemble or other system", "dataset", ...splits].map((text) => ({ text }));
  return systems.length > 0 ? [{ ...plainBlock(columns, rows), scores: all.flat() }] : [];
}
