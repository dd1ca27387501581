/** Tables 2 and 3: SCR, plain training and the published baselines. */
import { foldsOf } from "../../data/datasets.ts";
import type { Study } from "../../study/studies.ts";
import { ARM_NAMES, asArm } from "../../study/variations.ts";
import type { ArmName } from "../../config/arms.ts";
import { comparison, measuredBlock } from "../block.ts";
import { accuracy, extraSplits, FIVE_FOLD, type Subject, subjectsOf } from "../measure.ts";
import type { Block, Table } from "../types.ts";
import { ARM_TITLES, datasetTitle, testSplitOf } from "../words.ts";
import { baselineBlocks, type Column, isBaseline } from "./baselines.ts";
import { publishedAccuracy, publishedEnglish, publishedEquations } from "./published.ts";

export function armTitle(study: Study, arm: ArmName): string {
  return arm === "plain" && study.base.preset === "gts" ? "GTS (plain training)" : ARM_TITLES[arm];
}

export function armSubjects(study: Study, arm: ArmName): Subject[] {
  return subjectsOf(study, asArm(study.base, arm), armTitle(study, arm));
}

function headlineBlock(
  study: Study,
  columns: Column[],
  others: Subject[],
  showsMissing: boolean,
  notes?: string[],
): Block[] {
  const [plain, source, subnetwork] = [...armSubjects(study, "plain"), ...armSubjects(study, "scr")];
  return measuredBlock(study, {
    columns: ["Model", ...columns.map(({ heading }) => heading)],
    rows: [plain, ...others, source, subnetwork].map((subject) => ({
      name: subject.title,
      cells: columns.map(({ of }) => of(subject)),
    })),
    comparisons: columns.flatMap(({ heading, of }) => [
      ...comparison(`${heading}: SCR's source network − plain training`, [of(source), of(plain)]),
      ...comparison(`${heading}: SCR's sub-network − plain training`, [of(subnetwork), of(plain)]),
      ...comparison(`${heading}: SCR's sub-network − its source network`, [of(subnetwork), of(source)]),
    ]),
    notes,
    showsMissing,
  });
}

/** The study's test split and any further ones, for the subjects of this study or of its twin on other data. */
function splitColumns(study: Study): Column[] {
  const { base: { fold }, dataset } = study;
  return ["test", ...extraSplits(study)].map((split) => ({
    heading: `${datasetTitle(dataset)} ${split === "test" ? testSplitOf({ ...study.base, dataset }) : split}`,
    of: (subject) => accuracy({ ...subject, study, config: { ...subject.config, dataset, fold } }, split),
  }));
}

/** The study on Ape210k that fills the last column of one on Math23k. */
function apeTwin(study: Study, studies: readonly Study[]): Study | undefined {
  return studies.find(({ dataset, base, changes }) =>
    study.dataset === "math23k" && dataset === "ape210k" && base.preset === study.base.preset &&
    `${changes}` === `${study.changes}`
  );
}

function accuracyBlock(study: Study, studies: readonly Study[]): Block[] {
  const [test, ...extra] = splitColumns(study);
  const pooled: Column = {
    heading: `${datasetTitle(study.dataset)} five-fold`,
    of: (subject) => accuracy(subject, FIVE_FOLD),
  };
  const twin = apeTwin(study, studies) ??
    { ...study, dataset: "ape210k", base: { ...study.base, fold: null }, results: [] };
  const columns = [
    test,
    ...extra,
    ...foldsOf(study.base.dataset) > 0 ? [pooled] : [],
    ...studies.some(({ dataset }) => dataset === "ape210k") && twin.results.length === 0
      ? []
      : splitColumns(twin),
  ];
  const crossValidated = ARM_NAMES.filter((arm) => arm !== "scr" && arm !== "plain")
    .flatMap((arm) => armSubjects(study, arm)).filter((subject) => pooled.of(subject).results.length > 0);
  const notes = study.dataset === "ape210k-valid"
    ? ["Trained on Ape210k's validation file, a fortieth of its training set, and scored on its test file."]
    : [];
  return headlineBlock(study, columns, crossValidated, study === studies[0], notes);
}

/** A family of baselines has its validation scores too, on which they are judged. */
function baselineColumns(study: Study): Column[] {
  const title = datasetTitle(study.dataset);
  return ["validation", "test", ...extraSplits(study), ...foldsOf(study.base.dataset) > 0 ? [FIVE_FOLD] : []]
    .map((split) => ({
      heading: `${title} ${split === "test" ? testSplitOf(study.base) : split}`,
      of: (subject) => accuracy(subject, split),
    }));
}

export function table2(studies: readonly Study[]): Table {
  const twins = studies.map((study) => apeTwin(study, studies));
  const hasEnglish = studies.some(({ dataset }) => ["mawps", "asdiv-a", "svamp"].includes(dataset));
  return {
    name: "table2",
    title: "Table 2. Answer accuracy",
    caption:
      "The share of all test problems whose predicted answer is right. Five-fold scores pool the folds' counts. " +
      "SCR takes two steps a batch and plain training one: Table 4 compares them at equal steps.",
    blocks: [
      ...studies.filter((study) => !twins.includes(study) && !isBaseline(study)).flatMap((study) =>
        accuracyBlock(study, studies)
      ),
      ...baselineBlocks(studies, baselineColumns),
      publishedAccuracy(),
      ...hasEnglish ? [publishedEnglish()] : [],
    ],
  };
}

export function table3(studies: readonly Study[]): Table {
  const columns: Column[] = [
    { heading: "Answers", of: (subject) => accuracy(subject) },
    { heading: "Equations", of: (subject) => accuracy(subject, "test", "equationAccuracy") },
  ];
  return {
    name: "table3",
    title: "Table 3. Answers and equations",
    caption:
      "An equation is right only if it is the gold tree, with no reordering. A right answer can come from another tree.",
    blocks: [
      ...studies.flatMap((study, i) => isBaseline(study) ? [] : headlineBlock(study, columns, [], i === 0)),
      ...baselineBlocks(studies, () => columns),
      publishedEquations(),
    ],
  };
}
