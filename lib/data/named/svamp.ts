/**
 * SVAMP's authors publish its problems twice. The dataset `svamp` is their `dev.csv`, and most other systems are run
 * on their `SVAMP.json`, which has ids, another order, and some corrections.
 */
import published from "../../../data/svamp-published.json" with { type: "json" };
import type { Problem } from "../problem.ts";

/** A problem as `SVAMP.json` has it. */
export interface PublishedForm {
  readonly id: string;
  /** From 1. */
  readonly position: number;
  /** Its text's `problemFingerprint` and its answer, where either differs from `dev.csv`'s. */
  readonly revised?: { readonly fingerprint: string; readonly answer: number };
}

/** `rows` gives the row of `dev.csv` for each problem of `SVAMP.json`. */
const POSITIONS: ReadonlyMap<number, number> = new Map(published.rows.flat().map((row, i) => [row, i + 1]));
const REVISED: Readonly<Record<number, PublishedForm["revised"]>> = published.revised;

/** Undefined for a problem that is not one of `svamp`'s test problems. */
export function publishedFormOf({ id, tags }: Problem): PublishedForm | undefined {
  const position = POSITIONS.get(Number(id.match(/^(?:svamp:)?dev-(\d+)$/)?.[1]));
  if (position === undefined || tags?.["Variation Type"] === undefined) return undefined;
  return { id: `chal-${position}`, position, revised: REVISED[position] };
}
