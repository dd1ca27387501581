/** Sorts any heap of results into studies, so that no table sets unlike runs side by side. */
import type { Config } from "../config/config.ts";
import { ideaOptionValues, isIdeaOption, withIdeaOf } from "../config/idea_options.ts";
import { decisiveSettings, METHOD_REVISION } from "../config/identity.ts";
import { isRead } from "../config/parts.ts";
import { defaultsFor } from "../config/settings.ts";
import { fileName, shown } from "../support/paths.ts";
import type { Result } from "./results.ts";
import { ARM_NAMES, asArm, HASHES, sweepPoint } from "./variations.ts";

/** What the tables vary, besides the seed and an idea's options. All else is the same throughout a study. */
const VARIED = [
  "variant",
  "alpha",
  "pruningRate",
  "quantityEmbedding",
  "idea",
  "ideaSource",
  "fold",
] as const;

/** The variations of one base config, on one version of one dataset, at one revision of the method. */
export interface Study {
  dataset: string;
  base: Config;
  /** How the base departs from its preset as it is today, such as `epochs 3`. */
  changes: string[];
  results: Result[];
}

const variationOf = (config: Config): string =>
  JSON.stringify([VARIED.map((key) => config[key]), ideaOptionValues(config)]);

/** The study's results for a variation of its base, one for each seed. */
export function resultsOf({ results }: Pick<Study, "results">, config: Config): Result[] {
  const wanted = variationOf(config);
  return results.filter(({ record }) => variationOf(record.config) === wanted)
    .sort((a, b) => a.record.config.seed - b.record.config.seed);
}

function changeOf(config: Config, key: keyof Config): string {
  const value = config[key];
  if (key === "adapterRank") return value === null ? "no adapters" : `adapters of rank ${value}`;
  if (key === "initWeights") return `warm start ${String(value).slice(0, 8)}`;
  if (key === "quantityForms") return `${value ? "with" : "without"} our quantity forms`;
  if (key === "answerCheck") return `${value ? "with" : "without"} our answer check`;
  return `${key} ${shown(value)}`;
}

/** How the config departs from its preset. What a choice of model brings with it is no departure. */
export function changesOf(base: Config): string[] {
  const usual = defaultsFor(base);
  const names = new Set(
    [base, usual].flatMap((config) => decisiveSettings(config).map(([key]) => key as keyof Config)),
  );
  return [...names].filter((key) =>
    !["seed", ...HASHES].includes(key) && base[key] !== usual[key] && isRead(base, key)
  )
    .map((key) => changeOf(base, key));
}

/** Whether a table built round `base` has a place for `config`. */
function hasPlace(base: Config, config: Config, results: Result[]): boolean {
  const arms = ARM_NAMES.map((arm) => asArm(base, arm));
  const is = (place: Config): boolean => variationOf(place) === variationOf(config);
  if (config.fold !== base.fold) {
    // A lone fold is a test split of its own. With others it is a cross-validation, finished or not.
    const folds = [0, 1, 2, 3, 4].filter((fold) => resultsOf({ results }, { ...config, fold }).length > 0);
    const isFold = config.fold !== null && folds.length > 1;
    return isFold && arms.some((arm) => is({ ...arm, fold: config.fold }));
  }
  return [
    ...arms,
    sweepPoint(base, "alpha", config.alpha),
    sweepPoint(base, "pruningRate", config.pruningRate),
    { ...base, quantityEmbedding: config.quantityEmbedding },
    withIdeaOf(base, config),
  ].some(is);
}

