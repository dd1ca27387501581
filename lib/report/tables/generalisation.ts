/** The probes of what a right answer rests on: familiarity, the question, a planted shortcut, or luck. */
import { armSubjects } from "../../study/measures/arms.ts";
import { comparison } from "../../study/measures/comparison.ts";
import { featuredSubjects } from "../../study/measures/featured.ts";
import { accuracy, extraSplits, type Measure, probed, type Subject } from "../../study/measures/measure.ts";
import { accuracyOn, SUBSETS, WITH_QUESTION, WITHOUT_QUESTION } from "../../study/measures/probed.ts";
import type { Study } from "../../study/studies.ts";
import { measuredBlock } from "../block.ts";
import type { Block, Table } from "../types.ts";

function generalisationBlock(study: Study): Block[] {
  const subjects = featuredSubjects(study);
  const [first, last] = [subjects[0], subjects.at(-1)!];
  const rivals = first.config.variant === "single" && first !== last
    ? ["Wording unseen", "Shape unseen", WITHOUT_QUESTION]
    : [];
  return measuredBlock(study, {
    columns: ["Test problems", ...subjects.map(({ title }) => title)],
    rows: Object.keys(SUBSETS).map((name) => ({
      name,
      cells: subjects.map((subject) => accuracyOn(subject, name)),
    })),
    comparisons: [
      ...[["Wording unseen", "Wording seen in training"], ["Shape unseen", "Shape seen in training"], [
        WITHOUT_QUESTION,
        WITH_QUESTION,
      ]]
        .flatMap(([a, b]) =>
          comparison(`${last.title}: ${a.toLowerCase()} − ${b.toLowerCase()}`, [
            accuracyOn(last, a),
            accuracyOn(last, b),
          ])
        ),
      ...rivals.flatMap((name) =>
        comparison(`${name}: SCR's sub-network − plain training`, [
          accuracyOn(last, name),
          accuracyOn(first, name),
        ])
      ),
    ],
  });
}

export function generalisationTable(studies: readonly Study[]): Table {
  return {
    name: "generalisation",
    title: "Beyond the training problems",
    caption:
      "Answer accuracy on parts of the test split. Wording is a text without its numbers and punctuation. " +
      "The last two rows are the same problems: those whose question is a clause with no quantity in it. " +
      "A model that is still right without the question did not need to read it. " +
      "Parts with no problem are left out. SCR has had twice the steps of plain training.",
    blocks: studies.flatMap(generalisationBlock),
  };
}

function shortcutBlock(study: Study): Block[] {
  const arms = (["plain", "equal-steps", "scr"] as const).map((arm) =>
    armSubjects(study, arm).slice(0, arm === "equal-steps" ? 1 : 2)
      .map((subject) => ({
        name: subject.title,
        kept: accuracy(subject),
        broken: accuracy(subject, "balanced"),
      }))
  );
  const [[plain], [equalSteps], scr] = arms;
  const controls = [["plain training", plain], ["plain at equal steps", equalSteps]] as const;
  return measuredBlock(study, {
    columns: ["Model", "Shortcut kept", "Shortcut broken"],
    rows: arms.flat().map(({ name, kept, broken }) => ({ name, cells: [kept, broken] })),
    comparisons: [
      ...arms.flat().flatMap(({ name, kept, broken }) =>
        comparison(`The gap, kept − broken: ${name}`, [kept, broken])
      ),
      ...controls.flatMap(([control, other]) =>
        scr.flatMap(({ name, kept, broken }) => [
          ...comparison(`Shortcut broken: ${name} − ${control}`, [broken, other.broken]),
          ...comparison(`The gap: ${name} − ${control}`, [kept, other.kept], [other.broken, broken]),
        ])
      ),
    ],
  });
}

export function shortcutTable(studies: readonly Study[]): Table {
  return {
    name: "shortcut",
    title: "The planted shortcut",
    caption:
      "In the bundled training data a problem's topic mostly gives away its shape. The test split keeps that " +
      "mix, and the balanced split breaks it. If SCR leans less on the shortcut, its gap between them is smaller.",
    blocks: studies.filter((study) => extraSplits(study).includes("balanced")).flatMap(shortcutBlock),
  };
}

const REASONS = { same: "The gold tree", equivalent: "An equivalent tree", luck: "Luck" } as const;

function equivalenceBlock(study: Study): Block[] {
  const subjects = featuredSubjects(study);
  const share = (subject: Subject, reason: string): Measure =>
    probed(
      subject,
      { metric: reason, subset: "right answers" },
      ({ [subject.network]: match }) => match !== null && match in REASONS ? match === reason : null,
    );
  const [first, last] = [subjects[0], subjects.at(-1)!];
  return measuredBlock(study, {
    columns: ["A right answer comes from", ...subjects.map(({ title }) => title)],
    rows: Object.entries(REASONS).map(([reason, name]) => ({
      name,
      cells: subjects.map((subject) => share(subject, reason)),
    })),
    comparisons: first === last
      ? []
      : (["equivalent", "luck"] as const).flatMap((reason) =>
        comparison(`${REASONS[reason]}: ${last.title} − ${first.title}`, [
          share(last, reason),
          share(first, reason),
        ])
      ),
  });
}

export function equivalenceTable(studies: readonly Study[]): Table {
  return {
    name: "equivalence",
    title: "Why right answers are right",
    caption:
      "The paper's Table 6 shows two right answers from trees other than the gold one. Here all are counted. " +
      "An equivalent tree gives the gold value whatever the quantities are; a lucky one only for these.",
    blocks: studies.flatMap(equivalenceBlock),
  };
}
