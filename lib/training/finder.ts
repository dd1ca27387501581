/** From a config to its run's data, name and folder. */
import { join, resolve } from "node:path";
import type { Config } from "../config/config.ts";
import { runName } from "../config/identity.ts";
import { loadSplits } from "../config/splits.ts";
import { isPublished } from "../data/datasets.ts";
import { checkValidation } from "../data/leaks.ts";
import type { Callbacks, Dataset, Problem } from "../data/problem.ts";
import { versionOf } from "../model/encoders/pretrained/version.ts";
import { isFromScratch } from "../model/stack.ts";
import { hasSameIds } from "../store/folder.ts";
import { InputError, KitError } from "../support/errors.ts";
import { exists } from "../support/files.ts";
import { fileName } from "../support/paths.ts";
import { loadIdea } from "./idea_file.ts";
import {
  hadEncoder,
  hasSameEncoder,
  hasSameIdea,
  type Place,
  type StoredRun,
  storedRuns,
} from "./stored_runs.ts";

export interface PlacedRun {
  /** With the hashes of its encoder and its idea. */
  readonly config: Config;
  readonly name: string;
  readonly dataset: Dataset;
  readonly folder: string;
}

/** Configs with one key have the same problems. */
const dataKey = (c: Config): string =>
  JSON.stringify([
    [c.dataset, c.extraDatasets, c.validation, c.test, c.columns],
    [c.fold, c.holdOutValidation, c.dropOverlap, c.limit, c.evalLimit],
  ]);

/** Configs with one key differ at most in their data, and in the versions of their encoder and their idea. */
function settingsKey(config: Config): string {
  return runName(
    { ...config, encoder: fileName(config.encoder), encoderWeights: null, ideaSource: null },
    "",
  );
}

/** A config with its encoder and idea as they are now. `fault` says why the encoder cannot be seen, if it cannot. */
interface Present {
  config: Config;
  hasEncoder: boolean;
  fault?: KitError;
}

const areSame = (a: readonly Problem[], b: readonly Problem[]): boolean =>
  a.length === b.length && a.every(({ id }, i) => id === b[i].id);

/**
 * Finds the run that a config asks for among those stored in a place, or names a new one. It reads each dataset
 * and each encoder once. With `isDry` it downloads no encoder.
 */
export class RunFinder {
  readonly #datasets = new Map<string, Promise<Dataset>>();
  readonly #versions = new Map<string, Promise<string | null>>();
  #stored?: Promise<Map<string, StoredRun[]>>;

  constructor(private readonly place: Place, private readonly options: Callbacks & { isDry?: boolean }) {}

  async #present(given: Config): Promise<Present> {
    const { encoder, initFrom, ideaFile } = given;
    const hasFile = ideaFile !== null && await exists(ideaFile);
    const config = hasFile ? { ...given, ideaSource: (await loadIdea(ideaFile)).source } : given;
    if (isFromScratch(encoder)) return { config: { ...config, encoderWeights: null }, hasEncoder: true };
    // A warm start has its encoder from its parent.
    if (initFrom !== null) return { config, hasEncoder: true };
    const { onStatus, isDry } = this.options;
    if (!this.#versions.has(encoder)) this.#versions.set(encoder, versionOf(encoder, { onStatus }, isDry));
    try {
      const encoderWeights = await this.#versions.get(encoder)!;
      return encoderWeights
        ? { config: { ...config, encoderWeights }, hasEncoder: true }
        : { config, hasEncoder: false };
    } catch (fault) {
      if (fault instanceof KitError) return { config, hasEncoder: false, fault };
      throw fault;
    }
  }

