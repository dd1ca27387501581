/** The appendix to Tables 2 and 3: each set-up's models, plain, at equal steps and with SCR. */
import type { ArmName } from "../../config/arms.ts";
import {
  answersAndEquations,
  measuresIn,
  type Scored,
  scoredOn,
  testSplitsOf,
} from "../../study/measures/arms.ts";
import { comparison, type ComparisonRow } from "../../study/measures/comparison.ts";
import { FIVE_FOLD, type Measure, unchecked } from "../../study/measures/measure.ts";
import { ENGLISH } from "../../study/measures/published.ts";
import { baselineOf, type Setup } from "../../study/setups.ts";
import { ARM_NAMES } from "../../study/variations.ts";
import { cellOf, measuredBlock, plainBlock } from "../block.ts";
import type { Block, Table } from "../types.ts";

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

function publishedEnglish(): Block {
  const columns = ["Model", "MAWPS five-fold", "ASDiv-A five-fold", "SVAMP"].map((text) => ({ text }));
  const rows = ENGLISH.map((own) => [
    { text: own[0]!.model, detail: `from ${own[0]!.note}` },
    ...own.map((score) => cellOf(score ?? null)),
  ]);
  const [heading, scores] = [
    "Published by others, on English datasets",
    ENGLISH.flat().filter((score) => !!score),
  ];
  return { ...plainBlock(columns, rows), origin: "published", heading, scores };
}
