/**
 * A batch has no padding: its problems' rows stand one after another in one matrix, and spans say whose
 * they are. Only the portable definitions of some ops pad, inside themselves.
 */

/** The rows `start` to `start + count`, the last excluded. */
export interface Span {
  readonly start: number;
  readonly count: number;
}

/** The score of a choice that does not exist. Finite, so that zero probability times it is zero. */
export const IMPOSSIBLE = -1e9;

/** Consecutive spans of these lengths. */
export function spansOf(counts: readonly number[]): Span[] {
  const spans: Span[] = [];
  let start = 0;
  for (const count of counts) {
    spans.push({ start, count });
    start += count;
  }
  return spans;
}

export function rowCountOf(spans: readonly Span[]): number {
  return spans.reduce((sum, span) => sum + span.count, 0);
}

export function longestOf(spans: readonly Span[]): number {
  return spans.reduce((most, span) => Math.max(most, span.count), 0);
}

/** Spans as the kernels take them. */
export function asPairs(spans: readonly Span[]): Int32Array {
  const pairs = new Int32Array(2 * spans.length);
  spans.forEach(({ start, count }, i) => {
    pairs[2 * i] = start;
    pairs[2 * i + 1] = count;
  });
  return pairs;
}

/** `length` entries for each span, from `entry(span, k)`. */
export function padded(
  spans: readonly Span[],
  length: number,
  entry: (span: Span, k: number) => number,
): number[] {
  return spans.flatMap((span) => Array.from({ length }, (_, k) => entry(span, k)));
}

/** Each span's rows, its last repeated up to `length`. */
export function paddedRows(spans: readonly Span[], length: number): number[] {
  return padded(spans, length, ({ start, count }, k) => start + Math.min(k, count - 1));
}

/** What to add to padded scores so that padding gets no probability. */
export function paddingScores(spans: readonly Span[], length: number): number[] {
  return padded(spans, length, ({ count }, k) => k < count ? 0 : IMPOSSIBLE);
}
