/** A short run in a process of its own, since a process has one backend. */
import { fileURLToPath } from "node:url";
import type { Settings } from "../../lib/config/settings.ts";
import { readPredictions } from "../../lib/store/folder.ts";
import type { RunRecord } from "../../lib/store/record.ts";
import { KitError } from "../../lib/support/errors.ts";
import { type CardUsage, cardUsage } from "../../lib/tensor/backends/cuda/usage.ts";
import { Interrupted } from "../../lib/training/errors.ts";
import { train } from "../../lib/training/train.ts";

export interface ShortRun {
  readonly settings: Settings;
  readonly out: string;
  /** Saves and stops after this many batches. */
  readonly stopAfter?: number;
}

export interface ShortResult {
  readonly record: RunRecord;
  /** Each batch's. */
  readonly losses: number[];
  /** Each network's, for each test problem. */
  readonly expressions: string[];
  readonly warnings: string[];
  readonly usage: CardUsage;
}

async function runHere({ settings, out, stopAfter }: ShortRun): Promise<ShortResult | null> {
  const stopper = new AbortController();
  const warnings: string[] = [];
  try {
    const { record, history } = await train(settings, {
      out,
      signal: stopper.signal,
      onEvent(event): void {
        if (event.kind === "batch" && event.done === stopAfter) stopper.abort();
        if (event.kind === "warning") warnings.push(event.message);
      },
    });
    const losses = history.flatMap(({ batchLosses }) => batchLosses);
    const expressions = ((await readPredictions(out)).test ?? []).map(({ expression }) => expression);
    return { record, losses, expressions, warnings, usage: cardUsage() };
  } catch (error) {
    if (error instanceof Interrupted) return null;
    throw error;
  }
}

/** Trains in a new process with these variables. It gives null for a run that was told to stop. */
export async function shortRun(run: ShortRun, env: Record<string, string>): Promise<ShortResult | null> {
  const args = ["run", "--allow-all", fileURLToPath(import.meta.url), JSON.stringify(run)];
  const { success, stdout, stderr, signal } = await new Deno.Command(Deno.execPath(), {
    args,
    env: { NO_COLOR: "1", ...env },
    stdin: "null",
  }).output();
  const [result, complaint] = [stdout, stderr].map((bytes) => new TextDecoder().decode(bytes).trim());
  if (!success) throw new KitError(complaint || `The run was ended by ${signal}.`);
  return JSON.parse(result);
}

if (import.meta.main) console.log(JSON.stringify(await runHere(JSON.parse(Deno.args[0]))));
