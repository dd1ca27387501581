/** From the few settings that a user gives to a complete, checked config. */
import { dirname } from "node:path";
import type { z } from "zod";
import { stackOf } from "../model/stack.ts";
import { checkObject } from "../support/arguments.ts";
import { InputError, messageOf } from "../support/errors.ts";
import { didYouMean } from "../support/suggest.ts";
import { type ArmName, ARMS } from "./arms.ts";
import { withBaseline } from "./baselines/choose.ts";
import { checkCombination } from "./combinations.ts";
import { type Config, configSchema, isOptionKey, PRESET_NAMES, type PresetName } from "./config.ts";
import { hasIdea, ideaOptionsIn, isIdeaOption } from "./idea_options.ts";
import { LATER_SETTINGS } from "./identity.ts";
import { checkAreRead, isRead, partsIn, resolveOptions } from "./parts.ts";
import { fromStored } from "./places.ts";
import { datasetSettings, PRESETS } from "./presets.ts";

/** Any part of a config, and some shorthands for several of its settings. */
export interface Settings extends Partial<Config> {
  /** It stands for its three settings, and those given beside it win. */
  arm?: ArmName;
  /** One of the paper's 13 baselines. It stands for that model's parts, at the preset's size. */
  baseline?: string;
  /** With `baseline`: its published sizes and schedule, in place of a preset's. */
  publishedRecipe?: boolean;
}

export const SHORTHANDS = ["arm", "baseline", "publishedRecipe"] as const;

export const CONFIG_VERSION = 1;

function oneOf<T extends string>(what: string, value: unknown, choices: readonly T[]): T {
  if (choices.includes(value as T)) return value as T;
  throw new InputError(
    `Unknown ${what} ${JSON.stringify(value)}.${didYouMean(String(value), choices)} ` +
      `The choices are ${choices.join(", ")}.`,
  );
}

function describe(issue: z.core.$ZodIssue): string {
  const name = issue.path.join(".");
  if (issue.code === "unrecognized_keys") {
    const known = name
      ? Object.keys(configSchema.shape.columns.shape)
      : [...SHORTHANDS, ...Object.keys(PRESETS.cpu)];
    return issue.keys.map((key) => `Unknown setting "${name && `${name}.`}${key}".${didYouMean(key, known)}`)
      .join("\n");
  }
  const found = typeof issue.input === "number" ? issue.input : JSON.stringify(issue.input);
  const hint = issue.code === "invalid_value"
    ? didYouMean(String(issue.input), issue.values.map(String))
    : "";
  return `The setting "${name}" cannot be ${found}. ${issue.message}.${hint}`;
}

/** The defaults that follow from the choice of model, in place of the preset's. */
function modelDefaults(preset: Config, config: Config): Partial<Config> {
  const { adapterRank, decoder, ranker, answerCheck } = config;
  const parts = partsIn(config);
  const defaults: Partial<Config> = Object.assign(
    // A preset searches greedily only for its own decoder's sake. The published ranker has a beam of 10.
    decoder !== preset.decoder && preset.beamWidth === 1 ? { beamWidth: PRESETS.cpu.beamWidth } : {},
    ranker && { beamWidth: 10 },
    ...parts.map((part) => part.prefers),
    ...parts.map((part) => resolveOptions(part, {})),
    unreadAsNull(config),
  );
  if (answerCheck && defaults.beamWidth === 1) defaults.beamWidth = PRESETS.cpu.beamWidth;
  // Adapters need about ten times the rate that whole pretrained matrices can bear.
  if (isRead(config, "adapterRank") && (adapterRank === null) !== (preset.adapterRank === null)) {
    defaults.encoderLearningRate = adapterRank === null
      ? PRESETS.paper.learningRate
      : PRESETS.bert.encoderLearningRate;
  }
  return defaults;
}

/** A preset's pretrained encoder may have these, and another encoder in its place then has none. */
function unreadAsNull(config: Config): Partial<Config> {
  const unread = ["encoderLayers", "adapterRank"].filter((key) => !isRead(config, key));
  return Object.fromEntries(unread.map((key) => [key, null]));
}

/** What a config of this preset, dataset and model holds unless it is told otherwise. */
export function defaultsFor(config: Config): Config {
  const preset = PRESETS[config.preset];
  return {
    ...structuredClone(preset),
    ...modelDefaults(preset, config),
    ...datasetSettings(config.preset, config.dataset),
  };
}

/** The preset to use when none is named: `SCR_PRESET`, else `fallback`. */
export function defaultPreset(fallback: PresetName = "cpu"): PresetName {
  const own = oneOf("preset", fallback, PRESET_NAMES);
  return oneOf("SCR_PRESET", Deno.env.get("SCR_PRESET") || own, PRESET_NAMES);
}

