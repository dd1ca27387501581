/** From a plan's settings to each run's config, data and name. */
import { join } from "node:path";
import type { Config } from "../../config/config.ts";
import { decisiveSettings, runName } from "../../config/identity.ts";
import { loadSplits } from "../../config/splits.ts";
import { DATASET_NAMES, isAtHand, isMixture } from "../../data/datasets.ts";
import type { Idea } from "../../method/idea.ts";
import { DownloadError, InputError } from "../../support/errors.ts";
import { exists } from "../../support/files.ts";
import { completeConfig } from "../../training/complete.ts";
import { checkPlan, type Plan } from "../plans.ts";
import { findRuns, type Notices } from "../results.ts";

export interface NamingOptions extends Notices {
  ideas?: readonly Idea<object>[];
  /** Downloads nothing, and leaves without a name the runs that need a download for one. */
  isDry?: boolean;
}

export interface NamedRun {
  config: Config;
  name: string | null;
  /** How many training problems it has. */
  problems: number;
}

/** The public datasets' training problems, in round figures, for an estimate that is made without them. */
const USUAL_SIZES: Readonly<Record<string, number>> = {
  "math23k": 21_000,
  "ape210k": 200_000,
  "ape210k-valid": 4500,
  "svamp": 2800,
  "mawps": 1400,
  "asdiv-a": 900,
};

const dataKey = (c: Config): string =>
  JSON.stringify([
    [c.dataset, c.extraDatasets, c.validation, c.test, c.columns],
    [c.fold, c.holdOutValidation, c.dropOverlap, c.limit],
  ]);

async function needsDownload({ dataset, extraDatasets, validation, test }: Config): Promise<boolean> {
  const named = DATASET_NAMES.filter((name) => [dataset, ...extraDatasets, validation, test].includes(name));
  return named.length > 0 && !await isAtHand({ dataset: named[0], extraDatasets: named });
}

/** Runs on data that is not here. A public dataset never changes, so a finished run on it tells their names. */
async function namedWithoutData(alike: readonly Config[], out: string): Promise<NamedRun[]> {
  const [first] = alike;
  const sources = [first.dataset, ...first.extraDatasets];
  const size = sources.reduce((sum, name) => sum + (USUAL_SIZES[name] ?? 0), 0);
  const finished = isMixture(first) ? [] : await findRuns(join(out, "runs"));
  const known = finished.find(({ record }) => dataKey(record.config) === dataKey(first))?.record.data;
  return alike.map((config) => ({
    config,
    name: known ? runName(config, known.fingerprint) : null,
    problems: Math.min(size, config.limit ?? size),
  }));
}

/** Runs with the same data settings. The data is read once. */
async function namedByData(alike: readonly Config[], out: string, notices: Notices): Promise<NamedRun[]> {
  const isStored = async (fingerprint: string): Promise<boolean> =>
    (await Promise.all(alike.map((config) => exists(join(out, "runs", runName(config, fingerprint))))))
      .includes(true);
  const mayBeStored = await exists(join(out, "runs"));
  const { fingerprint, train } = await loadSplits(alike[0], notices, mayBeStored ? isStored : undefined);
  return alike.map((config) => ({ config, name: runName(config, fingerprint), problems: train.length }));
}

/** Refuses settings that ask for different models, which a warm start would make into one. */
function checkDistinct(plan: Plan, configs: readonly Config[]): void {
  const warm = [...plan.keys()].filter((i) => plan[i].initFrom && plan[i].initWeights === null);
  for (const [first, ...others] of Map.groupBy(warm, (i) => runName(configs[i], "")).values()) {
    const settings = decisiveSettings(configs[first]).map(([name]) => name as keyof Config);
    const setting = settings.find((name) => others.some((i) => plan[i][name] !== plan[first][name]));
    if (setting === undefined) continue;
    throw new InputError(
      `The plan varies ${setting}, but a warm start keeps its parent's model. Leave out ${setting} or initFrom.`,
    );
  }
}

/**
 * Each of the plan's runs, in its order. A run whose dataset cannot be downloaded is null, and comes with a warning,
 * unless all are.
 */
export async function nameRuns(
  plan: Plan,
  out: string,
  { onStatus, onWarning, isDry }: NamingOptions,
): Promise<(NamedRun | null)[]> {
  checkPlan("A plan's runner", plan);
  const configs = await Array.fromAsync(plan, (settings) => completeConfig(settings));
  checkDistinct(plan, configs);

  const named = new Map<Config, NamedRun>();
  const failures = new Map<string, DownloadError>();
  const warnings = new Set<string>();
  const notices = { onStatus, onWarning: (text: string): unknown => warnings.add(text) };
  for (const alike of Map.groupBy(configs, dataKey).values()) {
    if (failures.has(alike[0].dataset)) continue;
    try {
      const runs = isDry && await needsDownload(alike[0])
        ? await namedWithoutData(alike, out)
        : await namedByData(alike, out, notices);
      runs.forEach((run, i) => named.set(alike[i], run));
    } catch (error) {
      if (!(error instanceof DownloadError)) throw error;
      failures.set(alike[0].dataset, error);
    }
  }
  for (const [dataset, error] of failures) {
    if (named.size === 0) throw error;
    warnings.add(`The runs on ${dataset} are left out, and their cells will say "not run". ${error.message}`);
  }
  for (const warning of warnings) onWarning?.(warning);
  return configs.map((config) => named.get(config) ?? null);
}
