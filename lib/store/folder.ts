/** A run's folder. `record.json` is written last, so a folder that has one holds a finished run. */
import { join } from "node:path";
import { z } from "zod";
import { fromCsv, toCsv } from "../support/csv.ts";
import { FormatError, InputError, KitError, messageOf } from "../support/errors.ts";
import { exists, statOrNull, writeAtomically } from "../support/files.ts";
import { type Config, storedConfigSchema } from "../config/config.ts";
import { decisiveSettings, LATER_SETTINGS } from "../config/identity.ts";
import { fromStored, toStored } from "../config/places.ts";
import type { Dataset } from "../data/problem.ts";
import type { NetworkName } from "../method/networks.ts";
import { checkSeal, checksumOfFile, sealed } from "./checksums.ts";
import { compress, isStored, readText } from "./compressed.ts";
import { checkProbes, PROBES_FILE } from "./probes.ts";
import type { EpochRecord, Prediction, Run, RunRecord } from "./record.ts";
import { historySchema, recordSchema } from "./record_schema.ts";
import { CONFIG_VERSION } from "../config/settings.ts";
import { pathOf, type RunPath } from "./run_path.ts";
import { checkVersion } from "./versions.ts";

export const CHECKPOINT = "checkpoint.safetensors";
export const CONFIG = "config.json";
const [HISTORY, PREDICTIONS, RECORD] = [
  "history.json",
  "predictions.csv",
  "record.json",
];
const [RECORD_VERSION, HISTORY_VERSION] = [3, 1] as const;
const COLUMNS = [
  "split",
  "id",
  "network",
  "expression",
  "answer",
  "correct",
  "sameEquation",
  "probability",
] as const;

async function readStored<T>(path: string, parse: (text: string) => T): Promise<T> {
  try {
    return parse(await readText(path));
  } catch (error) {
    if (error instanceof KitError && error.message.includes(path)) throw error;
    const cause = error instanceof z.ZodError ? z.prettifyError(error) : messageOf(error);
    throw new FormatError(`${path} is missing or damaged: ${cause}`, { cause: error });
  }
}

function readJson<T>(
  path: string,
  newest: number,
  parse: (json: Record<string, unknown>, text: string) => T,
): Promise<T> {
  return readStored(path, (text) => {
    const json = JSON.parse(text);
    checkVersion(path, json?.version, newest);
    return parse(json, text);
  });
}

const storedConfig = (stored: unknown, folder: string): Config =>
  fromStored(storedConfigSchema.parse({ ...LATER_SETTINGS, ...stored as object }), folder);

/** The config of the run that was started in `folder`, or null if none was. */
export async function readConfig(folder: string): Promise<Config | null> {
  const path = join(folder, CONFIG);
  if (!await exists(path)) return null;
  return await readJson(path, CONFIG_VERSION, ({ version: _, ...rest }) => storedConfig(rest, folder));
}

/** The record in `folder`, or null if there is none. The other files are not looked at. */
export async function readRecord(folder: string): Promise<RunRecord | null> {
  const path = join(folder, RECORD);
  if (!await exists(path)) return null;
  return await readJson(path, RECORD_VERSION, (json, text) => {
    checkSeal(path, text, json);
    return recordSchema.parse({ ...json, config: storedConfig(json.config, folder) });
  });
}

/** Throws unless each of these files is as the record says. A checkpoint may have been left out. */
export async function checkFiles(
  folder: string,
  { files = {} }: RunRecord,
  names = Object.keys(files),
): Promise<void> {
  for (const name of names.filter((name) => name in files)) {
    const path = join(folder, name);
    if (!await isStored(path)) {
      if (name === CHECKPOINT) continue;
      throw new FormatError(`${path} is missing. Restore it from a copy, or train again in another folder.`);
    }
    if (await checksumOfFile(path) === files[name]) continue;
    throw new FormatError(
      `${path} is damaged, or was edited: it does not match ${RECORD}. It was left as it is. Restore it from a copy, or ${
        name === CHECKPOINT
          ? "move it away to use the run's scores without it"
          : "train again in another folder"
      }.`,
    );
  }
}

/** The finished run in `folder`, or null if it holds none. It throws a `FormatError` if any file is damaged. */
export async function readRun(run: RunPath): Promise<Run | null> {
  const folder = pathOf(run);
  const record = await readRecord(folder);
  if (!record) return null;
  await checkFiles(folder, record);
  await checkProbes(folder);
  return { folder, record, history: await readHistory(folder) };
}

/** The finished epochs. A run has no history until its first epoch ends. */
export function readHistory(folder: string): Promise<EpochRecord[]> {
  return readJson(join(folder, HISTORY), HISTORY_VERSION, ({ epochs }) => historySchema.parse(epochs));
}

