/** From the few settings that a user gives to a complete, checked config. */
import { dirname } from "node:path";
import type { z } from "zod";
import { isFromScratch } from "../model/kinds.ts";
import { checkObject } from "../support/arguments.ts";
import { InputError, messageOf } from "../support/errors.ts";
import { didYouMean } from "../support/suggest.ts";
import { type ArmName, ARMS } from "./arms.ts";
import { checkCombination } from "./combinations.ts";
import { type Config, configSchema, PRESET_NAMES, type PresetName } from "./config.ts";
import { LATER_SETTINGS } from "./identity.ts";
import { fromStored } from "./places.ts";
import { datasetSettings, PRESETS } from "./presets.ts";

/** Any part of a config. `arm` stands for its three settings, and those given beside it win. */
export type Settings = Partial<Config> & { arm?: ArmName };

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
    const known = name ? Object.keys(configSchema.shape.columns.shape) : ["arm", ...Object.keys(PRESETS.cpu)];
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
  const { encoder, adapterRank, decoder, ranker, answerCheck } = config;
  const isNewDecoder = decoder !== preset.decoder;
  return {
    // From scratch, one threshold for all matrices would reflect only their initial scales.
    threshold: isFromScratch(encoder) ? "per-matrix" : "global",
    ...isFromScratch(encoder) && { encoderLayers: null, adapterRank: null },
    // Adapters need about ten times the rate that whole pretrained matrices can bear.
    ...!isFromScratch(encoder) && (adapterRank === null) !== (preset.adapterRank === null) &&
      {
        encoderLearningRate: adapterRank === null
          ? PRESETS.paper.learningRate
          : PRESETS.bert.encoderLearningRate,
      },
    // This decoder names a quantity by its position, so the encoder is told the positions.
    ...isNewDecoder && decoder === "sequence" && { quantityEmbedding: "position" },
    // The published searches: greedy for the deductive decoder, and a beam of 10 for a ranker.
    ...isNewDecoder && preset.decoder === "deductive" && { beamWidth: PRESETS.cpu.beamWidth },
    ...ranker && { beamWidth: 10 },
    ...decoder === "deductive" && { beamWidth: answerCheck ? PRESETS.cpu.beamWidth : 1 },
  };
}

/** What a config of this preset, dataset and model holds unless it is told otherwise. */
export function defaultsFor(config: Config): Config {
  const preset = PRESETS[config.preset];
  return { ...preset, ...modelDefaults(preset, config), ...datasetSettings(config.preset, config.dataset) };
}

/** The preset to use when none is named: `SCR_PRESET`, else `fallback`. */
export function defaultPreset(fallback: PresetName = "cpu"): PresetName {
  return oneOf("SCR_PRESET", Deno.env.get("SCR_PRESET") || fallback, PRESET_NAMES);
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
  checkObject("This call", settings, 'settings, such as { preset: "tiny" }');
  const { arm, ...given }: Settings = Object.fromEntries(
    Object.entries(settings).filter(([, value]) => value !== undefined),
  );
  const preset = oneOf("preset", given.preset ?? defaultPreset(), PRESET_NAMES);
  if (Array.isArray(given.dataset)) [given.dataset, ...given.extraDatasets] = given.dataset as string[];
  const chosen = { ...PRESETS[preset], ...given };
  const { variant } = chosen;
  const parsed = configSchema.safeParse({
    ...defaultsFor({ ...chosen, preset }),
    ...(arm === undefined
      ? given.variant && Object.values(ARMS).find((candidate) => candidate.variant === variant)
      : ARMS[oneOf("arm", arm, Object.keys(ARMS) as ArmName[])]),
    ...given,
  }, { reportInput: true });
  if (!parsed.success) throw new InputError(parsed.error.issues.map(describe).join("\n"));
  checkCombination(parsed.data);
  return parsed.data;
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
  const isWhole = Object.keys(PRESETS.cpu).every((key) => key in settings || key in LATER_SETTINGS);
  return fromStored({ ...isWhole && { dropOverlap: false }, ...settings }, dirname(path));
}
