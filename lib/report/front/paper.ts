/** The paper's Tables 2 to 5, in its order of rows, and the verdict at equal steps. */
import type { ArmName } from "../../config/arms.ts";
import { BASELINES } from "../../config/baselines/table.ts";
import {
  answersAndEquations,
  measuresIn,
  type Scored,
  scoredOn,
  testSplitsOf,
} from "../../study/measures/arms.ts";
import { comparison } from "../../study/measures/comparison.ts";
import { sweepIn, SWEPT } from "../../study/measures/grid.ts";
import { accuracy, mainSubject, type Measure, unchecked } from "../../study/measures/measure.ts";
import { ARM_TITLES, NETWORK_TITLES, SETTING_TITLES } from "../../study/measures/names.ts";
import { BASELINES_2, BASELINES_3, PUBLISHED } from "../../study/measures/published.ts";
import { baselineOf, type Setup, studyIn } from "../../study/setups.ts";
import { ideasIn } from "../../study/tried_ideas.ts";
import type { SweptSetting } from "../../study/variations.ts";
import { counted } from "../../support/plural.ts";
import { plainBlock } from "../block.ts";
import { differenceCell } from "../render/common.ts";
import type { Block, Cell, Table } from "../types.ts";
import { points } from "../words.ts";
import { type Featured, type Row, sideBySide } from "./side_by_side.ts";

const isRun = ({ results }: Measure): boolean => results.length > 0;
const baselinesOf = (setups: readonly Setup[]): (string | null)[] => [
  ...new Set(setups.flatMap(({ studies }) => studies.map(baselineOf))),
];

const armRow = (name: string, arm: ArmName, network = -1): Row => ({
  name,
  measureIn: (setup, scored) => measuresIn(setup, null, arm, scored).at(network)!,
});

const networkRows = (arm: ArmName): Row[] =>
  Object.values(NETWORK_TITLES).map((network, i) => armRow(`${ARM_TITLES[arm]}, ${network}`, arm, i));

/** A model without SCR: at equal steps if that was run, and else trained plainly. */
function controlOf(setup: Setup, baseline: string | null, scored: Scored): Measure {
  const both = (["equal-steps", "plain"] as const).flatMap((arm) => measuresIn(setup, baseline, arm, scored));
  return both.find(isRun) ?? both[0];
}

function baselineRow(name: string): Row {
  const letters = (text: string): string => text.replace(/\W/g, "");
  const { title = name } = BASELINES.find(({ title }) => letters(title) === letters(name)) ?? {};
  return {
    name,
    marksPlain: true,
    measureIn(setup, scored): Measure | null {
      if (title !== "GTS") return controlOf(setup, title, scored);
      // A user's own decoder or blocks make another model than GTS. Table 4 has its control.
      const { base: { decoder, blocks }, results } = studyIn(setup, null);
      return results.length > 0 && (decoder !== "tree" || blocks) ? null : controlOf(setup, null, scored);
    },
  };
}

/** The rows of Table 2 or 3. Below the paper's come scores without the answer check, and models with no other row. */
function modelRows(setups: readonly Featured[], models: readonly string[]): { rows: Row[]; ours: Row[] } {
  const rows = [...models.map(baselineRow), ...networkRows("scr")];
  const withoutCheck = rows.map(({ name, measureIn, marksPlain }): Row => ({
    name: `${name}, without the answer check`,
    marksPlain,
    measureIn(setup, scored): Measure | null {
      const measure = setup.study.base.answerCheck && measureIn(setup, scored);
      return measure ? unchecked(measure) : null;
    },
  }));
  const others = baselinesOf(setups).filter((baseline) => baseline !== null).flatMap((baseline): Row[] => [
    ...BASELINES.some(({ title }) => title === baseline) ? [] : [baselineRow(baseline)],
    {
      name: `${baseline}, with SCR`,
      measureIn: (setup, scored) =>
        isRun(controlOf(setup, baseline, scored)) ? null : measuresIn(setup, baseline, "scr", scored)[1],
    },
  ]);
  return { rows, ours: [...withoutCheck, ...others] };
}

function ablationBlock(setups: readonly Featured[]): Block {
  const ideas = new Set(setups.flatMap((setup) => ideasIn(studyIn(setup, null)).map(({ name }) => name)));
  return sideBySide(setups, {
    corner: "Arm",
    published: PUBLISHED.table4,
    rows: (["without-pruning", "without-mutual-learning", "scr"] as const).flatMap(networkRows),
    ours: [
      ...(["plain", "equal-steps", "dropout-consistency"] as const).map((arm) =>
        armRow(ARM_TITLES[arm], arm)
      ),
      ...networkRows("released").slice(1),
      ...[...ideas].map((name): Row => ({
        name,
        measureIn(setup): Measure | null {
          const study = studyIn(setup, null), idea = ideasIn(study).find((one) => one.name === name);
          return idea ? accuracy(mainSubject(study, idea.config, name)) : null;
        },
      })),
    ],
    columnsOf: ({ study }) => [scoredOn(study, "test")],
  });
}

