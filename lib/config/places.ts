/**
 * The settings that say where files are. In a program they are absolute paths. A run stores those within the
 * project as paths from its own folder, so that the project can move. What is shared keeps only the files' names.
 */
import { existsSync, realpathSync } from "node:fs";
import { dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { DATASET_NAMES } from "../data/datasets.ts";
import { isPartFile, OWN_KINDS, type OwnKind } from "../model/own.ts";
import { isFromScratch } from "../model/stack.ts";
import { fileName, shown } from "../support/paths.ts";
import type { Config } from "./config.ts";
import { runOptionsIn } from "./idea_options.ts";

type Placed = Partial<Config>;

const isFromRun = (path: string): boolean => /^\.\.?\//.test(path);

/** Without `encoderWeights`, the encoder's path is itself part of the run's name, and so must stay as it is. */
function hasEncoderFolder({ encoder = "", encoderWeights }: Placed): boolean {
  return Boolean(encoderWeights) && (isAbsolute(encoder) || isFromRun(encoder));
}

/** The parts that lie in a file or a folder, for which a hash stands in the run's name. */
export function partFilesIn(config: Placed): OwnKind[] {
  return OWN_KINDS.filter((kind) =>
    isPartFile(config[kind]) || kind === "encoder" && hasEncoderFolder(config)
  );
}

function withPaths<T extends Placed>(config: T, change: (path: string) => string): T {
  const changed = (value: unknown, names: readonly string[]): unknown => {
    if (Array.isArray(value)) return value.map((one) => changed(one, names));
    return typeof value === "string" && value && !names.includes(value) ? change(value) : value;
  };
  const data = ["dataset", "extraDatasets", "validation", "test"];
  const others = ["initFrom", "ideaFile", ...partFilesIn(config), ...runOptionsIn(config)];
  return Object.fromEntries(
    Object.entries(config).map(([key, value]) => [
      key,
      data.includes(key) ? changed(value, DATASET_NAMES) : others.includes(key) ? changed(value, []) : value,
    ]),
  ) as T;
}

/** The settings with each file that exists named in full, so that a run finds it from any folder. */
export function withFullPaths<T extends Placed>(settings: T): T {
  const full = (path: string): string => existsSync(path) ? resolve(path) : path;
  const { encoder } = settings;
  const isPretrained = typeof encoder === "string" && encoder !== "" && !isFromScratch(encoder);
  return { ...withPaths(settings, full), ...isPretrained && { encoder: full(encoder) } };
}

function isWithin(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way.split(sep)[0] !== ".." && !isAbsolute(way);
}

const real = (folder: string): string => existsSync(folder) ? realpathSync(folder) : resolve(folder);

/** The config as a run in `folder` stores it. The project is the current folder, or for a notebook the one above. */
export function toStored(config: Config, folder: string): Config {
  const run = real(folder), project = isWithin(Deno.cwd(), run) ? Deno.cwd() : dirname(Deno.cwd());
  return withPaths(config, (path) => {
    if (!isAbsolute(path) || !isWithin(project, run) || !isWithin(project, path)) return path;
    const way = relative(run, path).replaceAll(sep, "/");
    return isFromRun(way) ? way : `./${way}`;
  });
}

/** The folder, and then each that holds it. */
function upFrom(folder: string): string[] {
  return dirname(folder) === folder ? [folder] : [folder, ...upFrom(dirname(folder))];
}

/** Where a stored path leads now. If the run or the project has moved, the file is looked for around the run. */
export function located(path: string, folder: string): string {
  if (!isFromRun(path) && (!isAbsolute(path) || existsSync(path))) return path;
  // Of an absolute path, only folders that are gone can have been renamed.
  const tails = isFromRun(path)
    ? [path.replace(/^(\.\.?\/)+/, "")]
    : upFrom(dirname(path)).filter((one) => !existsSync(one)).map((one) => relative(one, path)).reverse();
  const roots = [...upFrom(real(folder)), ...upFrom(resolve(folder)), Deno.cwd()];
  const places = tails.flatMap((tail) => roots.map((root) => join(root, tail)));
  return [resolve(real(folder), path), ...places].find((place) => existsSync(place)) ?? path;
}

/** The config that a run in `folder` stored, with its files where they are now. */
export function fromStored<T extends Placed>(config: T, folder: string): T {
  return withPaths(config, (path) => located(path, folder));
}

/** The config for others to see: its files go by their names alone. */
export function withoutPaths(config: Config): Config {
  return { ...withPaths(config, fileName), encoder: shown(config.encoder) };
}
