/**
 * A grid as it is stored beside its runs, so that `export` can show it from the records alone. Each has a folder of
 * its own, `sweeps/NAME`, with `sweep.json` and `sweep.csv`.
 */
import { createHash } from "node:crypto";
import { basename, join } from "node:path";
import { z } from "zod";
import { pathOf, type RunPath } from "../store/run_path.ts";
import { checkVersion } from "../store/versions.ts";
import { CALLBACK_OPTIONS, checkOptions } from "../support/arguments.ts";
import { FormatError } from "../support/errors.ts";
import { exists, writeAtomically } from "../support/files.ts";
import { shown } from "../support/paths.ts";
import type { GridValues } from "./grid.ts";
import { childrenOf, type Notices, unlessDamaged } from "./results.ts";

const [FOLDER, FILE, VERSION] = ["sweeps", "sweep.json", 1];

export interface Sweep {
  /** Such as `dropout-arm-3f9a1c0b`. */
  name: string;
  /** The varied settings. */
  settings: string[];
  /** Each point's values as text, and the names of its runs, one for each seed. */
  points: { values: string[]; runs: string[] }[];
}

type StoredSweep = Sweep & { order: number };

const fileSchema = z.object({
  /** Rises with each sweep that is stored in a folder. */
  order: z.number(),
  settings: z.array(z.string()).min(1),
  points: z.array(z.object({ values: z.array(z.string()), runs: z.array(z.string()) })),
});

/** Where the scores of the sweep with this name go, within the folder of results. */
export const csvOf = ({ name }: Pick<Sweep, "name">): string => `${FOLDER}/${name}/sweep.csv`;

/** The values of one setting as a table shows them. Files of one name are numbered, in their order. */
function textsOf(values: readonly unknown[]): string[] {
  const textOf = (value: unknown): string => value === null ? "none" : shown(value);
  const distinct = new Map(values.map((value) => [JSON.stringify(value), textOf(value)]));
  const namesakes = Map.groupBy(distinct.keys(), (key) => distinct.get(key));
  return values.map((value) => {
    const text = textOf(value), alike = namesakes.get(text)!;
    return alike.length > 1 ? `${text} (${alike.indexOf(JSON.stringify(value)) + 1})` : text;
  });
}

/** The sweep whose points have these runs. Its name follows from both, so no other sweep has it. */
export function sweepOf(given: readonly { values: GridValues; runs: string[] }[]): Sweep {
  const settings = Object.keys(given[0]?.values ?? {});
  const columns = settings.map((name) => textsOf(given.map(({ values }) => values[name])));
  const points = given.map(({ runs }, i) => ({ values: columns.map((texts) => texts[i]), runs }));
  const hash = createHash("sha256").update(JSON.stringify([settings, points])).digest("hex").slice(0, 8);
  return { name: [...settings.slice(0, 4), hash].join("-"), settings, points };
}

async function readFile(path: string, name: string): Promise<StoredSweep> {
  const text = await Deno.readTextFile(path);
  try {
    const json = JSON.parse(text);
    checkVersion(path, json?.version, VERSION);
    return { name, ...fileSchema.parse(json) };
  } catch (cause) {
    if (cause instanceof FormatError) throw cause;
    throw new FormatError(`${path} is damaged. Run its sweep again, which trains nothing twice.`, { cause });
  }
}

/** The first release kept a sweep in `sweeps/NAME.json`, and some of its values as whole paths. */
async function readEarlierFile(path: string): Promise<StoredSweep> {
  const sweep = await readFile(path, basename(path, ".json"));
  const columns = sweep.settings.map((_, i) =>
    textsOf(sweep.points.map(({ values }) => values[i].startsWith('["') ? JSON.parse(values[i]) : values[i]))
  );
  const points = sweep.points.map(({ runs }, i) => ({ values: columns.map((texts) => texts[i]), runs }));
  return { ...sweep, points };
}

/** The sweeps that are stored in `out`, oldest first. */
export async function readSweeps(out: RunPath, notices: Notices = {}): Promise<StoredSweep[]> {
  checkOptions("readSweeps", notices, CALLBACK_OPTIONS);
  const sweeps = new Map<string, StoredSweep>();
  for (const path of await childrenOf(join(pathOf(out), FOLDER))) {
    const isFolder = await exists(join(path, FILE));
    if (!isFolder && !path.endsWith(".json")) continue;
    const reading = isFolder ? readFile(join(path, FILE), basename(path)) : readEarlierFile(path);
    const sweep = await unlessDamaged(reading, notices);
    if (sweep && !sweeps.has(sweep.name)) sweeps.set(sweep.name, sweep);
  }
  return [...sweeps.values()].sort((a, b) => a.order - b.order);
}

/** Stores the sweep as the newest in `out`. */
export async function writeSweep(out: string, { name, settings, points }: Sweep): Promise<void> {
  const others = (await readSweeps(out)).filter((other) => other.name !== name);
  const file = { version: VERSION, order: (others.at(-1)?.order ?? 0) + 1, settings, points };
  await writeAtomically(join(out, FOLDER, name, FILE), `${JSON.stringify(file)}\n`);
}

/** Whether `later` is `earlier` again, perhaps with more seeds. */
export function repeats(later: Sweep, earlier: Sweep): boolean {
  const gridOf = ({ settings, points }: Sweep): string =>
    JSON.stringify([settings, points.map(({ values }) => values)]);
  return gridOf(later) === gridOf(earlier) &&
    earlier.points.every(({ runs }, i) => runs.every((run) => later.points[i].runs.includes(run)));
}
