/** A run's folder. `record.json` is written last, so a folder that has one holds a finished run. */
import { join } from "node:path";
import { z } from "zod";
import { fromCsv, toCsv } from "../support/csv.ts";
import { FormatError, InputError, KitError, messageOf } from "../support/errors.ts";
import { exists, statOrNull, writeAtomically } from "../support/files.ts";
import { type Config, configSchema } from "../config/config.ts";
import { decisiveSettings, LATER_SETTINGS } from "../config/identity.ts";
import type { NetworkName } from "../method/networks.ts";
import type { EpochRecord, Prediction, Run, RunRecord } from "./record.ts";
import { historySchema, recordSchema } from "./record_schema.ts";
import { CONFIG_VERSION } from "../config/settings.ts";
import { checkVersion } from "./versions.ts";

export const CHECKPOINT = "checkpoint.safetensors";
const [CONFIG, HISTORY, PREDICTIONS, RECORD] = [
  "config.json",
  "history.json",
  "predictions.csv",
  "record.json",
];
const VERSION = 1;
const COLUMNS = ["split", "id", "network", "expression", "answer", "correct", "sameEquation"] as const;

async function readStored<T>(path: string, parse: (text: string) => T): Promise<T> {
  try {
    return parse(await Deno.readTextFile(path));
  } catch (error) {
    if (error instanceof KitError && error.message.includes(path)) throw error;
    const cause = error instanceof z.ZodError ? z.prettifyError(error) : messageOf(error);
    throw new FormatError(`${path} is missing or damaged: ${cause}`, { cause: error });
  }
}

function readJson<T>(path: string, newest: number, parse: (json: Record<string, unknown>) => T): Promise<T> {
  return readStored(path, (text) => {
    const json = JSON.parse(text);
    checkVersion(path, json?.version, newest);
    return parse(json);
  });
}

const storedConfig = (stored: unknown): Config =>
  configSchema.parse({ ...LATER_SETTINGS, ...stored as object });

const writeJson = (path: string, json: object): Promise<void> =>
  writeAtomically(path, `${JSON.stringify(json, null, 2)}\n`);

/** The finished run in `folder`, or null if it holds none. */
export async function readRun(folder: string): Promise<Run | null> {
  if (!await exists(join(folder, RECORD))) return null;
  const record = await readJson(
    join(folder, RECORD),
    VERSION,
    (json) => recordSchema.parse({ ...json, config: storedConfig(json.config) }),
  );
  return { folder, record, history: await readHistory(folder) };
}

/** The finished epochs. A run has no history until its first epoch ends. */
export function readHistory(folder: string): Promise<EpochRecord[]> {
  return readJson(join(folder, HISTORY), VERSION, ({ epochs }) => historySchema.parse(epochs));
}

/** A finished run's predictions, by split. */
export function readPredictions(folder: string): Promise<Record<string, Prediction[]>> {
  const flag = z.stringbool(), network = z.enum(["source", "subnetwork"] satisfies NetworkName[]);
  const answer = z.string().transform((cell) => cell === "" ? null : Number(cell)).pipe(
    z.number().nullable(),
  );
  const text = z.string();
  const row = z.object({
    split: text,
    id: text,
    network,
    expression: text,
    answer,
    correct: flag,
    sameEquation: flag,
  });
  return readStored(join(folder, PREDICTIONS), (csv) => {
    const splits = Map.groupBy(z.array(row).parse(fromCsv(csv)), ({ split }) => split);
    return Object.fromEntries(
      [...splits].map(([name, rows]) => [name, rows.map(({ split: _, ...rest }) => rest)]),
    );
  });
}

/** Throws unless `folder` is free for a run of `config`, or already holds one. */
export async function checkFolder(folder: string, config: Config): Promise<void> {
  const refuse = (reason: string): InputError =>
    new InputError(`${folder} ${reason}. Choose another folder.`);
  if ((await statOrNull(folder))?.isDirectory === false) throw refuse("is a file");
  if (!await exists(join(folder, CONFIG))) {
    for (const name of [CHECKPOINT, HISTORY, PREDICTIONS, RECORD]) {
      if (await exists(join(folder, name))) {
        throw refuse(`holds a ${name} but no ${CONFIG}, and a run would replace it`);
      }
    }
    return;
  }
  const stored = await readJson(
    join(folder, CONFIG),
    CONFIG_VERSION,
    ({ version: _, ...rest }) => storedConfig(rest),
  );
  const differences = [
    ...new Set([stored, config].flatMap((one) => decisiveSettings(one).map(([key]) => key))),
  ]
    .map((key) => [key, ...[stored, config].map((one) => JSON.stringify(one[key as keyof Config]))])
    .filter(([, there, here]) => there !== here)
    .map(([key, there, here]) => `${key} is ${there} there and ${here} here`);
  if (differences.length > 0) throw refuse(`holds a run with other settings: ${differences.join("; ")}`);
}

export function writeConfig(folder: string, config: Config): Promise<void> {
  return writeJson(join(folder, CONFIG), { version: CONFIG_VERSION, ...config });
}

/** One epoch a line. */
export function writeHistory(folder: string, epochs: readonly EpochRecord[]): Promise<void> {
  const lines = epochs.map((epoch) => JSON.stringify(epoch)).join(",\n");
  return writeAtomically(join(folder, HISTORY), `{"version":${VERSION},"epochs":[\n${lines}\n]}\n`);
}

/** Marks the run finished. */
export async function writeResults(
  run: Run,
  predictions: Record<string, readonly Prediction[]>,
): Promise<void> {
  const rows = Object.entries(predictions).flatMap(([split, rows]) => rows.map((row) => ({ split, ...row })));
  await writeAtomically(join(run.folder, PREDICTIONS), toCsv(rows, COLUMNS));
  await writeHistory(run.folder, run.history);
  await writeJson(join(run.folder, RECORD), run.record satisfies RunRecord);
}
