/** Table 5: the sweeps of α and of the pruning rate. */
import { align, sharedSeeds, tally } from "../../study/statistics/sample.ts";
import { resultsOf, type Study } from "../../study/studies.ts";
import { GRIDS, sweepPoint, type SweptSetting } from "../../study/variations.ts";
import { comparison, measuredBlock } from "../block.ts";
import { accuracy, divergedSeeds, mainSubject, type Measure } from "../measure.ts";
import type { Block, Table } from "../types.ts";
import { SETTING_TITLES } from "../words.ts";
import { publishedSweep } from "./published.ts";

export interface Point {
  value: number;
  name: string;
  validation: Measure;
  test: Measure;
}

export interface Sweep {
  study: Study;
  setting: SweptSetting;
  points: Point[];
  /** The best on validation data, if there is a choice to make. */
  chosen: Point | null;
}

/** Only the seeds that every point has take part, so that all are judged alike. The lowest value wins a tie. */
function choose(points: readonly Point[]): Point | null {
  const fit = points.filter(({ validation }) =>
    validation.sample.size > 0 && divergedSeeds(validation) === 0
  );
  if (fit.length < 2) return null;
  const samples = fit.map(({ validation }) => validation.sample);
  const seeds = sharedSeeds(samples);
  const hits = align(samples, seeds).map((grid) => tally(grid).hits);
  return seeds.length > 0 ? fit[hits.indexOf(Math.max(...hits))] : null;
}

/** The paper's grid and every other value that was run, for the largest study and any other with a sweep. */
export function sweepsOf(studies: readonly Study[], setting: SweptSetting): Sweep[] {
  return studies.flatMap((study, i) => {
    const run = [...new Set(study.results.map(({ record }) => record.config[setting]))]
      .filter((value) => resultsOf(study, sweepPoint(study.base, setting, value)).length > 0);
    if (i > 0 && run.every((value) => value === 0 || value === study.base[setting])) return [];
    const points = [...new Set([...GRIDS[setting], ...run])].sort((a, b) => a - b).map((value) => {
      const name = `${SETTING_TITLES[setting]} ${value}`;
      const subject = mainSubject(study, sweepPoint(study.base, setting, value), name);
      return { value, name, validation: accuracy(subject, "validation"), test: accuracy(subject) };
    });
    return [{ study, setting, points, chosen: choose(points) }];
  });
}

function sweepBlock({ study, setting, points, chosen }: Sweep, isLead: boolean): Block[] {
  const anchor = chosen ?? points.find(({ value }) => value === study.base[setting]);
  const note = "chosen on validation";
  return measuredBlock(study, {
    columns: [SETTING_TITLES[setting], "Validation", "Test"],
    rows: points.map((point) => {
      const { name, validation, test } = point;
      if (point !== chosen) return { name, cells: [validation, test] };
      return {
        name: { text: name, detail: note, tone: "strong" },
        cells: [{ ...validation, note }, { ...test, note }],
      };
    }),
    comparisons: points.flatMap((point) =>
      anchor && point !== anchor
        ? comparison(`${point.name} − ${anchor.name.toLowerCase()}`, [point.test, anchor.test])
        : []
    ),
    showsMissing: isLead,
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
      ...sweepsOf(studies, setting).flatMap((sweep) => sweepBlock(sweep, sweep.study === studies[0])),
      publishedSweep(setting),
    ]),
  };
}
