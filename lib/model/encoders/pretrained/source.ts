/** Where an encoder's files come from: a folder, or a model hub through the cache. */
import { join } from "node:path";
import { InputError, messageOf } from "../../../support/errors.ts";
import { exists, statOrNull } from "../../../support/files.ts";
import { type HubOptions, isHubName, Repository } from "./hub.ts";
import { isOn } from "./hub_settings.ts";

export interface Source {
  readonly name: string;
  /** Where the encoder's file of this name is on disk, or null if it has none. */
  pathOf(file: string): Promise<string | null>;
  /** The commit that its files come from, if they come from a hub. */
  commit?(): Promise<string | null>;
}

/** XLM-R's tokenizer.json has 17 MB when indented. */
const MAX_TEXT_BYTES = 64 * 2 ** 20;

/** A folder wins over a hub repository of the same name. */
export async function sourceOf(name: string, options: HubOptions): Promise<Source> {
  const found = await statOrNull(name);
  if (found?.isDirectory) {
    return { name, pathOf: async (file) => await exists(join(name, file)) ? join(name, file) : null };
  }
  if (!found && isHubName(name)) {
    const repository = new Repository(name, options);
    if (options.refresh ?? isOn("SCR_HUB_REFRESH")) await repository.refresh();
    return repository;
  }
  throw new InputError(
    `The encoder "${name}" is ${found ? "a file" : "neither a folder nor a hub name"}. ` +
      `Give the folder that holds its config.json, or a name such as FacebookAI/roberta-base.`,
  );
}

/** The parsed text of one of the encoder's files, or null if it has no such file. */
export async function readParsed<T>(
  source: Source,
  file: string,
  parse: (text: string) => T,
): Promise<T | null> {
  const path = await source.pathOf(file);
  if (path === null) return null;
  try {
    if ((await Deno.stat(path)).size > MAX_TEXT_BYTES) throw new Error(`it has over ${MAX_TEXT_BYTES} bytes`);
    return parse(new TextDecoder().decode(await Deno.readFile(path)));
  } catch (error) {
    throw new InputError(`Could not read ${path}: ${messageOf(error)}. Replace it with a whole copy.`);
  }
}
