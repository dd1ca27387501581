/** The appendix to Tables 2 and 3: each set-up's models, plain, at equal steps and with SCR. */
import type { ArmName } from "../../config/arms.ts";
import { foldsOf } from "../../data/datasets.ts";
import { baselineOf, type Setup, studyIn } from "../../study/setups.ts";
import type { Study } from "../../study/studies.ts";
import { ARM_NAMES, asArm } from "../../study/variations.ts";
import { comparison, measuredBlock } from "../block.ts";
import {
  accuracy,
  extraSplits,
  FIVE_FOLD,
  type Measure,
  type Metric,
  type Subject,
  subjectsOf,
  unchecked,
} from "../measure.ts";
import type { Block, ComparisonRow, Table } from "../types.ts";
import { ARM_TITLES, datasetTitle, testSplitOf } from "../words.ts";
import { publishedEnglish } from "./published.ts";

/** What a column of scores is of. */
export interface Scored {
  heading: string;
  dataset: string;
  split: string;
  metric?: Metric;
}

export function armSubjects(study: Study, arm: ArmName): Subject[] {
  return subjectsOf(study, asArm(study.base, arm), ARM_TITLES[arm]);
}

/** The accuracy of a set-up's model in one arm: of its source network, and then of its sub-network. */
export function measuresIn(setup: Setup, baseline: string | null, arm: ArmName, scored: Scored): Measure[] {
  const study = studyIn(setup, baseline, scored.dataset);
  const title = baseline ? `${baseline}, ${ARM_TITLES[arm].replace(/^P/, "p")}` : ARM_TITLES[arm];
  const config = asArm(study.base, arm);
  // At equal steps the sub-network is the source again, and one row does for both.
  const subjects = arm === "equal-steps"
    ? [{ title, study, config, network: "subnetwork" as const }]
    : subjectsOf(study, config, title);
  return subjects.map((subject) => accuracy(subject, scored.split, scored.metric));
}

export function scoredOn({ base, dataset }: Study, split: string): Scored {
  const part = split === "test" ? testSplitOf({ ...base, dataset }) : split;
  return { heading: `${datasetTitle(dataset)} ${part}`, dataset, split };
}

/** The set-up's test splits, on its own dataset and then on Ape210k if it goes with Math23k. */
export function testSplitsOf(setup: Setup): Scored[] {
  const { dataset, base } = setup.study;
  return [dataset, ...dataset === "math23k" && base.fold === null ? ["ape210k"] : []].flatMap((name) => {
    const studies = setup.studies.filter((study) => study.dataset === name);
    const pooled = name === dataset && foldsOf(base.dataset) > 0 ? [FIVE_FOLD] : [];
    return [...new Set(["test", ...studies.flatMap(extraSplits), ...pooled])]
      .map((split) => scoredOn({ ...setup.study, dataset: name }, split));
  });
}

export function answersAndEquations({ study }: Setup): Scored[] {
  const test = scoredOn(study, "test");
  return [
    { ...test, heading: `${test.heading}, answers` },
    { ...test, heading: `${test.heading}, equations`, metric: "equationAccuracy" },
  ];
}

function testsOf(setup: Setup, baseline: string | null, scored: Scored): ComparisonRow[] {
  const of = (arm: ArmName, model = baseline): Measure[] => measuresIn(setup, model, arm, scored);
  const [[source, subnetwork], [plain], [control]] = [of("scr"), of("plain"), of("equal-steps")];
  const pairs: [string, Measure, Measure][] = baseline
    ? [
      [`${baseline}, SCR's sub-network − equal steps`, subnetwork, control],
      [`${baseline} − the tree model, at equal steps`, control, of("equal-steps", null)[0]],
    ]
    : [
      ["SCR's source network − plain training", source, plain],
      ["SCR's sub-network − plain training", subnetwork, plain],
      ["SCR's sub-network − its source network", subnetwork, source],
    ];
  return pairs.flatMap(([name, ...pair]) => comparison(`${scored.heading}: ${name}`, pair));
}

function setupBlock(setup: Setup, columns: readonly Scored[], showsMissing: boolean): Block[] {
  const baselines = [...new Set(setup.studies.map(baselineOf))];
  const rowsOf = (baseline: string | null, arm: ArmName): Measure[][] => {
    const byColumn = columns.map((scored) => measuresIn(setup, baseline, arm, scored));
    return byColumn[0].map((_, network) => byColumn.map((measures) => measures[network]));
  };
  const usual: readonly ArmName[] = ["plain", "equal-steps", "scr"];
  const rows = baselines.flatMap((baseline) => [
    ...usual.flatMap((arm) => rowsOf(baseline, arm)),
    ...ARM_NAMES.filter((arm) => !usual.includes(arm)).flatMap((arm) => rowsOf(baseline, arm))
      .filter((cells) => cells.some(({ split, results }) => split === FIVE_FOLD && results.length > 0)),
  ]).flatMap((cells) => setup.study.base.answerCheck ? [cells, cells.map(unchecked)] : [cells]);
  return measuredBlock(setup.study, {
    columns: ["Model", ...columns.map(({ heading }) => heading)],
    rows: rows.map((cells) => ({ name: cells[0].subject.title, cells })),
    comparisons: columns.flatMap((scored) =>
      baselines.flatMap((baseline) => testsOf(setup, baseline, scored))
    ),
    showsMissing,
  });
}

export function accuracyTable(setups: readonly Setup[]): Table {
  const hasEnglish = setups.some(({ study }) => ["mawps", "asdiv-a", "svamp"].includes(study.dataset));
  return {
    name: "table2",
    title: "Answer accuracy in every set-up",
    caption:
      "Five-fold scores pool the folds' counts. Ape210k-valid is trained on Ape210k's validation file alone.",
    blocks: [
      ...setups.flatMap((setup, i) =>
        setupBlock(setup, [...testSplitsOf(setup), scoredOn(setup.study, "validation")], i === 0)
      ),
      ...hasEnglish ? [publishedEnglish()] : [],
    ],
  };
}

export function equationTable(setups: readonly Setup[]): Table {
  return {
    name: "table3",
    title: "Equation accuracy in every set-up",
    caption: "Each model's answers beside its equations, on the test problems.",
    blocks: setups.flatMap((setup, i) => setupBlock(setup, answersAndEquations(setup), i === 0)),
  };
}
