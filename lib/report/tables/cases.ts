/** Table 6, the case study. It holds ids and expressions, and no problem's text. */
import { casesOf } from "../../study/measures/cases.ts";
import type { Study } from "../../study/studies.ts";
import { listBlock } from "../block.ts";
import type { Block, Table } from "../types.ts";

const LISTED = 10;

function casesBlock(study: Study): Block[] {
  const cases = casesOf(study);
  if (cases.length === 0) return [];
  const shown = cases.slice(0, LISTED);
  const networks = cases[0].subnetwork === null ? ["source"] as const : ["source", "subnetwork"] as const;
  const columns = ["Problem", "Gold", "Source network", "Sub-network"].slice(0, 2 + networks.length);
  const note = `${shown.length} of the ${cases.length} cases in the run ${
    cases[0].run
  }. table6.csv has them all.`;
  const rows = shown.map((one) => [
    { text: one.id },
    { text: one.gold },
    ...networks.map((network) => ({ text: one[network]!, detail: one[`${network}_match`]! })),
  ]);
  return [{ ...listBlock(study, columns, [], [note]), rows }];
}

export function table6(studies: readonly Study[]): Table {
  return {
    name: "table6",
    title: "Table 6. Case study",
    caption:
      "Test problems that a network solves by an expression other than the gold one, and equivalent to it: " +
      "the two agree whatever the quantities are. Under each expression is how it stands to the gold one.",
    blocks: studies.flatMap(casesBlock),
  };
}