/** The recurrent encoder under the block `graph` has a name of its own. One model must have one spelling. */
function withGraphAsEncoder({ encoder, blocks }: Config): Partial<Config> {
  const [lowest, ...others] = blocks?.split("+") ?? [];
  return encoder === "recurrent" && lowest === "graph"
    ? { encoder: "graph", blocks: others.join("+") || null }
    : {};
}

const withoutUndefined = (settings: Settings): Settings =>
  Object.fromEntries(Object.entries(settings).filter(([, value]) => value !== undefined));

/** Whether these are a whole config, of this release or an earlier one. It spells out settings that it does not read. */
function isWhole(settings: object): boolean {
  const implied = { ...LATER_SETTINGS, ..."arm" in settings && ARMS.scr };
  return Object.keys(PRESETS.cpu).every((key) => key in settings || key in implied);
}

/** The names of the settings that someone chose, as against those that a whole config or a parent run fills in. */
export function chosenIn(settings: Settings): string[] {
  return isWhole(settings) || settings.initWeights ? [] : Object.keys(withoutUndefined(settings));
}

/** `resolveConfig` for one of a plan's runs. Another run may read a setting that this one does not. */
export function resolveInPlan(settings: Settings): Config {
  checkObject("This call", settings, 'settings, such as { preset: "tiny" }');
  const { arm, ...all } = withBaseline(withoutUndefined(settings), isWhole(settings));
  const { options = [], flat = [] } = Object.groupBy(
    Object.entries(all),
    ([key]) => isOptionKey(key) ? "options" : "flat",
  );
  const given = Object.fromEntries(flat) as Partial<Config>;
  const preset = oneOf("preset", given.preset ?? defaultPreset(), PRESET_NAMES);
  if (Array.isArray(given.dataset)) [given.dataset, ...given.extraDatasets] = given.dataset as string[];

  const { data: chosen, error } = configSchema.safeParse({ ...PRESETS[preset], ...given, preset }, {
    reportInput: true,
  });
  if (error) throw new InputError(error.issues.map(describe).join("\n"));
  const armSettings = arm === undefined
    ? given.variant && Object.values(ARMS).find(({ variant }) => variant === given.variant)
    : ARMS[oneOf("arm", arm, Object.keys(ARMS) as ArmName[])];
  const config: Config = Object.assign(
    { ...chosen }, // It gives the order of the keys.
    defaultsFor(chosen),
    armSettings,
    Object.fromEntries(Object.entries(chosen).filter(([key]) => key in given)),
    unreadAsNull(chosen),
    withGraphAsEncoder(chosen),
    ...partsIn(chosen).map((part) => resolveOptions(part, all)),
    // These are checked once their owner's file has been loaded.
    Object.fromEntries(
      options.filter(([key]) => isIdeaOption(key) ? hasIdea(chosen) : !stackOf(chosen).isComplete),
    ),
  );
  checkCombination(config);
  return config;
}

/**
 * Completes `settings` from their preset and checks them.
 *
 * ```ts
 * const config = resolveConfig({ preset: "tiny", arm: "plain", epochs: 3 });
 * console.assert(config.alpha === 0);
 * ```
 */
export function resolveConfig(settings: Settings = {}): Config {
  const config = resolveInPlan(settings);
  checkAreRead([config], [...chosenIn(settings), ...ideaOptionsIn(settings)]);
  return config;
}

/** Reads a JSON file of settings, such as a run's `config.json`. `resolveConfig` checks them. */
export async function readSettings(path: string): Promise<Settings> {
  let json: unknown;
  try {
    const bytes = await Deno.readFile(path);
    const encoding = bytes[0] === 0xff ? "utf-16le" : bytes[0] === 0xfe ? "utf-16be" : "utf-8";
    json = JSON.parse(new TextDecoder(encoding).decode(bytes));
  } catch (error) {
    throw new InputError(`Could not read the settings in ${path}: ${messageOf(error)}`, { cause: error });
  }
  if (typeof json !== "object" || json === null || Array.isArray(json)) {
    throw new InputError(`${path} must hold one JSON object of settings, such as {"epochs": 3}.`);
  }
  const { version = CONFIG_VERSION, ...settings } = json as Settings & { version?: unknown };
  if (version !== CONFIG_VERSION) {
    throw new InputError(
      `${path} has format version ${
        JSON.stringify(version)
      }, and this kit reads ${CONFIG_VERSION}. Update the kit.`,
    );
  }
  if (!("version" in json)) return settings;
  // A run's config from before dropOverlap existed is of a run that left nothing out.
  return fromStored({ ...isWhole(settings) && { dropOverlap: false }, ...settings }, dirname(path));
}
