/** The appendix to Table 4, with the controls that the paper lacks, and the quantity embeddings. */
import type { ArmName } from "../../config/arms.ts";
import { armSubjects } from "../../study/measures/arms.ts";
import { comparison } from "../../study/measures/comparison.ts";
import { contrast, contrastsOf } from "../../study/measures/contrasts.ts";
import {
  accuracy,
  mainSubject,
  type Measure,
  probed,
  type Subject,
  subjectsOf,
} from "../../study/measures/measure.ts";
import { ARM_TITLES } from "../../study/measures/names.ts";
import { resultsOf, type Study } from "../../study/studies.ts";
import { ideasIn } from "../../study/tried_ideas.ts";
import { ARM_NAMES, asArm, EMBEDDINGS } from "../../study/variations.ts";
import { measuredBlock } from "../block.ts";
import type { Block, Table } from "../types.ts";

const COLUMNS = ["Source network", "Sub-network"];

function cellsOf([source, subnetwork]: Subject[]): (Measure | null)[] {
  return [accuracy(source), subnetwork ? accuracy(subnetwork) : null];
}

function ablationBlock(study: Study, isLead: boolean): Block[] {
  const ideas = ideasIn(study);
  const isRun = (arm: ArmName): boolean => resultsOf(study, asArm(study.base, arm)).length > 0;
  const goesBeyondTable2 = ideas.length > 0 ||
    ARM_NAMES.some((arm) => arm !== "scr" && arm !== "plain" && isRun(arm));
  if (!isLead && !goesBeyondTable2) return [];

  return measuredBlock(study, {
    columns: ["Arm", ...COLUMNS],
    rows: [
      ...ARM_NAMES.map((arm) => {
        const { variant, pruningRate, alpha } = asArm(study.base, arm);
        const detail = variant === "single"
          ? "one network, one step a batch"
          : `${variant}, pruning ${pruningRate}, α ${alpha}`;
        return { name: { text: ARM_TITLES[arm], detail }, cells: cellsOf(armSubjects(study, arm)) };
      }),
      ...ideas.map(({ name, config }) => ({ name, cells: cellsOf(subjectsOf(study, config, name)) })),
    ],
    comparisons: [
      ...contrastsOf(study).flatMap(({ comparisons }) => comparisons),
      ...ideas.flatMap(({ name, config }) =>
        contrast(`${name} − without it`, subjectsOf(study, config, name), subjectsOf(study, study.base, name))
      ),
    ],
    showsMissing: isLead,
  });
}

export function ablationTable(studies: readonly Study[]): Table {
  return {
    name: "table4",
    title: "Ablations and controls, with their tests",
    caption: "Test answer accuracy. All arms see the same problems in the same order.",
    blocks: studies.flatMap((study, i) => ablationBlock(study, i === 0)),
  };
}

function embeddingBlock(study: Study, isLead: boolean): Block[] {
  const kinds = EMBEDDINGS.map((name) => {
    const config = { ...study.base, quantityEmbedding: name };
    const main = mainSubject(study, config, name);
    const swapped = (subset?: string): Measure =>
      probed(
        main,
        { metric: "swappedOperands", subset },
        ({ [main.network]: match }) => match === "swapped" || (subset && match !== "wrong" ? null : false),
      );
    return {
      name,
      config,
      subjects: subjectsOf(study, config, name),
      ofErrors: swapped("wrong answers"),
      ofAll: swapped(),
    };
  });
  const usual = kinds.find(({ name }) => name === study.base.quantityEmbedding)!;
  const others = kinds.filter((kind) => kind !== usual);
  if (!isLead && others.every(({ config }) => resultsOf(study, config).length === 0)) return [];

  return measuredBlock(study, {
    columns: ["Embedding", ...COLUMNS, "Errors that are swaps"],
    rows: kinds.map(({ name, subjects, ofErrors }) => ({ name, cells: [...cellsOf(subjects), ofErrors] })),
    comparisons: others.flatMap(({ name, subjects, ofAll }) => [
      ...contrast(`Accuracy: ${usual.name} − ${name}`, usual.subjects, subjects),
      ...comparison(`Swaps among all problems: ${usual.name} − ${name}`, [usual.ofAll, ofAll]),
    ]),
    showsMissing: isLead,
  });
}

export function embeddingTable(studies: readonly Study[]): Table {
  return {
    name: "embeddings",
    title: "The quantity embedding",
    caption:
      "The paper concludes that this embedding prevents wrong uses of the commutative law, and gives no figures. " +
      "A quantity's token tells its rank by value, its position in the text, or nothing. A swap is a wrong answer " +
      "of the sub-network whose tree is the gold one but for the order of operands, such as 3−8 for 8−3.",
    blocks: studies.flatMap((study, i) => embeddingBlock(study, i === 0)),
  };
}