/** A record with no checksums still tells how many predictions there should be. */
function checkCounts(predictions: Record<string, Prediction[]>, { scores }: RunRecord): void {
  for (const [split, { problems, subnetwork }] of Object.entries(scores)) {
    const expected = problems * (subnetwork ? 2 : 1);
    const found = predictions[split]?.length ?? 0;
    if (found !== expected) {
      throw new Error(`expected ${expected} rows of the ${split} split, but found ${found}.`);
    }
  }
}

/** A finished run's predictions, by split. */
export async function readPredictions(run: RunPath): Promise<Record<string, Prediction[]>> {
  const folder = pathOf(run);
  const record = await readRecord(folder);
  if (record) await checkFiles(folder, record, [PREDICTIONS]);
  const flag = z.union([z.literal("").transform(() => null), z.stringbool()]);
  const network = z.enum(["source", "subnetwork"] satisfies NetworkName[]);
  const figure = z.string().transform((cell) => cell === "" ? null : Number(cell)).pipe(
    z.number().nullable(),
  );
  const text = z.string();
  const row = z.object({
    split: text,
    id: text,
    network,
    expression: text,
    answer: figure,
    correct: flag,
    sameEquation: flag,
    probability: figure.default(null),
  });
  return await readStored(join(folder, PREDICTIONS), (csv) => {
    const splits = Map.groupBy(z.array(row).parse(fromCsv(csv)), ({ split }) => split);
    const predictions = Object.fromEntries(
      [...splits].map(([name, rows]) => [name, rows.map(({ split: _, ...rest }) => rest)]),
    );
    if (record) checkCounts(predictions, record);
    return predictions;
  });
}

/** Whether a finished run's predictions are under the ids that the problems have now. Earlier fingerprints do not tell. */
export async function hasSameIds(
  folder: string,
  { validation, test, extraTests }: Dataset,
): Promise<boolean> {
  const predictions = await readPredictions(folder);
  return Object.entries({ validation, test, ...extraTests }).every(([split, problems]) =>
    !predictions[split] || problems.every(({ id }, i) => predictions[split][i]?.id === id)
  );
}

/** Throws unless `folder` is free for a run of `config`, or already holds one. */
export async function checkFolder(folder: string, config: Config): Promise<void> {
  const refuse = (reason: string): InputError =>
    new InputError(`${folder} ${reason}. Choose another folder.`);
  if ((await statOrNull(folder))?.isDirectory === false) throw refuse("is a file");
  const stored = await readConfig(folder);
  if (!stored) {
    for (const name of [CHECKPOINT, HISTORY, PREDICTIONS, RECORD]) {
      if (await isStored(join(folder, name))) {
        throw refuse(`holds a ${name} but no ${CONFIG}, and a run would replace it`);
      }
    }
    return;
  }
  const [there, here] = [stored, config].map((one) => new Map(decisiveSettings(one)));
  const differences = [...new Set([...there.keys(), ...here.keys()])]
    .filter((key) => there.get(key) !== here.get(key))
    .map((key) => [key, ...[stored, config].map((one) => JSON.stringify(one[key as keyof Config]))])
    .map(([key, there, here]) => `${key} is ${there} there and ${here} here`);
  if (differences.length > 0) throw refuse(`holds a run with other settings: ${differences.join("; ")}`);
}

export function writeConfig(folder: string, config: Config): Promise<void> {
  return writeAtomically(
    join(folder, CONFIG),
    `${JSON.stringify({ version: CONFIG_VERSION, ...toStored(config, folder) }, null, 2)}\n`,
  );
}

/** One epoch a line. */
export function writeHistory(folder: string, epochs: readonly EpochRecord[]): Promise<void> {
  const lines = epochs.map((epoch) => JSON.stringify(epoch)).join(",\n");
  return writeAtomically(join(folder, HISTORY), `{"version":${HISTORY_VERSION},"epochs":[\n${lines}\n]}\n`);
}

/** Marks the run finished, and gives it with the checksums in its record. */
export async function writeResults(
  { folder, record: given, history }: Run,
  predictions: Record<string, readonly Prediction[]>,
): Promise<Run> {
  const rows = Object.entries(predictions).flatMap(([split, rows]) => rows.map((row) => ({ split, ...row })));
  await writeAtomically(join(folder, PREDICTIONS), toCsv(rows, COLUMNS));
  await writeHistory(folder, history);
  const files: Record<string, string> = {};
  for (const name of [CONFIG, HISTORY, PREDICTIONS, CHECKPOINT]) {
    if (await exists(join(folder, name))) files[name] = await checksumOfFile(join(folder, name));
  }
  const record: RunRecord = { ...given, version: RECORD_VERSION, files };
  await writeAtomically(
    join(folder, RECORD),
    sealed({ ...record, config: toStored(record.config, folder) }, 2),
  );
  return { folder, record, history };
}

/** Gzips a finished run's history, predictions and probes, to about a fifth of their size. */
export async function compressRun(folder: string): Promise<void> {
  for (const name of [HISTORY, PREDICTIONS, PROBES_FILE]) await compress(join(folder, name));
}