function sweepBlock(all: readonly Featured[], setting: SweptSetting): Block {
  const swept = all.filter((setup) => sweepIn(studyIn(setup, null), setting, false).length > 0);
  const setups = swept.length > 0 ? swept : all.slice(0, 1), corner = SETTING_TITLES[setting];
  const grids = new Map(
    setups.map((setup) => [setup, sweepIn(studyIn(setup, null), setting, true)[0].points]),
  );
  const published = PUBLISHED.table5.filter(({ model }) => model.startsWith(corner));
  const values = new Set([
    ...published.map(({ model }) => parseFloat(model.slice(corner.length))),
    ...[...grids.values()].flat().map(({ values }) => Number(values[0])),
  ]);
  const rows = [...values].sort((a, b) => a - b).map((value): Row => ({
    name: String(value),
    model: `${corner} ${value}, ${NETWORK_TITLES.subnetwork}`,
    measureIn: (setup, { split }) =>
      grids.get(setup)!.find(({ values }) => +values[0] === value)?.[split as "test" | "validation"] ?? null,
  }));
  const columnsOf = ({ study }: Setup): Scored[] => [scoredOn(study, "test"), scoredOn(study, "validation")];
  return sideBySide(setups, { corner, published, rows, columnsOf });
}

export function paperTables(setups: readonly Featured[]): Table[] {
  const { table2, table3 } = PUBLISHED;
  return [{
    name: "table2",
    title: "Table 2. Answer accuracy",
    caption:
      "The share of problems whose predicted answer is right. The paper scores 4,159 of Ape210k's 5,000 " +
      "test problems.",
    blocks: [
      sideBySide(setups, {
        corner: "Model",
        published: table2,
        ...modelRows(setups, BASELINES_2),
        columnsOf: testSplitsOf,
      }),
    ],
  }, {
    name: "table3",
    title: "Table 3. Answers and equations",
    caption:
      "An equation is right only if it is the gold tree, with no reordering. Another tree can give a right answer.",
    blocks: [sideBySide(setups, {
      corner: "Model",
      published: table3,
      ...modelRows(setups, BASELINES_3),
      columnsOf: answersAndEquations,
      suffixOf: ({ metric }) => metric === "answerAccuracy" ? ", answers" : ", equations",
    })],
  }, {
    name: "table4",
    title: "Table 4. Ablations",
    caption:
      "Answer accuracy. Without pruning, the two networks are separate ones, so each takes half the steps of SCR.",
    blocks: [ablationBlock(setups)],
  }, {
    name: "table5",
    title: "Table 5. Sensitivity to α and to the pruning rate",
    caption:
      "The sub-network's answer accuracy. The validation scores choose the best value, so they are of the " +
      "seeds that all values have.",
    blocks: SWEPT.map((setting) => sweepBlock(setups, setting)),
  }];
}

function verdictRow(setup: Featured, baseline: string | null): Cell[][] {
  const [test, validation] = ["test", "validation"].map((split) => {
    const of = (arm: ArmName): Measure =>
      measuresIn(setup, baseline, arm, scoredOn(setup.study, split)).at(-1)!;
    return comparison(split, [of("scr"), of("equal-steps")]).at(0);
  });
  if (!test) return [];
  const isAlike = !validation || validation.verdict === test.verdict;
  return [[
    { text: `${setup.letter} ${baseline ?? setup.title}`, detail: counted(test.seeds, "seed") },
    ...[test.first, test.second].map((score) => ({ text: points(score!) })),
    differenceCell(test),
    validation ? differenceCell(validation) : { text: "–", tone: "quiet" },
    {
      text: test.verdict,
      detail: isAlike ? undefined : `on validation: ${validation.verdict.toLowerCase()}`,
    },
  ]];
}

/** Each set-up's own model, and the first set-up's baselines. There is no table until both arms have run. */
export function verdictTable(setups: readonly Featured[]): Table[] {
  const rows = setups.flatMap((setup, i) =>
    (i === 0 ? baselinesOf([setup]) : [null]).flatMap((baseline) => verdictRow(setup, baseline))
  );
  const columns = [
    { text: "Set-up" },
    ...["SCR", "equal steps"].map((text) => ({ text, group: "Test accuracy" })),
    ...["test", "validation"].map((text) => ({ text, group: "SCR's lead" })),
    { text: "Verdict" },
  ];
  return rows.length === 0 ? [] : [{
    name: "equal-steps",
    title: "Does SCR help at equal steps?",
    caption:
      "SCR's sub-network against our control, in points, with the 95% interval of each paired difference.",
    blocks: [plainBlock(columns, rows)],
  }];
}