/** Takes the base that places the most runs, or the nearest to the preset among equals, until all are placed. */
function basesOf(results: Result[]): Config[] {
  let left = [...new Map(results.map(({ record }) => [variationOf(record.config), record.config])).values()];
  const bases: Config[] = [];
  while (left.length > 0) {
    const [best] = left.flatMap((config) => {
      const { variant, alpha, pruningRate, quantityEmbedding } = defaultsFor(config);
      const usual = {
        ...withIdeaOf(config, { idea: null, ideaSource: null }),
        variant,
        alpha,
        pruningRate,
        quantityEmbedding,
      };
      return [usual, asArm(config, "scr"), config].flatMap((base) => [{ ...base, fold: null }, base]);
    }).map((base) => ({
      base,
      left: left.filter((config) => !hasPlace(base, config, results)),
      changes: changesOf(base),
    })).sort((a, b) => a.left.length - b.left.length || a.changes.length - b.changes.length);
    bases.push(best.base);
    left = best.left;
  }
  return bases;
}

/** Splits runs on a dataset that has changed. Folds stay together if their probes show the same records. */
function byVersion(results: Result[]): Map<string, Result[]> {
  const count = (group: Result[], key: (result: Result) => unknown): number => new Set(group.map(key)).size;
  const isOneVersion = (group: Result[]): boolean =>
    count(group, ({ record }) => `${record.config.fold} ${record.data.fingerprint}`) ===
      count(group, ({ record }) => record.config.fold) &&
    count(group.filter(({ probes }) => probes), ({ probes }) => probes?.corpus) <= 1;
  if (isOneVersion(results)) return new Map([["", results]]);

  const corpusOf = (fingerprint: string): string =>
    results.find(({ record, probes }) => probes && record.data.fingerprint === fingerprint)?.probes?.corpus ??
      fingerprint;
  const byCorpus = Map.groupBy(results, ({ record }) => corpusOf(record.data.fingerprint));
  return [...byCorpus.values()].every(isOneVersion)
    ? byCorpus
    : Map.groupBy(results, ({ record }) => record.data.fingerprint);
}

const VERSIONED = [
  ["encoder", "encoderWeights", "weights"],
  ["encoder", "encoderSource", "version"],
  ["decoder", "decoderSource", "version"],
] as const;

/** Which weights or code the config's parts had, where other results had others under the same name. */
function versionsOf(base: Config, results: readonly Result[]): string[] {
  return VERSIONED.flatMap(([part, hash, word]) => {
    const hasOthers = results.some(({ record: { config } }) =>
      shown(config[part]) === shown(base[part]) && ![null, base[hash]].includes(config[hash])
    );
    return base[hash] && hasOthers ? [`${part} ${word} ${base[hash].slice(0, 8)}`] : [];
  });
}

const breadthOf = ({ results }: Study): number =>
  new Set(results.map(({ record }) => variationOf(record.config))).size;

/** The studies that the results make up, the most varied first. The order of the results does not matter. */
export function studiesOf(unsorted: readonly Result[]): Study[] {
  const all = unsorted.toSorted((a, b) => a.record.name < b.record.name ? -1 : 1);
  // A file that was moved or renamed is still the same data.
  const names = new Map(all.map(({ record: { data } }) => [data.fingerprint, fileName(data.name)]));
  const alike = Map.groupBy(all, ({ record: { config, data, methodRevision } }) => {
    const fixed = decisiveSettings(config).filter(([key]) =>
      !["seed", ...VARIED].includes(key) && !isIdeaOption(key)
    );
    return JSON.stringify([names.get(data.fingerprint), methodRevision, fixed]);
  });

  const studies = [...alike.values()].flatMap((group) => [...byVersion(group)]).flatMap(
    ([version, results]) => {
      const { data, methodRevision } = results[0].record;
      return basesOf(results).map((base): Study => ({
        dataset: names.get(data.fingerprint)!,
        base,
        changes: [
          ...changesOf(base),
          ...version ? [`data ${version.replace(/(?<=^.{8})[^-]+/, "")}`] : [],
          ...versionsOf(base, all),
          ...methodRevision === METHOD_REVISION ? [] : [`method revision ${methodRevision}`],
        ],
        results: results.filter(({ record }) => hasPlace(base, record.config, results)),
      }));
    },
  );
  return studies.sort((a, b) =>
    breadthOf(b) - breadthOf(a) || b.results.length - a.results.length || a.changes.length - b.changes.length
  );
}
