/** Short runs on the card, set beside the processor's and beside themselves. Each throws if they disagree. */
import { join } from "node:path";
import type { Settings } from "../../lib/config/settings.ts";
import { loadDataset } from "../../lib/data/datasets.ts";
import { writeMiniatureEncoder } from "../../lib/model/encoders/pretrained/miniature.ts";
import { KitError } from "../../lib/support/errors.ts";
import { type ShortResult, shortRun } from "./short_run.ts";

type Variables = Record<string, string>;

/** SCR for two epochs of two batches, with dropout, pruning and beam search. */
const SHORT: Settings = {
  preset: "smoke",
  arm: "scr",
  limit: 12,
  batchSize: 6,
  evalLimit: 4,
  maxNodes: 9,
};

/** A history keeps five digits of each loss. */
const TOLERANCE = 2e-4;

export async function shortSettings(folder: string): Promise<Record<string, Settings>> {
  const { train } = await loadDataset({ dataset: "bundled" });
  const encoder = join(folder, "encoder");
  await writeMiniatureEncoder(encoder, train.map(({ text }) => text));
  return {
    "recurrent": { ...SHORT, layers: 2 },
    "transformer": { ...SHORT, encoder },
    "adapters and clipping": { ...SHORT, encoder, adapterRank: 2, clipNorm: 0.1 },
  };
}

/** Trains in a new folder under `folder`. With several sets of variables, each takes one batch and the last the rest. */
export async function trainOn(
  folder: string,
  settings: Settings,
  ...legs: Variables[]
): Promise<ShortResult> {
  const out = await Deno.makeTempDir({ dir: folder });
  for (const [i, env] of legs.slice(0, -1).entries()) {
    await shortRun({ settings, out, stopAfter: i + 1 }, env);
  }
  return (await shortRun({ settings, out }, legs.at(-1)!))!;
}

export function compareLosses(
  found: ShortResult,
  expected: ShortResult,
  tolerance: number = TOLERANCE,
): string {
  const gaps = expected.losses.map((loss, i) => Math.abs(found.losses[i] - loss) / loss);
  const largest = Math.max(...gaps);
  if (gaps.length === 0 || !(largest <= tolerance)) {
    throw new KitError(
      `Expected the losses ${expected.losses.join(", ")}, but found ${found.losses.join(", ")}.`,
    );
  }
  return `${gaps.length} batches' losses ${
    largest === 0 ? "are the same" : `differ by ${largest.toPrecision(1)} at most`
  }`;
}

export function expectAllOnCard({ usage: { onProcessor } }: ShortResult): void {
  const ops = Object.keys(onProcessor);
  if (ops.length > 0) throw new KitError(`These ops went through the processor: ${ops.join(", ")}.`);
}
