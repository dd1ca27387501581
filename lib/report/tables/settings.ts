/** Paired tests between studies, such as two encoders or two sizes on the same test problems. */
import { comparison } from "../../study/measures/comparison.ts";
import { accuracy, mainSubject, type Measure, problemsOf } from "../../study/measures/measure.ts";
import { ARM_TITLES, datasetTitle } from "../../study/measures/names.ts";
import type { Study } from "../../study/studies.ts";
import { asArm } from "../../study/variations.ts";
import { measuredBlock } from "../block.ts";
import type { Block, Table } from "../types.ts";
import { presetTitle } from "../words.ts";

const nameOf = ({ subject }: Measure): string => presetTitle(subject.study);

function settingsBlock(measures: Measure[]): Block[] {
  const [first, ...others] = measures, { study, title } = first.subject;
  if (others.length === 0) return [];
  const blocks = measuredBlock(study, {
    columns: ["Settings", "Answers"],
    rows: measures.map((measure) => ({ name: nameOf(measure), cells: [measure] })),
    comparisons: others.flatMap((other) =>
      comparison(`${title}: ${nameOf(other)} − ${nameOf(first)}`, [other, first])
    ),
  });
  const heading = `${title}, on ${datasetTitle(study.dataset)} ${first.split}`;
  // Table 2 has already given these scores to the CSV files.
  return blocks.map((block) => ({ ...block, heading, scores: [] }));
}

export function settingsTable(studies: readonly Study[]): Table {
  const blocks = (["plain", "equal-steps", "scr"] as const).flatMap((arm) => {
    const measures = studies.map((study) =>
      accuracy(mainSubject(study, asArm(study.base, arm), ARM_TITLES[arm]))
    )
      .filter(({ results }) => results.length > 0)
      // Studies that differ only in α or the pruning rate share their plain runs.
      .filter(({ results }, i, all) => all.findIndex((other) => other.results[0] === results[0]) === i);
    return [...Map.groupBy(measures, problemsOf).values()].flatMap(settingsBlock);
  });
  return {
    name: "settings",
    title: "Across settings",
    caption:
      "Where one arm was run with several settings on the same test problems, each is tested against " +
      "the first. A difference belongs to all the settings that differ, and not to any one of them.",
    blocks,
  };
}
