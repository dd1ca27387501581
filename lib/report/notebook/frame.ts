import type { DataFrame } from "danfojs-node";
import { checkList } from "../../support/arguments.ts";

/** Objects as a danfo frame, to filter, group and sort. danfo loads on first use. */
export async function toFrame(rows: readonly object[]): Promise<DataFrame> {
  checkList("toFrame", rows, "objects, one for each row");
  return new (await import("../../support/danfo.ts")).DataFrame([...rows]);
}