  /**
   * The stored runs that are the one asked for, if their data is, each with the config that has its name. A run
   * needs neither its encoder nor its idea to be found, so one that is gone counts as unchanged.
   */
  async candidates(given: Config): Promise<{ run: StoredRun; config: Config }[]> {
    const { config: now, hasEncoder } = await this.#present(given);
    this.#stored ??= storedRuns(this.place).then((runs) =>
      Map.groupBy(runs, (run) => settingsKey(run.config))
    );
    const found = [];
    for (const run of (await this.#stored).get(settingsKey(now)) ?? []) {
      const { encoder, encoderWeights, ideaSource } = run.config;
      // An unfinished run goes on from its own config.json, whatever has changed since.
      const isResumed = "out" in this.place && !run.isFinished;
      const isEncoder = hasEncoder
        ? isResumed && given.encoderWeights !== null && given.encoderWeights === encoderWeights ||
          await hasSameEncoder(run, now)
        : [null, encoderWeights].includes(given.encoderWeights) && await hadEncoder(run, now.encoder);
      const isIdea = now.ideaSource === null || isResumed && given.ideaSource === ideaSource ||
        await hasSameIdea(run, now);
      if (!isEncoder || !isIdea) continue;
      const kept = { ideaSource, encoderWeights, ...(encoderWeights === null || !hasEncoder) && { encoder } };
      found.push({ run, config: { ...now, ...kept } });
    }
    return found;
  }

  /** The problems by today's rules. */
  datasetOf(config: Config): Promise<Dataset> {
    const key = dataKey(config);
    if (!this.#datasets.has(key)) this.#datasets.set(key, loadSplits(config, this.options));
    return this.#datasets.get(key)!;
  }

  /** The stored run's problems, or null if it was made from others. */
  async #datasetOfRun(config: Config, run: StoredRun): Promise<Dataset | null> {
    const isOwn = (fingerprint: string): boolean => runName(config, fingerprint) === run.name;
    const present = await this.datasetOf(config).catch((error) => {
      if (error instanceof InputError) return null;
      throw error;
    });
    if (present && isOwn(present.fingerprint)) return present;
    if (present && isPublished(config) && !config.dropOverlap) return null;

    const warnings: string[] = [];
    const earlier = await loadSplits(config, { onWarning: (text) => warnings.push(text) }, isOwn);
    if (!isOwn(earlier.fingerprint) || run.isFinished && !await hasSameIds(run.folder, earlier)) return null;
    // A score from splits that leaked is given only to one who names the run's folder, or its rule for overlap.
    const isAskedFor = "out" in this.place || !run.isFinished || !present ||
      areSame(earlier.test, present.test) &&
        (config.dropOverlap !== null || areSame(earlier.train, present.train));
    if (!isAskedFor) return null;
    for (const warning of warnings) this.options.onWarning?.(warning);
    return earlier;
  }

  /** Null only with `isDry`, where the name would take the download of an encoder. */
  async find(given: Config): Promise<PlacedRun | null> {
    const present = await this.#present(given);
    const stored: PlacedRun[] = [];
    for (const { run, config } of await this.candidates(given)) {
      const dataset = await this.#datasetOfRun(config, run);
      if (dataset) stored.push({ config, name: run.name, dataset, folder: resolve(run.folder) });
    }
    const isPlain = present.hasEncoder && (given.idea === null || given.ideaSource !== null);
    if (stored.length === 1 || stored.length > 1 && isPlain) {
      const found = stored.find(({ config }) => runName(config, "") === runName(present.config, "")) ??
        stored[0];
      if ("runs" in this.place) checkSelection(found.config, found.dataset);
      return found;
    }

    const { config, hasEncoder, fault } = present;
    const dataset = await this.datasetOf(config);
    checkSelection(config, dataset);
    if (fault) throw fault;
    if (!hasEncoder) return null;
    const name = runName(config, dataset.fingerprint);
    return {
      config,
      name,
      dataset,
      folder: resolve("out" in this.place ? this.place.out : join(this.place.runs, name)),
    };
  }
}

function checkSelection({ selection, patience }: Config, dataset: Dataset): void {
  if (selection !== "validation" && patience === null) return;
  if (dataset.validation.every(({ answer }) => answer === null)) {
    throw new InputError(
      `selection and patience need validation problems with answers, and ${dataset.name} has none.`,
    );
  }
  checkValidation(dataset, selection === "validation" ? "selection" : "patience");
}
