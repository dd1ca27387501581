/**
 * Scored systems that are not one run: ensembles, and other people's systems. Each is one file, `systems/NAME.json`,
 * in a results folder. It holds ids and answers, and no problem's text.
 */
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { z } from "zod";
import type { NetworkName } from "../method/networks.ts";
import { checkSeal, sealed } from "../store/checksums.ts";
import { checkVersion } from "../store/versions.ts";
import { FormatError, InputError, KitError, messageOf } from "../support/errors.ts";
import { exists, writeAtomically } from "../support/files.ts";
import { childrenOf, type Notices, unlessDamaged } from "./results.ts";

const VERSION = 1;
/** A name must fit a row of a table, and a file's name. */
const LONGEST_NAME = 60;

/** One voter of an ensemble. */
export interface Member {
  /** A run's name, or a file's. */
  name: string;
  /** Null for a file. */
  network: NetworkName | null;
}

/** A system's answer to one problem. */
export interface SystemAnswer {
  id: string;
  /** Null where it gave none, which is wrong. */
  answer: number | null;
  correct: boolean;
}

export interface System {
  /** The label of its row in a table. It is a user's text. */
  name: string;
  /** An `ensemble` is a majority vote, which is our addition to the paper. An `external` system's file was scored here. */
  kind: "ensemble" | "external";
  /** A dataset's name, or a file's without its folder. */
  dataset: string;
  fold: number | null;
  /** An ensemble's voters, in the order that breaks ties. An external system has none. */
  members: Member[];
  /**
   * How many runs the members were chosen from, by the ensemble's accuracy on the `validation` split.
   * Null where the user named the members, and for an external system.
   */
  chosenFrom: number | null;
  /** By split, such as `validation` and `test`: an answer for every problem, under the ids that runs use. */
  splits: Record<string, SystemAnswer[]>;
}

const systemSchema: z.ZodType<System> = z.object({
  name: z.string(),
  kind: z.enum(["ensemble", "external"]),
  dataset: z.string(),
  fold: z.number().nullable(),
  members: z.array(z.object({ name: z.string(), network: z.enum(["source", "subnetwork"]).nullable() })),
  chosenFrom: z.number().nullable(),
  splits: z.record(
    z.string(),
    z.array(z.object({ id: z.string(), answer: z.number().nullable(), correct: z.boolean() })),
  ),
});

async function readSystem(path: string): Promise<System> {
  try {
    const text = await Deno.readTextFile(path), json = JSON.parse(text);
    checkVersion(path, json?.version, VERSION);
    checkSeal(path, text, json);
    return systemSchema.parse(json);
  } catch (cause) {
    if (cause instanceof KitError) throw cause;
    const reason = cause instanceof z.ZodError ? z.prettifyError(cause) : messageOf(cause);
    throw new FormatError(`${path} is damaged: ${reason}`, { cause });
  }
}

/** The systems in a results folder, by file name. There may be none. A damaged one is left out, with a warning. */
export async function readSystems(folder: string, notices: Notices = {}): Promise<System[]> {
  const paths = (await childrenOf(join(folder, "systems"))).filter((path) => path.endsWith(".json"));
  const systems = await Array.fromAsync(paths, (path) => unlessDamaged(readSystem(path), notices));
  return systems.filter((system) => system !== null);
}

/**
 * Stores a system in a results folder, and gives its file. It replaces only one of the same name, kind and data.
 * If that one has the same members, its other splits are kept.
 */
export async function writeSystem(folder: string, given: System): Promise<string> {
  const system = systemSchema.parse(given), { name, kind, dataset, fold, members } = system;
  if (!/[\p{L}\p{N}]/u.test(name) || name.length > LONGEST_NAME) {
    throw new InputError(`A name needs a letter or a digit, and has ${LONGEST_NAME} characters at most.`);
  }
  const words = `${name} ${dataset}${fold === null ? "" : ` fold ${fold}`}`.toLowerCase().match(
    /[\p{L}\p{N}]+/gu,
  );
  const path = join(folder, "systems", `${words?.join("-")}.json`);
  const earlier = await exists(path) ? await readSystem(path) : system;
  if (earlier.name !== name || earlier.kind !== kind || earlier.dataset !== dataset) {
    throw new InputError(`${path} holds another system, "${earlier.name}". Choose another name.`);
  }
  const splits = { ...isDeepStrictEqual(earlier.members, members) && earlier.splits, ...system.splits };
  await writeAtomically(path, sealed({ version: VERSION, ...system, splits }));
  return path;
}
