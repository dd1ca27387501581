/**
 * An idea's options among the settings. Each is the setting `idea.NAME`. One that names a stored run holds its path,
 * and `idea.NAME.weights` then holds the hash of its weights, which stands for the path in a run's name.
 */
import { resolve } from "node:path";
import { z } from "zod";
import { InputError } from "../support/errors.ts";
import type { Config, OptionKey } from "./config.ts";

type Given = Partial<Config>;

const [PREFIX, HASH_SUFFIX] = ["idea.", ".weights"];

export const isIdeaOption = (key: string): key is OptionKey => key.startsWith(PREFIX);
export const keyOf = (option: string): OptionKey => `idea.${option}`;
export const hashKeyOf = (key: OptionKey): OptionKey => `${key}${HASH_SUFFIX}`;

/** The option that a setting is, or whose run's hash it holds. */
export function optionOf(key: OptionKey): string {
  const name = key.slice(PREFIX.length);
  return name.endsWith(HASH_SUFFIX) ? name.slice(0, -HASH_SUFFIX.length) : name;
}

export function ideaOptionsIn(settings: Given): OptionKey[] {
  return Object.keys(settings).filter(isIdeaOption).filter((key) => settings[key] !== undefined);
}

/** The options that hold a stored run's path. */
export function runOptionsIn(config: Given): OptionKey[] {
  return ideaOptionsIn(config).filter((key) => config[hashKeyOf(key)] !== undefined);
}

/** The options as a run's name covers them: in order, and with hashes in place of paths. */
export function ideaOptionValues(config: Given): [OptionKey, unknown][] {
  const paths = runOptionsIn(config);
  return ideaOptionsIn(config).filter((key) => !paths.includes(key)).sort().map((key) => [key, config[key]]);
}

/** `base` with the other's idea and options in place of its own. */
export function withIdeaOf(base: Config, other: Pick<Config, "idea" | "ideaSource" | OptionKey>): Config {
  const entries = [
    ...Object.entries(base).filter(([key]) => !isIdeaOption(key)),
    ...Object.entries(other).filter(([key]) => isIdeaOption(key)),
  ];
  return { ...Object.fromEntries(entries) as Config, idea: other.idea, ideaSource: other.ideaSource };
}

/**
 * The type of an idea's option that names a stored run, as a teacher.
 *
 * ```ts
 * const options = { teacher: storedRun.describe("The run to learn from.") };
 * ```
 */
export const storedRun: z.ZodString = z.string().min(1).meta({ namesRun: true });

/** Whether this is `storedRun`, perhaps made nullable or given a default. */
export function namesRun(schema: z.ZodType): boolean {
  const { innerType } = schema.def as { innerType?: z.ZodType };
  return schema.meta()?.namesRun === true || innerType !== undefined && namesRun(innerType);
}

/** Settings that leave these out, when they are spread over others. */
export function unset(keys: readonly OptionKey[]): Given {
  return Object.fromEntries(keys.map((key) => [key, undefined]));
}

/**
 * The settings without what `changes` put out of date: the hash of a run that is named anew, and all the options
 * of their idea, if the changes have another's file.
 */
export function keptUnder<T extends Given>(settings: T, changes: Given): T {
  const { ideaFile } = changes;
  const isSame = ideaFile && settings.ideaFile && resolve(ideaFile) === resolve(settings.ideaFile);
  const isReplaced = hasIdea(settings) && ideaFile !== undefined && !isSame;
  return {
    ...settings,
    ...unset(isReplaced ? ideaOptionsIn(settings) : ideaOptionsIn(changes).map(hashKeyOf)),
  };
}

export const hasIdea = ({ idea, ideaFile }: Given): boolean => Boolean(idea || ideaFile);

export function noIdeaError(key: string): InputError {
  return new InputError(
    `The setting "${key}" is an option of an idea, and there is no idea. Give its file with --idea, or leave the setting out.`,
  );
}
