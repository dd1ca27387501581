/** From a plan's settings to each run's config, data and name. */
import { join } from "node:path";
import type { Config } from "../../config/config.ts";
import { decisiveSettings, runName } from "../../config/identity.ts";
import { DATASET_NAMES, isAtHand, isPublished, sourcesOf, trainingSourcesOf } from "../../data/datasets.ts";
import { checkValidation } from "../../data/leaks.ts";
import type { Idea } from "../../method/idea.ts";
import { readRecord } from "../../store/folder.ts";
import { DownloadError, InputError } from "../../support/errors.ts";
import { didYouMean } from "../../support/suggest.ts";
import { RunFinder } from "../../training/finder.ts";
import { checkIdea } from "../../training/idea_check.ts";
import { configOf } from "../../training/request.ts";
import { checkPlan, type Plan } from "../plans.ts";
import type { Notices } from "../results.ts";
import { runsFolderOf } from "./reuse.ts";

export interface NamingOptions extends Notices {
  ideas?: readonly Idea<object>[];
  /** Downloads nothing, and leaves without a name the runs that need a download for one. */
  isDry?: boolean;
  /** The best of the runs will be chosen on validation data. */
  chooses?: boolean;
  /** A folder of results whose finished runs count as the plan's own. */
  reuse?: string;
}

export interface NamedRun {
  config: Config;
  name: string | null;
  /** How many training problems it has. */
  problems: number;
  /** Its folder within `reuse`, if it is finished there. */
  source?: string;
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

async function needsDownload(config: Config): Promise<boolean> {
  const named = DATASET_NAMES.filter((name) => sourcesOf(config).includes(name));
  return named.length > 0 && !await isAtHand({ dataset: named[0], extraDatasets: named });
}

function usualSize(config: Config): number {
  const size = trainingSourcesOf(config).reduce((sum, name) => sum + (USUAL_SIZES[name] ?? 0), 0);
  return Math.min(size, config.limit ?? size);
}

/** A run on data that is not here. A published dataset never changes, so a stored run is known by its settings. */
async function namedWithoutData(asked: Config, finder: RunFinder): Promise<NamedRun> {
  const stored = isPublished(asked) ? await finder.candidates(asked) : [];
  const found = stored.find(({ run }) => isPublished(run.config) && run.config.dataset === asked.dataset);
  return { config: found?.config ?? asked, name: found?.run.name ?? null, problems: usualSize(asked) };
}

/** The finished run that `lender` has for these settings. For a published dataset, that takes no data. */
async function namedByReuse(asked: Config, lender: RunFinder): Promise<NamedRun | null> {
  for (const { run, config } of await lender.candidates(asked)) {
    const record = await readRecord(run.folder);
    if (!record || runName(config, record.data.fingerprint) !== run.name) continue;
    const isSameData = isPublished(asked) && Object.keys(asked.columns).length === 0
      ? isPublished(run.config) && run.config.dataset === asked.dataset
      : (await lender.find(asked))?.name === run.name;
    if (isSameData) return { config, name: run.name, problems: record.data.trained, source: run.folder };
  }
  return null;
}

/** The plan's configs, each with the idea that it names. */
async function configsOf(plan: Plan, ideas: readonly Idea<object>[]): Promise<Config[]> {
  checkPlan("A plan's runner", plan);
  for (const idea of ideas) checkIdea(idea, "Each of `ideas`");
  const names = ideas.map(({ name }) => name);
  const twice = names.find((name, i) => names.indexOf(name) < i);
  if (twice) throw new InputError(`Two of the ideas are called "${twice}". Give each a name of its own.`);
  const ideaOf = ({ idea, ideaFile }: Plan[number]): Idea<object> | undefined =>
    ideaFile ? undefined : ideas.find(({ name }) => name === idea);
  if (ideas.length > 0 && !plan.some(ideaOf)) {
    const hint = plan.map(({ idea }) => idea ? didYouMean(idea, names) : "").find(Boolean) ?? "";
    throw new InputError(
      `No run of the plan uses any of the ideas.${hint} Name one in a run's settings, as in { idea: "${
        names[0]
      }" }.`,
    );
  }
  return await Array.fromAsync(plan, (settings) => configOf(settings, ideaOf(settings)));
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
  { onStatus, onWarning, ideas, isDry, chooses, reuse }: NamingOptions,
): Promise<(NamedRun | null)[]> {
  const configs = await configsOf(plan, ideas ?? []);
  checkDistinct(plan, configs);

  const failures = new Map<string, DownloadError>();
  const warnings = new Set<string>();
  const finderIn = (runs: string): RunFinder =>
    new RunFinder({ runs }, { onStatus, onWarning: (text) => warnings.add(text), isDry });
  const finder = finderIn(join(out, "runs")), lender = reuse ? finderIn(await runsFolderOf(reuse)) : null;
  // Table 5 chooses among the values of α and of the pruning rate, whichever plan they come from.
  const isSweep = chooses ||
    (["alpha", "pruningRate"] as const).some((setting) =>
      new Set(configs.map((config) => config[setting]).filter(Boolean)).size > 1
    );
  const chosenOn = new Set<object>();
  const named = await Array.fromAsync(configs, async (asked): Promise<NamedRun | null> => {
    const reused = lender && await namedByReuse(asked, lender);
    if (reused) return reused;
    // Table 2's run on Ape210k would turn a plan of seconds into one of many hours.
    if (lender && asked.dataset !== configs[0].dataset && !chooses && await needsDownload(asked)) {
      warnings.add(
        `The runs on ${asked.dataset} are left out, since ${reuse} has none and that dataset is not here. ` +
          `To train them too, first fetch it with the data command.`,
      );
      return null;
    }
    if (isDry && await needsDownload(asked)) return await namedWithoutData(asked, finder);
    if (failures.has(asked.dataset)) return null;
    // Any other fault of the data is for the finder to judge, since a stored run may have read it by earlier rules.
    const fault = await finder.datasetOf(asked).catch((error) => error);
    if (fault instanceof DownloadError) failures.set(asked.dataset, fault);
    if (failures.has(asked.dataset)) return null;
    const found = await finder.find(asked);
    if (!found) return { config: asked, name: null, problems: (await finder.datasetOf(asked)).train.length };
    const { config, name, dataset } = found;
    if (isSweep && !chosenOn.has(dataset)) checkValidation(dataset, "the sweep");
    chosenOn.add(dataset);
    return { config, name, problems: dataset.train.length };
  });
  for (const [dataset, error] of failures) {
    if (named.every((run) => run === null)) throw error;
    warnings.add(`The runs on ${dataset} are left out, and their cells will say "not run". ${error.message}`);
  }
  for (const warning of warnings) onWarning?.(warning);
  return named;
}
