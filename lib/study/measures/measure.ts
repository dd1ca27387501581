/** From runs to the outcomes of one cell. */
import type { Config } from "../../config/config.ts";
import { foldsOf } from "../../data/datasets.ts";
import type { NetworkName } from "../../method/networks.ts";
import type { ProbedProblem } from "../../store/probes.ts";
import type { Prediction } from "../../store/record.ts";
import type { Result } from "../results.ts";
import type { Outcome, Sample } from "../statistics/sample.ts";
import { resultsOf, type Study } from "../studies.ts";
import { NETWORK_TITLES, testSplitOf } from "./names.ts";

/** One network of one variation in a study. */
export interface Subject {
  /** Such as `SCR, sub-network`. */
  title: string;
  study: Study;
  config: Config;
  network: NetworkName;
}

/** What one cell holds. Without results it is `not run`; with results but no outcomes it does not apply. */
export interface Measure {
  subject: Subject;
  split: string;
  metric: string;
  subset?: string;
  note?: string;
  results: Result[];
  sample: Sample;
  /** Its score is the one without the answer check, which the records keep in place of outcomes. */
  isUnchecked?: boolean;
}

export type Metric = "answerAccuracy" | "equationAccuracy";

export const CHOSEN = "chosen on validation";

/** The test splits of all the folds, pooled. */
export const FIVE_FOLD = "five-fold";

/** The source network and, unless the config has only one, the sub-network. */
export function subjectsOf(study: Study, config: Config, title: string): Subject[] {
  if (config.variant === "single") return [{ title, study, config, network: "source" }];
  return (["source", "subnetwork"] as const)
    .map((network) => ({ title: `${title}, ${NETWORK_TITLES[network]}`, study, config, network }));
}

/** The network that the paper reports where it reports one: the sub-network. */
export const mainSubject = (study: Study, config: Config, title: string): Subject =>
  subjectsOf(study, config, title).at(-1)!;

type Outcomes = (result: Result, split: string) => readonly (readonly [id: string, outcome: Outcome])[];

/** `split` is a split of the runs, or `FIVE_FOLD`, for which a seed counts once it has every fold. */
export function measure(subject: Subject, split: string, metric: string, outcomesOf: Outcomes): Measure {
  const { study, config } = subject;
  const isPooled = split === FIVE_FOLD;
  const folds = isPooled ? Array.from({ length: foldsOf(config.dataset) }, (_, fold) => fold) : [config.fold];
  const found = folds.flatMap((fold) => resultsOf(study, { ...config, fold }));
  const seeds = [...Map.groupBy(found, ({ record }) => record.config.seed)];
  const whole = seeds.filter(([, results]) => results.length === folds.length);

  const sample = new Map(
    whole.map(([seed, results]) => {
      const outcomes = results.flatMap((result, fold) =>
        outcomesOf(result, isPooled ? "test" : split).map(([id, outcome]) =>
          [`${fold} ${id}`, outcome] as const
        )
      );
      return [seed, new Map(outcomes)] as const;
    }).filter(([, outcomes]) => outcomes.size > 0),
  );
  const most = Math.max(...seeds.map(([, results]) => results.length));
  return {
    subject,
    split: split === "test" ? testSplitOf(config) : split,
    metric,
    note: most > 1 && whole.length === 0 ? `${most} of ${folds.length} folds` : undefined,
    results: whole.flatMap(([, results]) => results),
    sample,
  };
}

export function predictionsOf({ predictions }: Result, split: string, network: NetworkName): Prediction[] {
  return predictions[split]?.filter((prediction) => prediction.network === network) ?? [];
}

export function accuracy(
  subject: Subject,
  split = "test",
  metric: Metric = "answerAccuracy",
): Measure {
  const key = metric === "answerAccuracy" ? "correct" : "sameEquation";
  return measure(
    subject,
    split,
    metric,
    (result, split) => predictionsOf(result, split, subject.network).map((p) => [p.id, p[key]]),
  );
}

/** An accuracy of runs with the answer check, as it is without it. */
export function unchecked(measure: Measure): Measure {
  const title = `${measure.subject.title}, without the answer check`;
  return { ...measure, subject: { ...measure.subject, title }, isUnchecked: true };
}

/** A measure of what the probes found. Runs that have not been probed are left out. */
export function probed(
  subject: Subject,
  { split = "test", metric, subset }: { split?: string; metric: string; subset?: string },
  outcomeOf: (problem: ProbedProblem, all: readonly ProbedProblem[]) => Outcome,
): Measure {
  const found = measure(subject, split, metric, ({ probes }, split) => {
    const all = probes?.splits[split] ?? [];
    return all.map((problem) => [problem.id, outcomeOf(problem, all)]);
  });
  const results = found.results.filter(({ probes }) => probes);
  return {
    ...found,
    subset,
    results,
    note: results.length < found.results.length ? "some runs are not probed" : undefined,
  };
}

/** The seeds in which a run diverged. One is enough to void a cell: a mean of the rest would flatter it. */
export function divergedSeeds({ results }: Measure): number {
  return new Set(
    results.filter(({ record }) => record.status === "diverged").map(({ record }) => record.config.seed),
  ).size;
}

/** The splits that the study's runs were scored on, besides validation and test. */
export function extraSplits({ results }: Study): string[] {
  const names = new Set(results.flatMap(({ record }) => Object.keys(record.scores)));
  return [...names].filter((name) => name !== "validation" && name !== "test").sort();
}

/** What decides the test problems. Ids alone do not: two folds or two files may share them. */
export function problemsOf({ results: [{ record: { data, config } }] }: Measure): string {
  return JSON.stringify([data.fingerprint, config.fold, config.evalLimit]);
}
