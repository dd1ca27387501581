/** The baselines' rows in Tables 2 and 3, beside those of the tree model of the same size and schedule. */
import { baselinesIn } from "../../config/baselines/choose.ts";
import type { Study } from "../../study/studies.ts";
import { asArm } from "../../study/variations.ts";
import type { ArmName } from "../../config/arms.ts";
import { comparison, measuredBlock } from "../block.ts";
import { mainSubject, type Measure, type Subject, subjectsOf } from "../measure.ts";
import type { Block } from "../types.ts";
import { ARM_TITLES } from "../words.ts";

export interface Column {
  heading: string;
  of(subject: Subject): Measure;
}

const TREE = "Tree model";

export const isBaseline = ({ base }: Study): boolean => baselinesIn(base).length > 0;

const titleOf = ({ base }: Study): string => baselinesIn(base).map(({ title }) => title).join(" + ") || TREE;

/** The study's departures from its preset, less those that make it a baseline. */
function sharedChanges({ base, changes }: Study): string[] {
  const own = baselinesIn(base).flatMap(({ parts }) =>
    Object.entries(parts).map(([name, value]) => `${name} ${value}`)
  );
  return changes.filter((change) => ![...own, "encoder graph"].includes(change));
}

function familyBlock(family: readonly Study[], columns: readonly Column[]): Block[] {
  const name = (study: Study, arm: ArmName): string =>
    `${titleOf(study)}, ${arm === "scr" ? "SCR" : ARM_TITLES[arm].toLowerCase()}`;
  const main = (study: Study, arm: ArmName): Subject =>
    mainSubject(study, asArm(study.base, arm), name(study, arm));
  const subjects = family.flatMap((study) => [
    ...(["plain", "equal-steps"] as const).map((arm) => ({ ...main(study, arm), title: name(study, arm) })),
    ...subjectsOf(study, asArm(study.base, "scr"), name(study, "scr")),
  ]);
  const tree = family.find((study) => !isBaseline(study));
  const blocks = measuredBlock({ ...family[0], changes: sharedChanges(family[0]) }, {
    columns: ["Model", ...columns.map(({ heading }) => heading)],
    rows: subjects.map((subject) => ({ name: subject.title, cells: columns.map(({ of }) => of(subject)) })),
    comparisons: columns.flatMap(({ heading, of }) =>
      family.filter(isBaseline).flatMap((study) => {
        const [scr, control] = [of(main(study, "scr")), of(main(study, "equal-steps"))];
        return [
          ...comparison(`${heading}: ${titleOf(study)}, SCR's sub-network − equal steps`, [scr, control]),
          ...tree
            ? comparison(`${heading}: ${titleOf(study)} − the tree model, at equal steps`, [
              control,
              of(main(tree, "equal-steps")),
            ])
            : [],
        ];
      })
    ),
  });
  const caveats = new Set(
    family.flatMap(({ base }) => baselinesIn(base)).flatMap(({ caveat }) => caveat ?? []),
  );
  return blocks.map((block) => ({
    ...block,
    heading: `Baselines. ${block.heading}`,
    notes: [...block.notes, ...caveats],
  }));
}

/** A block for each size and schedule at which a baseline was run. */
export function baselineBlocks(
  studies: readonly Study[],
  columnsOf: (study: Study) => readonly Column[],
): Block[] {
  const families = Map.groupBy(
    studies,
    (study) => JSON.stringify([study.dataset, study.base.preset, sharedChanges(study)]),
  );
  return [...families.values()].filter((family) => family.some(isBaseline)).flatMap((family) => {
    const ordered = family.toSorted((a, b) =>
      +isBaseline(a) - +isBaseline(b) || titleOf(a).localeCompare(titleOf(b), "en")
    );
    return familyBlock(ordered, columnsOf(ordered[0]));
  });
}
