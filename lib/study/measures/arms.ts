/** The accuracy of each model and arm of a set-up, and the calibration of SCR and its controls. */
import type { ArmName } from "../../config/arms.ts";
import { foldsOf } from "../../data/datasets.ts";
import { type Setup, studyIn } from "../setups.ts";
import { type Calibration, calibrationOf } from "../statistics/calibration.ts";
import type { Study } from "../studies.ts";
import { asArm } from "../variations.ts";
import {
  accuracy,
  extraSplits,
  FIVE_FOLD,
  type Measure,
  type Metric,
  predictionsOf,
  type Subject,
  subjectsOf,
} from "./measure.ts";
import { ARM_TITLES, datasetTitle, testSplitOf } from "./names.ts";
import { scoreOf, type ScoreRow } from "./score.ts";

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

/** On the test problems, with all seeds pooled: SCR's sub-network, and then its controls. */
export function calibrationsIn(study: Study): (Calibration & { arm: ArmName; score: ScoreRow })[] {
  return (["scr", "equal-steps", "plain"] as const).flatMap((arm) => {
    const subject = armSubjects(study, arm).at(-1)!, measure = accuracy(subject);
    const found = calibrationOf(
      measure.results.flatMap((run) => predictionsOf(run, "test", subject.network)),
    );
    const score = found && scoreOf(measure);
    return score?.status === "ok" ? [{ ...found!, arm, score }] : [];
  });
}
