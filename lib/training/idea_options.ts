/** Checks the settings `idea.NAME` against the options that the idea declares, and fills in their defaults. */
import { z } from "zod";
import type { Config, OptionKey } from "../config/config.ts";
import {
  hashKeyOf,
  hasIdea,
  ideaOptionsIn,
  keptUnder,
  keyOf,
  namesRun,
  noIdeaError,
  optionOf,
  runOptionsIn,
  unset,
} from "../config/idea_options.ts";
import { optionsOf, resolveOptions } from "../config/parts.ts";
import { withFullPaths } from "../config/places.ts";
import type { Settings } from "../config/settings.ts";
import type { Idea } from "../method/idea.ts";
import { identify } from "../store/checkpoint.ts";
import { checkpointOf } from "../store/locate.ts";
import { pathOf } from "../store/run_path.ts";
import { InputError } from "../support/errors.ts";
import { exists } from "../support/files.ts";
import { didYouMean } from "../support/suggest.ts";
import { changed } from "./errors.ts";
import { loadIdea } from "./idea_file.ts";

/** Any other member called `options` is the idea's own affair. */
export function schemasOf(idea: Idea<object> | null): Record<string, z.ZodType> {
  return Object.fromEntries(
    Object.entries(idea?.options ?? {}).filter(([, schema]) => schema instanceof z.ZodType),
  );
}

const ownerOf = (idea: Idea<object>): { name: string; options: object } => ({
  name: "idea",
  options: schemasOf(idea),
});

const declares = (idea: Idea<object> | null, key: OptionKey): boolean =>
  Object.hasOwn(schemasOf(idea), optionOf(key));

function unknownOption(key: OptionKey, ideas: readonly Idea<object>[]): InputError {
  if (ideas.length === 0) return noIdeaError(key);
  const known = [...new Set(ideas.flatMap((idea) => Object.keys(schemasOf(idea))))];
  const names = new Intl.ListFormat("en-GB", { type: "disjunction" }).format(
    ideas.map(({ name }) => `"${name}"`),
  );
  const hint = didYouMean(key.slice(keyOf("").length), known).replace('"', `"${keyOf("")}`);
  const choices = known.length > 0
    ? `The options are ${known.map(keyOf).join(", ")}.`
    : "An idea declares each in `options`, as a zod schema such as z.number().default(1).";
  return new InputError(`"${key}" is no option of the idea ${names}.${hint} ${choices}`);
}

/** The options as hooks read them. A misspelt one is an error, since a notebook's cells are not type-checked. */
export function optionsFor(idea: Idea<object>, config: Config): object {
  return new Proxy(Object.freeze(optionsOf(config, ownerOf(idea))), {
    get(options, name): unknown {
      if (typeof name !== "string" || name in options || name === "toJSON") return Reflect.get(options, name);
      throw unknownOption(keyOf(name), [idea]);
    },
  });
}

/**
 * The settings of another idea's run, without its options. Where both ideas have an option of one name, there is no
 * telling which of them the value was meant for.
 */
export function handedTo(idea: Idea<object>, settings: Settings): Settings {
  if (!settings.idea || settings.idea === idea.name) return settings;
  const keys = ideaOptionsIn(settings), shared = keys.find((key) => declares(idea, key));
  if (!shared) return { ...settings, ...unset(keys) };
  throw new InputError(
    `These settings are for the idea "${settings.idea}", so their ${shared} cannot pass to "${idea.name}". ` +
      `Leave it out. If it is meant for "${idea.name}", set idea to null.`,
  );
}

/** As `keptUnder`, but a stored run's idea is known by its name, so that its file may have moved or changed. */
export async function storedUnder(stored: Settings, changes: Settings): Promise<Settings> {
  if (!stored.idea || !changes.ideaFile) return keptUnder(stored, changes);
  const { idea } = await loadIdea(changes.ideaFile);
  const lost = ideaOptionsIn(stored).filter((key) => idea.name !== stored.idea || !declares(idea, key));
  return { ...keptUnder(stored, { ...changes, ideaFile: undefined }), ...unset(lost) };
}

/**
 * A grid's points, where the value of `idea` is a file. Each leaves out the options that its own idea lacks, but
 * some idea of the grid must have each.
 */
export async function withOwnOptions(given: Settings, points: readonly Settings[]): Promise<Settings[]> {
  const chosen = ideaOptionsIn({ ...!hasIdea(given) && given, ...points[0] });
  if (!("idea" in points[0])) {
    if (chosen.length > 0 && !hasIdea(given)) throw noIdeaError(chosen[0]);
    return [...points];
  }
  const ideas = new Map<Settings["idea"], Idea<object>>();
  for (const file of new Set(points.map(({ idea }) => idea))) {
    if (file) ideas.set(file, (await loadIdea(file)).idea);
  }
  const unread = chosen.find((key) => !ideas.values().some((idea) => declares(idea, key)));
  if (unread) throw unknownOption(unread, [...ideas.values()]);
  return points.map((point) => ({
    ...point,
    ...unset(chosen.filter((key) => !declares(ideas.get(point.idea) ?? null, key))),
  }));
}

/** The full path of the run that the option names, and the hash of its weights. */
async function runOption(key: OptionKey, settings: Settings): Promise<Settings> {
  const path = withFullPaths({ initFrom: String(settings[key]) }).initFrom, known = settings[hashKeyOf(key)];
  // A run that has finished no longer needs its teacher.
  if (known && !await exists(path)) return { [key]: path, [hashKeyOf(key)]: known };
  const { weights } = await identify(await checkpointOf(path));
  if (known && known !== weights) throw changed(path, `--set ${key}=…`);
  return { [key]: path, [hashKeyOf(key)]: weights };
}

/** The settings with each of the idea's options. Without the idea at hand, they stay as a run stored them. */
export async function withOptions(settings: Settings, idea: Idea<object> | null): Promise<Settings> {
  const schemas = schemasOf(idea);
  const runs = idea
    ? Object.keys(schemas).filter((name) => namesRun(schemas[name])).map(keyOf)
    : runOptionsIn(settings);
  const completed = { ...settings };
  if (idea) {
    const known = [...Object.keys(schemas).map(keyOf), ...runs.map(hashKeyOf)];
    const unknown = ideaOptionsIn(settings).find((key) => !known.includes(key));
    if (unknown) throw unknownOption(unknown, [idea]);
    // In a program a run may be what `train` gave.
    for (const key of runs) {
      if (settings[key] && typeof settings[key] === "object") completed[key] = pathOf(settings[key]);
    }
    Object.assign(completed, resolveOptions(ownerOf(idea), completed));
  }
  for (const key of runs) {
    Object.assign(
      completed,
      completed[key] === null ? unset([hashKeyOf(key)]) : await runOption(key, completed),
    );
  }
  return completed;
}
