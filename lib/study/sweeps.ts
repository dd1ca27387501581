/** A grid as it is stored beside its runs, in `sweeps/NAME.json`, so that `export` can show it from the records alone. */
import { createHash } from "node:crypto";
import { basename, isAbsolute, join } from "node:path";
import { z } from "zod";
import type { Config } from "../config/config.ts";
import { decisiveSettings } from "../config/identity.ts";
import { pathOf, type RunPath } from "../store/run_path.ts";
import { checkVersion } from "../store/versions.ts";
import { FormatError } from "../support/errors.ts";
import { writeAtomically } from "../support/files.ts";
import type { GridValues } from "./grid.ts";
import { childrenOf, type Notices, unlessDamaged } from "./results.ts";

const [FOLDER, VERSION] = ["sweeps", 1];

export interface Sweep {
  /** Such as `dropout-arm-3f9a1c`. */
  name: string;
  /** The varied settings. */
  settings: string[];
  /** Each point's values as text, and the names of its runs, one for each seed. */
  points: { values: string[]; runs: string[] }[];
}

const fileSchema = z.object({
  /** Rises with each sweep that is stored in a folder. */
  order: z.number(),
  settings: z.array(z.string()).min(1),
  points: z.array(z.object({ values: z.array(z.string()), runs: z.array(z.string()) })),
});

/** A value as a table shows it. A file goes by its name, unless another of the values shares that. */
export function valueText(value: unknown, others: readonly unknown[]): string {
  if (value === null) return "none";
  if (typeof value !== "string") return JSON.stringify(value);
  const short = (path: unknown): unknown =>
    typeof path === "string" && (isAbsolute(path) || /^\.|\.[a-z]+$/.test(path)) ? basename(path) : path;
  return others.some((other) => other !== value && short(other) === short(value))
    ? value
    : String(short(value));
}

/** The sweep whose points have these runs. `base` tells it from a sweep of the same settings on another model. */
export function sweepOf(base: Config, points: readonly { values: GridValues; runs: string[] }[]): Sweep {
  const settings = Object.keys(points[0].values);
  const fixed = [["dataset", base.dataset], ...decisiveSettings(base)]
    .filter(([key]) => key !== "seed" && !settings.includes(String(key)));
  const hash = createHash("sha256").update(JSON.stringify(fixed)).digest("hex").slice(0, 6);
  const taken = settings.map((name) => [...new Set(points.map(({ values }) => values[name]))]);
  return {
    name: `${settings.slice(0, 4).join("-")}-${hash}`,
    settings,
    points: points.map(({ values, runs }) => ({
      values: settings.map((name, i) => valueText(values[name], taken[i])),
      runs,
    })),
  };
}

async function readFile(path: string): Promise<Sweep & { order: number }> {
  const text = await Deno.readTextFile(path);
  try {
    const json = JSON.parse(text);
    checkVersion(path, json?.version, VERSION);
    return { name: basename(path, ".json"), ...fileSchema.parse(json) };
  } catch (cause) {
    if (cause instanceof FormatError) throw cause;
    throw new FormatError(`${path} is damaged. Run its sweep again, which trains nothing twice.`, { cause });
  }
}

/** The sweeps that are stored in `out`, oldest first. */
export async function readSweeps(
  out: RunPath,
  notices: Notices = {},
): Promise<(Sweep & { order: number })[]> {
  const paths = (await childrenOf(join(pathOf(out), FOLDER))).filter((path) => path.endsWith(".json"));
  const sweeps = await Promise.all(paths.map((path) => unlessDamaged(readFile(path), notices)));
  return sweeps.filter((sweep) => sweep !== null).sort((a, b) => a.order - b.order);
}

/** Stores the sweep as the newest in `out`. It replaces one of the same settings on the same base. */
export async function writeSweep(out: string, { name, settings, points }: Sweep): Promise<void> {
  const others = (await readSweeps(out)).filter((other) => other.name !== name);
  const file = { version: VERSION, order: (others.at(-1)?.order ?? 0) + 1, settings, points };
  await writeAtomically(join(out, FOLDER, `${name}.json`), `${JSON.stringify(file)}\n`);
}
