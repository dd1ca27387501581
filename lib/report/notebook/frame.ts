import type { DataFrame } from "danfojs-node";

/** Objects as a danfo frame, to filter, group and sort. danfo loads on first use. */
export async function toFrame(rows: readonly object[]): Promise<DataFrame> {
  return new (await import("../danfo.ts")).DataFrame([...rows]);
}
