/** What the host works out and checks for the fused kernels, which check nothing themselves. */
import type * as tf from "@tensorflow/tfjs";
import type { Drop } from "../../kernels.ts";
import { streamOf } from "../../philox.ts";
import { asPairs, type Span } from "../../spans.ts";

export function expect(holds: boolean, what: string): void {
  if (!holds) throw new Error(`A CUDA kernel expected ${what}.`);
}

/** The spans, which must lie within `table`, as the kernels take them. */
export function spansWithin(spans: readonly Span[], table: tf.Tensor): Int32Array {
  expect(
    spans.every(({ start, count }) => start >= 0 && start + count <= table.shape[0]),
    "spans within their table",
  );
  return asPairs(spans);
}

/** The `Drop` of kernels/common.cuh, for the rows of x. */
export function dropWords(drop: Drop | null, x: tf.Tensor): Int32Array | null {
  if (!drop) return null;
  expect(drop.keys.length === x.shape[0], "a key for each row");
  const words = new Int32Array(5 + drop.keys.length);
  words.set(streamOf(drop.seed));
  words.set(new Int32Array(Float32Array.of(drop.rate).buffer), 4);
  words.set(drop.keys, 5);
  return words;
}

/**
 * Sorts the indices of `groups` by their values, which lie below `count`, and leaves out those of -1. Group g's are
 * `members[starts[g]]` up to `members[starts[g + 1]]`. With these, one thread can make a sum that many would race for.
 */
export function groupedBy(groups: Int32Array, count: number): { members: Int32Array; starts: Int32Array } {
  const starts = new Int32Array(count + 1);
  for (const group of groups) if (group >= 0) starts[group + 1]++;
  for (let group = 0; group < count; group++) starts[group + 1] += starts[group];
  const next = starts.slice();
  const members = new Int32Array(starts[count]);
  for (let i = 0; i < groups.length; i++) if (groups[i] >= 0) members[next[groups[i]]++] = i;
  return { members, starts };
}
