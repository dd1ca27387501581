/** The cases that have a budget of time and memory instead of a peer. */
import { join } from "node:path";
import { locate, SOURCES } from "../../lib/data/named/sources.ts";
import { InputError } from "../../lib/support/errors.ts";
import { exists } from "../../lib/support/files.ts";
import { runTool } from "../../lib/tensor/setup/tools.ts";
import { openCheckpoint } from "../../lib/store/checkpoint.ts";
import { resolveConfig } from "../../lib/config/settings.ts";
import { REPORT } from "../cli/output.ts";
import type { Context } from "./context.ts";
import type { RunSummary } from "./workload.ts";
import { environmentFor, race } from "./race.ts";
import { type Findings, spreadOf, type Timing, timingOf } from "./result.ts";
import { denoCommand, OURS } from "./sides.ts";

const PROBLEM = {
  zh: "果园里有苹果树48棵，梨树比苹果树多15棵，两种树一共有多少棵？",
  en: "A box holds 12 pens. How many pens are in 5 boxes?",
};

/** The whole command, from the start of its process to its end. */
export async function solve(context: Context): Promise<Findings> {
  const { rounds } = context.options;
  const checkpoint = await context.checkpoint({ preset: "cpu", limit: 6400 });
  using file = await openCheckpoint(checkpoint);
  file.trained.networks[Symbol.dispose]();
  const { config, languages } = file.trained;
  const [deno, ...args] = [...denoCommand("scr.ts"), "solve", "--run", checkpoint, PROBLEM[languages[0]]];
  const seconds: number[] = [];
  for (let round = 0; round <= rounds; round++) {
    const start = performance.now();
    await runTool(deno, args, { env: environmentFor(context.conditions), minutes: 10 });
    seconds.push((performance.now() - start) / 1000);
  }
  const notes = [`One problem from a new process, ${config.preset} preset.`];
  return {
    ours: { seconds: spreadOf(seconds.slice(1)), peakMegabytes: null, peakCardMegabytes: null },
    notes,
  };
}

export async function inScratchFolder<T>(work: (folder: string) => Promise<T>): Promise<T> {
  const folder = await Deno.makeTempDir({ prefix: "scr-bench-" });
  try {
    return await work(folder);
  } finally {
    await Deno.remove(folder, { recursive: true });
  }
}

/** Ape210k's validation and test records, repeated under new ids. */
async function writeRecords(path: string, count: number): Promise<void> {
  const records: object[] = [];
  for (const file of ["ape210k/valid.ape.json", "ape210k/test.ape.json"]) {
    const text = await Deno.readTextFile(await locate(file, SOURCES[file], REPORT));
    records.push(...text.trim().split("\n").map((line) => JSON.parse(line)));
  }
  const lines = Array.from(
    { length: count },
    (_, i) => JSON.stringify({ ...records[i % records.length], id: `${i}` }),
  );
  await Deno.writeTextFile(path, lines.join("\n"));
}

const [FEW, MANY] = [20_000, 200_000];

/** From a file to examples that are ready to train on, each time in a new process. */
export function prepare({ options: { rounds }, conditions }: Context): Promise<Findings> {
  return inScratchFolder(async (folder) => {
    const timings: Timing[] = [];
    for (const count of [FEW, MANY]) {
      const config = resolveConfig({ preset: "cpu", dataset: join(folder, `${count}.jsonl`) });
      await writeRecords(config.dataset, count);
      const runs = [];
      while (runs.length < Math.min(rounds, 3)) {
        runs.push(...await race([OURS], { kind: "prepare", config }, 1, conditions));
      }
      const peakMegabytes = Math.max(...runs.map((run) => run.peakMegabytes ?? 0)) || null;
      timings.push(timingOf({ replies: runs.flatMap(({ replies }) => replies), peakMegabytes }));
    }
    const [few, many] = timings.map(({ seconds }) => seconds.median);
    const growth = `${(many / few).toFixed(1)} times the ${few.toFixed(2)} s that ${
      FEW.toLocaleString("en")
    } take`;
    return { ours: timings[1], notes: [`${MANY.toLocaleString("en")} problems: ${growth}.`] };
  });
}

/** A run that resumed, or had finished, would look fast. */
export async function checkUnused(out: string): Promise<void> {
  if (await exists(out)) {
    throw new InputError(`${out} exists. cpu-run times a whole run, so --out must be a new folder.`);
  }
}

export function cpuRun({ options: { out }, conditions, dataset }: Context): Promise<Findings> {
  return inScratchFolder(async (folder) => {
    const config = resolveConfig({ preset: "cpu", dataset });
    const workload = { kind: "train", config, out: out ?? folder } as const;
    const [outcome] = await race<RunSummary>([OURS], workload, 1, { ...conditions, threads: 1 });
    const { validation, residentMegabytes } = outcome.replies[0].result;
    const scores = Object.entries(validation ?? {}).map(([network, score]) =>
      `${score?.toFixed(1)}% (${network})`
    );
    const notes = [
      `${config.epochs} epochs of ${dataset} with scoring, on one thread.`,
      `Validation answer accuracy: ${scores.join(", ")}.`,
      `Resident MB after each epoch: ${residentMegabytes.join(", ")}.`,
    ];
    return { ours: timingOf(outcome), notes };
  });
}
