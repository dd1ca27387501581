/** What the kit knows of one of the paper's baselines. */
import type { Config, PresetName } from "../config.ts";

export interface Baseline {
  /** As `--baseline` takes it. */
  readonly name: string;
  readonly title: string;
  readonly citation: string;
  /** What makes it of the tree model, at any size. */
  readonly parts: Partial<Pick<Config, "blocks" | "decoder" | "ranker" | "normaliseEquations">>;
  /** Its published sizes and schedule, as changes to a preset. Null if the kit cannot run them. */
  readonly recipe: Partial<Config> & { preset: PresetName } | null;
  /** Where the kit's version differs from the published one. `train` prints them, and a test keeps docs/baselines.md the same. */
  readonly departures: readonly string[];
  /** What a reader of its row in a table must be told, if anything. */
  readonly caveat?: string;
}
