/** What a model's parts mean for its settings: which are read, and the parts' own options. */
import type { z } from "zod";
import type { OptionSchemas, OptionValue, Part, PartSettings } from "../model/part.ts";
import { type PartNames, stackOf } from "../model/stack.ts";
import { InputError } from "../support/errors.ts";
import { didYouMean } from "../support/suggest.ts";
import { type Config, isOptionKey, type OptionKey } from "./config.ts";
import { isIdeaOption, noIdeaError } from "./idea_options.ts";

// deno-fmt-ignore
const PART_SETTINGS: readonly string[] = [
  "encoderLayers", "adapterRank", "tokens", "minCount", "embeddingSize", "layers", "operatorSize",
] satisfies (keyof PartSettings)[];

/** Anything that has options: a part, or an idea under the name `idea`. */
type Owner = Pick<Part, "name" | "options">;

export function partsIn(names: PartNames): Part[] {
  const { encoder, blocks, decoder } = stackOf(names);
  return [encoder, ...blocks, ...decoder ? [decoder] : []];
}

const keysOf = ({ name, options = {} }: Owner): OptionKey[] =>
  Object.keys(options).map((option) => `${name}.${option}` as const);

/** The owner's options under their own names, as its code reads them. */
export function optionsOf(config: Partial<Config>, owner: Owner): Record<string, OptionValue> {
  return Object.fromEntries(keysOf(owner).map((key) => [key.slice(owner.name.length + 1), config[key]!]));
}

/** A config holds the value as JSON, and it is checked again whenever the config is read. */
function storable(key: string, schema: z.ZodType, value: OptionValue): OptionValue {
  const isPlain = value === null || ["string", "number", "boolean"].includes(typeof value);
  if (isPlain && schema.safeParse(value).data === value) return value;
  throw new InputError(
    `The option "${key}" must be declared as a number, a text, a boolean or null, with no transform. ` +
      `For one that may be left out, use .nullable().default(null).`,
  );
}

/** Each of the owner's options, checked, with its default where `given` lacks it. */
export function resolveOptions(owner: Owner, given: Partial<Config>): Record<OptionKey, OptionValue> {
  const schemas = (owner.options ?? {}) as OptionSchemas<Record<string, OptionValue>>;
  return Object.fromEntries(
    Object.entries(schemas).map(([option, schema]) => {
      const key = `${owner.name}.${option}` as const;
      const { data, error } = schema.safeParse(given[key]);
      if (!error) return [key, storable(key, schema, data)];
      const fault = given[key] === undefined ? "needs a value" : `cannot be ${JSON.stringify(given[key])}`;
      const [issue] = error.issues;
      const hint = issue.code === "invalid_value"
        ? didYouMean(String(given[key]), issue.values.map(String))
        : "";
      throw new InputError(
        `The setting "${key}" ${fault}. ${issue.message}.${hint} ${schema.description ?? ""}`.trim(),
      );
    }),
  );
}

/** Whether the setting has any effect on this config's run. It may, for all that is known of a part not yet loaded. */
export function isRead(config: PartNames, setting: string): boolean {
  if (isIdeaOption(setting)) return setting in config;
  if (!isOptionKey(setting) && !PART_SETTINGS.includes(setting)) return true;
  if (!stackOf(config).isComplete && !["encoderLayers", "adapterRank"].includes(setting)) return true;
  return partsIn(config).some((part) =>
    [...part.reads ?? [], ...keysOf(part)].some((key) => key === setting)
  );
}

/** Throws for a setting that none of these configs' parts reads, since its runs would bear a value that did nothing. */
export function checkAreRead(configs: readonly Config[], settings: readonly string[]): void {
  const unread = settings.find((setting) => !configs.some((config) => isRead(config, setting)));
  if (unread === undefined) return;
  if (isIdeaOption(unread)) throw noIdeaError(unread);
  const parts = partsIn(configs[0]).map(({ name }) => name);
  const known = partsIn(configs[0]).flatMap((part) => [...part.reads ?? [], ...keysOf(part)]);
  throw new InputError(
    `The setting "${unread}" has no effect on a model whose parts are ${
      new Intl.ListFormat("en-GB").format(parts)
    }.` +
      `${didYouMean(unread, known)} Leave it out.${
        known.length > 0 ? ` Those parts read ${known.join(", ")}.` : ""
      }`,
  );
}
