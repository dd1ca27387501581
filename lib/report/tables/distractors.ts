/** The probe of irrelevant sentences. */
import { comparison } from "../../study/measures/comparison.ts";
import { accuracy, mainSubject, probed } from "../../study/measures/measure.ts";
import { inOrder } from "../../study/measures/runs.ts";
import { resultsOf, type Study } from "../../study/studies.ts";
import { describeVariation } from "../../study/variations.ts";
import { measuredBlock } from "../block.ts";
import type { Block, Table } from "../types.ts";

function distractorBlock(whole: Study): Block[] {
  // Version 1 of the probes did not insert sentences.
  const results = whole.results.filter(({ probes }) =>
    probes?.splits.test?.some(({ sourceWith1 }) => sourceWith1 !== null)
  );
  const study = { ...whole, results };
  const configs = inOrder(study).map(({ record }) => record.config)
    .filter((config) => resultsOf(study, config)[0].record.config === config);
  const rows = configs.map((config) => {
    const subject = mainSubject(study, config, describeVariation(config));
    const inserted = ([1, 4] as const).map((count) =>
      probed(
        subject,
        { metric: "answerAccuracy", subset: `${count} irrelevant sentence${count > 1 ? "s" : ""}` },
        (problem) => problem[`${subject.network}With${count}`],
      )
    );
    return { name: subject.title, cells: [accuracy(subject), ...inserted] };
  });
  return measuredBlock(study, {
    columns: ["Run", "As written", "One sentence", "Four sentences"],
    rows,
    comparisons: rows.flatMap(({ name, cells }) =>
      comparison(`One sentence − as written: ${name}`, [cells[1], cells[0]])
    ),
  });
}

export function distractorTable(studies: readonly Study[]): Table {
  return {
    name: "distractors",
    title: "Irrelevant sentences",
    caption:
      "Test answer accuracy, of the sub-network where there is one, with sentences inserted before the question. " +
      "Each holds a number that the solution does not need. A model that believes in using every number fails here.",
    blocks: studies.flatMap(distractorBlock),
  };
}
