/** The runs that are stored in a place, and whether one was made from what is asked for now. */
import { basename, join, resolve } from "node:path";
import type { Config } from "../config/config.ts";
import { located } from "../config/places.ts";
import { isHubName } from "../model/encoders/pretrained/hub.ts";
import { filesOfFolder } from "../model/encoders/pretrained/version.ts";
import { identify } from "../store/checkpoint.ts";
import { CHECKPOINT, CONFIG, readConfig, readRecord } from "../store/folder.ts";
import { FormatError } from "../support/errors.ts";
import { exists, statOrNull } from "../support/files.ts";
import { sourcesOf } from "../store/user_module.ts";
import { isFirstHash } from "./idea_file.ts";

/** One run's own folder, or else the folder in which each run has one under its name. */
export type Place = { readonly out: string } | { readonly runs: string };

export interface StoredRun {
  readonly folder: string;
  readonly name: string;
  readonly config: Config;
  readonly isFinished: boolean;
}

/** Damage is reported when the run is opened. */
async function unlessDamaged<T>(reading: Promise<T>): Promise<T | null> {
  try {
    return await reading;
  } catch (error) {
    if (error instanceof FormatError) return null;
    throw error;
  }
}

/** What the run's record, or else its checkpoint, says of it. */
async function factsOf(folder: string): Promise<{ name: string; revision?: string } | null> {
  const record = await readRecord(folder), checkpoint = join(folder, CHECKPOINT);
  if (record) return { name: record.name, revision: record.encoderRevision };
  return await exists(checkpoint) ? await identify(checkpoint) : null;
}

export async function storedRuns(place: Place): Promise<StoredRun[]> {
  const root = "out" in place ? place.out : place.runs;
  if (!(await statOrNull(root))?.isDirectory) return [];
  const folders = "out" in place
    ? [root]
    : await Array.fromAsync(Deno.readDir(root), ({ name }) => join(root, name));
  const runs: StoredRun[] = [];
  for (const folder of folders.sort()) {
    const config = await unlessDamaged(readConfig(folder));
    const name = "out" in place ? (await unlessDamaged(factsOf(folder)))?.name : basename(folder);
    if (config && name) {
      runs.push({ folder, name, config, isFinished: await exists(join(folder, "record.json")) });
    }
  }
  return runs;
}

// The first release kept no hash of an encoder or of an idea's imports, so its runs are judged by what they did keep.

/** Files that were copied along with a run may be this much younger than it. */
const COPYING_MILLISECONDS = 1000;

async function areUnchanged(files: Iterable<string>, { folder }: StoredRun): Promise<boolean> {
  const changedAt = async (path: string): Promise<number> => (await Deno.stat(path)).mtime?.getTime() ?? NaN;
  const started = await changedAt(join(folder, CONFIG));
  return (await Array.fromAsync(files, changedAt)).every((time) => time <= started + COPYING_MILLISECONDS);
}

/** Whether the run started from the encoder that `now` has. */
export async function hasSameEncoder(run: StoredRun, now: Config): Promise<boolean> {
  const { encoder, encoderWeights } = run.config;
  if (encoderWeights !== null || now.encoderWeights === null) return encoderWeights === now.encoderWeights;
  const revision = (await unlessDamaged(factsOf(run.folder)))?.revision;
  if (revision) return encoder === now.encoder && revision === now.encoderWeights;
  const isSamePlace = [encoder, resolve(located(encoder, run.folder))].includes(now.encoder);
  return isSamePlace && await areUnchanged(await filesOfFolder(now.encoder), run);
}

/** Whether the run had `encoder`, which cannot be seen now: the same name on the hub, or a folder that is gone. */
export async function hadEncoder({ config }: StoredRun, encoder: string): Promise<boolean> {
  return config.encoder === encoder || !isHubName(config.encoder) && !await exists(config.encoder);
}

/** Whether the run has the idea that `now` has. An object that was known by its name alone can only be resumed. */
export async function hasSameIdea(run: StoredRun, { ideaFile, ideaSource }: Config): Promise<boolean> {
  if (run.config.ideaSource === ideaSource) return true;
  if (ideaFile === null) return run.config.ideaSource === null && !run.isFinished;
  if (!await exists(ideaFile) || !await isFirstHash(run.config.ideaSource, ideaFile)) return false;
  return await areUnchanged([...(await sourcesOf(ideaFile)).keys()].slice(1), run);
}
